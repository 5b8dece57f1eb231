"""Routes for testing the devices, learning the wiring, and hearing the reader between games."""

from functools import partial

from flask import Blueprint, Response
from msgspec import Struct

from companion.config import Config
from companion.devices.fitted import Devices
from companion.panel import WIRED_BUTTONS
from companion.server.http import answer, at_table, body
from companion.table.loop import Loop
from companion.table.selftest.patterns import Pattern
from companion.table.table import Table
from companion.table.words import refuse


class Wanted(Struct, forbid_unknown_fields=True):
    pattern: Pattern | None = None
    pins: bool = False  # Report bare pins in place of buttons.


class Wiring(Struct, forbid_unknown_fields=True):
    pins: dict[str, int]


def routes(loop: Loop, devices: Devices, config: Config) -> Blueprint:
    blueprint = Blueprint("hardware", __name__)
    layout = config.leds.layout()
    fitted = {
        "buttons": config.buttons.driver != "none",
        "reader": config.reader.port != "none",
        "leds": config.leds.driver != "none",
    }

    def report(table: Table, _now: float) -> dict[str, object]:
        bench, test, pins = table.monitor, table.monitor.test, devices.pins()
        return {
            "playing": table.lifecycle.playing,
            "devices": {
                name: {"fitted": fitted[name], "in_use": in_use, "problem": table.problems.get(name)}
                for name, in_use in devices.descriptions().items()
            },
            "buttons": [
                {
                    "name": name,
                    "seat": button.seat,
                    "key": button.key,
                    "pin": pins.get(name),
                    "down": name in bench.held,
                    "stuck": name in table.controls.stuck,
                }
                for name, button in WIRED_BUTTONS.items()
            ],
            "config_has_pins": bool(config.buttons.pins),
            "test": test
            and {
                "id": test.id,
                "pins": test.release_pins is not None,
                "pattern": test.pattern,
                "segment": test.step and test.step.segment,
            },
            "ending": bench.ending,
            "presses": list(bench.presses),
            "reader_bytes": bench.reader_bytes.hex(),
            "tag": bench.last_tag,
        }

    def saw_pin(pin: int, down: bool) -> None:
        loop.submit(lambda table, now: table.monitor.saw_pin(pin, down, now))

    @blueprint.get("/hardware")
    def look() -> Response:
        return answer(at_table(loop, report))

    @blueprint.post("/hardware/tests")
    def begin() -> Response:
        wanted = body(Wanted)

        def work(table: Table, now: float) -> dict[str, object]:
            test = table.monitor.begin(now)
            if wanted.pattern:
                table.monitor.show(wanted.pattern, layout, now)
            if wanted.pins:
                test.release_pins = partial(devices.watch_all_pins, None)
                devices.watch_all_pins(saw_pin)
            return report(table, now)

        return answer(at_table(loop, work))

    @blueprint.put("/hardware/tests/<int:test_id>")
    def keep(test_id: int) -> Response:
        def work(table: Table, now: float) -> dict[str, object]:
            table.monitor.keep(test_id, now)
            return report(table, now)

        return answer(at_table(loop, work))

    @blueprint.delete("/hardware/tests/<int:test_id>")
    def end(test_id: int) -> Response:
        def work(table: Table, _now: float) -> None:
            if table.monitor.test and table.monitor.test.id == test_id:
                table.monitor.end("done")

        return answer(at_table(loop, work))

    @blueprint.put("/hardware/wiring")
    def rewire() -> Response:
        pins = body(Wiring).pins

        def work(table: Table, _now: float) -> None:
            if table.lifecycle.playing:
                raise refuse("in-progress")
            devices.use_pins(pins)

        at_table(loop, work)
        return answer({"until_restart": config.buttons.pins not in (None, {}, pins)})

    @blueprint.get("/hardware/scan")
    def scan() -> Response:
        def work(table: Table, _now: float) -> dict[str, object]:
            return {
                "playing": table.lifecycle.playing,
                "fitted": fitted["reader"],
                "problem": table.problems.get("reader"),
                "number": table.monitor.scans,
                "tag": table.monitor.last_tag,
            }

        return answer(at_table(loop, work))

    return blueprint
