"""Runs every check, in the order in which their fixes are best made."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from companion.config import load_config
from companion.devices.buttons.wiring import pins_in_use
from companion.devices.device import DeviceProblem
from companion.doctor import devices, system
from companion.doctor.findings import Finding, from_problem
from companion.doctor.machine import Machine
from companion.errors import Malformed
from companion.paths import default_config, default_data


def check_up(
    machine: Machine, config_path: Path | None, data_dir: Path | None
) -> Iterator[tuple[str, Finding]]:
    """Each finding with its subject. Paths that are not given are the service's, where it is installed."""
    config_path = config_path or default_config(machine.root)
    folder = (data_dir or default_data(machine.root)).absolute()
    try:
        config = load_config(config_path)
    except Malformed as fault:
        yield "Config", from_problem(fault.message)
        return
    yield (
        "Config",
        Finding("ok", f"{config_path} is sound." if config_path else "No file, so the defaults apply."),
    )

    pins: dict[str, int] = {}
    if config.buttons.driver != "none":
        if not config.buttons.pins and os.path.isdir(folder) and not os.access(folder, os.X_OK):  # noqa: PTH112
            yield (
                "Wiring",
                Finding(
                    "warn",
                    f"Learnt wiring in {folder} is closed to this user, so no pin is checked.",
                    "Run sudo companion doctor.",
                ),
            )
        else:
            try:
                pins = pins_in_use(config, folder)
            except Malformed as fault:
                yield "Wiring", from_problem(fault.message)

    checks: dict[str, Callable[[], Iterable[Finding]]] = {
        "Groups": lambda: [system.groups(machine, config)],
        "Serial console": lambda: [system.serial_console(machine, config, pins)],
        "Buttons": lambda: devices.buttons(machine, config, pins),
        "Reader": lambda: devices.reader(machine, config),
        "LEDs": lambda: [devices.leds(config)],
        "SPI buffer": lambda: [devices.spi_buffer(config)],
        "SPI clock": lambda: [system.spi_clock(machine, config)],
        "Power": lambda: [system.power(machine)],
        "Disk": lambda: [system.disk(machine, folder)],
        "Data": lambda: [system.data_format(folder)],
        "Address": lambda: [system.address(config)],
    }
    for subject, check in checks.items():
        try:
            for finding in check():
                yield subject, finding
        except DeviceProblem as problem:
            yield subject, from_problem(str(problem))
        except OSError as error:
            yield (
                subject,
                Finding("fail", f"This could not be checked: {error}.", "Run sudo companion doctor."),
            )
