"""Checks of the USB devices that have keys. A keyboard that is not assigned is named, and never opened."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from companion.config import Reader
from companion.devices.device import DeviceProblem
from companion.devices.readers.scanner import is_scanner, no_scanner
from companion.devices.usb.bus import BUZZ, LinuxBus, Plugged, explain
from companion.devices.usb.buttons import missing
from companion.devices.usb.wiring import PAGE, UsbWiring, load_usb_wiring, place_of
from companion.doctor.findings import Finding, from_problem
from companion.doctor.machine import Machine
from companion.language.message import say


def wiring_now(data_dir: Path, plugged: Sequence[Plugged]) -> UsbWiring:
    """As the table would have it, if it started with these plugged in."""
    wiring = load_usb_wiring(data_dir) if os.access(data_dir, os.X_OK) else UsbWiring()
    for device in plugged:
        wiring = wiring.after_arrival(device, plugged)
    return wiring.with_lone_set_first(plugged)


def buttons(machine: Machine, settings: Reader, data_dir: Path) -> Iterator[Finding]:
    bus = LinuxBus(machine.root)
    plugged = bus.plugged()
    wiring = wiring_now(data_dir, plugged)
    for place in wiring.places():
        if place not in map(place_of, plugged) and place.model != BUZZ and not place.usb.startswith(PAGE):
            yield from_problem(missing(wiring, place))
    for device in plugged:
        where = {"name": device.name, "port": device.port}
        if wiring.buttons_of(place_of(device)):
            yield _try(machine, bus, device, len(wiring.buttons_of(place_of(device))))
            if device.kind == "buzz" and not _may_light(machine, bus.lamp_files(device, 1)):
                yield Finding("warn", say("doctor.lamps-closed", **where), say("doctor.lamps-closed-fix"))
        elif device.kind == "pad":
            yield Finding("warn", say("doctor.not-learnt", **where), say("doctor.not-learnt-fix"))
        elif not is_scanner(device, settings, wiring.scanner):
            yield Finding("ok", say("doctor.left-alone", **where))
    if not plugged and not wiring.keys:
        yield Finding("ok", say("doctor.no-usb-keys"))


def scanner(machine: Machine, settings: Reader, wiring: UsbWiring) -> Finding:
    bus = LinuxBus(machine.root)
    for device in bus.plugged():
        if is_scanner(device, settings, wiring.scanner):
            return _try(machine, bus, device, None)
    return from_problem(no_scanner(settings, wiring.scanner))


def _try(machine: Machine, bus: LinuxBus, device: Plugged, keys: int | None) -> Finding:
    where = {"name": device.name, "port": device.port}
    if machine.table_is_running():
        return Finding("skip", say("doctor.usb-held", **where))
    down: set[str] = set()
    try:
        for name in device.nodes:
            with contextlib.closing(bus.open(device, name)) as node:
                down |= node.keys_down()
    except OSError as error:
        return from_problem(explain(device, error))
    except DeviceProblem as problem:
        return from_problem(problem)
    if keys is None:
        return Finding("ok", say("doctor.scanner-ready", **where))
    if down:
        return Finding(
            "fail", say("doctor.keys-down", keys=sorted(down), **where), say("doctor.keys-down-fix")
        )
    return Finding("ok", say("doctor.usb-ready", count=keys, **where))


def _may_light(machine: Machine, files: Sequence[Path]) -> bool:
    """The service may write a lamp through its group, where this user cannot."""
    user = machine.table_user()
    if user is None or user[1] == os.getuid():
        return any(os.access(path, os.W_OK) for path in files)
    return any(path.stat().st_mode & 0o020 for path in files)
