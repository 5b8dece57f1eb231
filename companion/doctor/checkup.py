"""Runs every check, in the order in which their fixes are best made."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from companion.config_file import load_config
from companion.devices.buttons.driver import Pins
from companion.devices.buttons.wiring import expects_pins, pins_in_use
from companion.devices.device import Absent, DeviceProblem
from companion.doctor import devices, system, usb
from companion.doctor.findings import Finding, from_problem
from companion.doctor.machine import Machine
from companion.errors import Malformed
from companion.language.message import Message, say
from companion.paths import config_in_use, default_config, default_data


def check_up(
    machine: Machine, config_path: Path | None, data_dir: Path | None
) -> Iterator[tuple[Message, Finding]]:
    """Each finding with its subject. Paths that are not given are the service's, where it is installed."""
    folder = (data_dir or default_data(machine.root)).absolute()
    config_path = config_in_use(config_path or default_config(machine.root), folder)
    try:
        config = load_config(config_path)
    except Malformed as fault:
        yield say("doctor.subject-config"), Finding("fail", fault.said)
        return
    sound = say("doctor.config-sound", path=str(config_path)) if config_path else say("doctor.no-config")
    yield say("doctor.subject-config"), Finding("ok", sound)

    pins: Pins = {}
    if config.buttons.driver != "none":
        if not config.buttons.pins and os.path.isdir(folder) and not os.access(folder, os.X_OK):  # noqa: PTH112
            closed = Finding(
                "warn", say("doctor.wiring-closed", path=str(folder)), say("doctor.use-sudo-fix")
            )
            yield say("doctor.subject-wiring"), closed
        else:
            try:
                pins = pins_in_use(config, folder)
            except DeviceProblem as problem:
                yield say("doctor.subject-wiring"), from_problem(problem)

    checks: dict[str, Callable[[], Iterable[Finding]]] = {
        "groups": lambda: [system.groups(machine, config)],
        "serial-console": lambda: [system.serial_console(machine, config, pins)],
        "buttons": lambda: devices.buttons(machine, config, pins, folder),
        "usb": lambda: usb.buttons(machine, config.reader, folder),
        "reader": lambda: devices.reader(machine, config, folder),
        "leds": lambda: [devices.leds(config)],
        "spi-buffer": lambda: [devices.spi_buffer(config)],
        "spi-clock": lambda: [system.spi_clock(machine, config)],
        "power": lambda: [system.power(machine)],
        "disk": lambda: [system.disk(machine, folder)],
        "data": lambda: [system.data_format(folder)],
        "address": lambda: [system.address(config)],
    }
    unasked = {
        "buttons": not expects_pins(config, folder),
        "reader": not config.reader.is_wanted,
        "leds": not config.leds.is_wanted,
    }
    for name, check in checks.items():
        subject = say(f"doctor.subject-{name}")
        try:
            for finding in check():
                yield subject, finding
        except DeviceProblem as problem:
            if isinstance(problem, Absent) and unasked.get(name):
                yield subject, Finding("skip", say("doctor.optional", cause=problem.cause), problem.fix)
            else:
                yield subject, from_problem(problem)
        except OSError as error:
            yield (
                subject,
                Finding("fail", say("doctor.unchecked", error=str(error)), say("doctor.use-sudo-fix")),
            )
