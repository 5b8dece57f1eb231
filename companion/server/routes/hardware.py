"""Routes for testing the devices, and hearing the reader between games."""

from functools import partial
from typing import Annotated

from flask import Blueprint, Response
from msgspec import Meta, Struct

from companion.config import DEFAULT_PINS
from companion.devices.buttons.router import Input, Port
from companion.devices.buttons.wiring import as_lists
from companion.devices.fitted import Devices
from companion.devices.usb.wiring import place_of
from companion.errors import Forbidden
from companion.language.catalogue import words
from companion.language.message import Text, say
from companion.panel import BUTTONS
from companion.server.http import answer, at_table, body
from companion.server.routes import wiring
from companion.table.loop import Loop
from companion.table.selftest.patterns import Pattern
from companion.table.table import Table

Json = dict[str, object]


class Wanted(Struct, forbid_unknown_fields=True):
    pattern: Pattern | None = None
    pins: bool = False  # Report bare inputs in place of buttons.
    keyboards: Annotated[list[Port], Meta(max_length=32)] = []  # To be heard as well, though not assigned.


def _reader_problem(table: Table) -> Text | None:
    return table.problems.get("reader") or table.problems.get("scanner")


def _devices(devices: Devices, table: Table) -> Json:
    config = devices.config
    fitted = {
        "buttons": config.buttons.driver != "none",
        "usb": bool(devices.usb.wiring.keys),
        "reader": config.reader.port != "none",
        "leds": config.leds.driver != "none",
    }
    problems = {**table.problems, "reader": _reader_problem(table)}
    return {
        name: {
            "fitted": fitted[name] and not table.unfitted.get(name),
            "said": {"in_use": in_use, "problem": problems.get(name)},
        }
        for name, in_use in devices.descriptions().items()
    }


def _buttons(devices: Devices, table: Table) -> list[Json]:
    found: list[Json] = []
    for name, button in BUTTONS.items():
        inputs = devices.inputs(name)
        found.append(
            {
                "name": name,
                "seat": button.seat,
                "key": button.key,
                "pin": next((each for each in inputs if isinstance(each, int)), None),
                "inputs": [{"pin": each} if isinstance(each, int) else each for each in inputs],
                "open": [devices.is_open(each) for each in inputs],
                "down": name in table.monitor.held,
                "stuck": name in table.controls.stuck,
            }
        )
    return found


def _usb(devices: Devices) -> list[Json]:
    """What is plugged in, and then what is wired but is not."""
    wired, plugged = devices.usb.wiring, {place_of(each): each for each in devices.usb_devices()}
    found: list[Json] = []
    for place in dict.fromkeys([*plugged, *wired.places(), *filter(None, [wired.scanner])]):
        device = plugged.get(place)
        scanner = devices.is_scanner(device) if device else place == wired.scanner
        found.append(
            {
                "port": place.usb,
                "model": place.model or "",
                "name": device and device.name,
                "kind": device and device.kind,
                "use": "scanner" if scanner else "buttons" if wired.buttons_of(place) else None,
                "seats": wired.seats_of(place),
            }
        )
    return found


def _with_english(report: Json) -> Response:
    """Worded here, off the table's thread."""
    described = report["devices"]
    assert isinstance(described, dict)
    for device in described.values():
        device.update({name: said and words(said) for name, said in device["said"].items()})
    return answer(report | {"owner": wiring.is_owner()})


def routes(loop: Loop, devices: Devices) -> Blueprint:
    blueprint = Blueprint("hardware", __name__)
    blueprint.register_blueprint(wiring.routes(loop, devices))

    def report(table: Table, _now: float) -> Json:
        monitor, test = table.monitor, table.monitor.test
        return {
            "playing": table.lifecycle.playing,
            "devices": _devices(devices, table),
            "buttons": _buttons(devices, table),
            "usb": _usb(devices),
            "pins_are_default": bool(devices.pins and devices.pins.pins == as_lists(DEFAULT_PINS)),
            "test": test
            and {
                "id": test.id,
                "pins": test.release_inputs is not None,
                "pattern": test.pattern,
                "segment": test.step and test.step.segment,
            },
            "ending": monitor.ending,
            "presses": list(monitor.presses),
            "reader_bytes": monitor.reader_bytes.hex(),
            "tag": monitor.last_tag,
        }

    def saw_input(source: Input, down: bool) -> None:
        loop.submit(lambda table, now: table.monitor.saw_input(source, down, now))

    @blueprint.get("/hardware")
    def look() -> Response:
        return _with_english(at_table(loop, report))

    @blueprint.post("/hardware/tests")
    def begin() -> Response:
        wanted = body(Wanted)
        if wanted.keyboards and not wiring.is_owner():
            raise Forbidden(say("devices.keyboard-needs-host"))

        def work(table: Table, now: float) -> Json:
            test = table.monitor.begin(now)
            if wanted.pattern:
                table.monitor.show(wanted.pattern, devices.config.leds.layout(), now)
            if wanted.pins:
                test.release_inputs = partial(devices.watch_inputs, None)
                devices.watch_inputs(saw_input, wanted.keyboards)
            return report(table, now)

        return _with_english(at_table(loop, work))

    @blueprint.put("/hardware/tests/<int:test_id>")
    def keep(test_id: int) -> Response:
        def work(table: Table, now: float) -> Json:
            table.monitor.keep(test_id, now)
            return report(table, now)

        return _with_english(at_table(loop, work))

    @blueprint.delete("/hardware/tests/<int:test_id>")
    def end(test_id: int) -> Response:
        def work(table: Table, _now: float) -> None:
            if table.monitor.test and table.monitor.test.id == test_id:
                table.monitor.end("done")

        return answer(at_table(loop, work))

    @blueprint.get("/hardware/scan")
    def scan() -> Response:
        def work(table: Table, _now: float) -> Json:
            return {
                "playing": table.lifecycle.playing,
                "fitted": devices.config.reader.port != "none",
                "problem": _reader_problem(table),
                "number": table.monitor.scans,
                "tag": table.monitor.last_tag,
                "doubt": {"number": table.monitor.doubts, "tag": table.monitor.last_doubt},
            }

        heard = at_table(loop, work)
        return answer(heard | {"problem": words(heard["problem"]) or None})

    return blueprint
