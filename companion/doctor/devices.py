"""Checks that open each device as the table would, unless a running table holds it."""

import contextlib
import os
import re
import time
from collections.abc import Iterator

from companion.config import Config
from companion.devices.buttons.driver import close_input, describe_failures, open_input
from companion.devices.buttons.libraries import PinLibrary, open_library
from companion.devices.device import DeviceProblem
from companion.devices.leds.driver import open_strip, spi_chip
from companion.devices.leds.strip import check_buffer
from companion.devices.readers.driver import PARSERS, PORT_ERRORS, exchange, open_port, usb_ports
from companion.doctor.findings import Finding, from_problem
from companion.doctor.machine import BOOT_CONFIG, Machine
from companion.doctor.reader_bytes import judge

# Long enough for a PN532 to miss three questions.
LISTEN_SECONDS = 2.0

_TURNED_OFF = Finding("skip", "Turned off in the config.")
_HELD = (
    "The running table holds {}. Try {} on its /hardware page, or stop it "
    "(sudo systemctl stop companion) and run this again."
)
_SCANNER_NAME = re.compile(r"scan|bar ?code|\bqr|rfid|reader|gm\d\d", re.IGNORECASE)
_SERIAL_MODE = 'Scan the "USB virtual serial port" or "USB COM" setup code in its manual, then replug it.'


def buttons(machine: Machine, config: Config, pins: dict[str, int]) -> Iterator[Finding]:
    if config.buttons.driver == "none":
        yield _TURNED_OFF
        return
    library = open_library(config.buttons)
    with contextlib.closing(library.factory):
        yield Finding("ok", f"The pin library is {library.description}.")
        if clashes := list(_kernel_clashes(machine, pins)):
            yield from clashes
        elif machine.table_is_running():
            yield Finding("skip", _HELD.format("the pins", "the buttons"))
        elif pins:
            yield from _try_pins(library, pins)


def _kernel_clashes(machine: Machine, pins: dict[str, int]) -> Iterator[Finding]:
    narrow_spi = "dtoverlay=spi0-1cs,no_miso in place of dtparam=spi=on"
    uart = machine.boot_settings().get("enable_uart") == "1" and "pi5" not in machine.boot_filters
    for on, owner, owned, setting in (
        (machine.path("/dev/spidev0.1").exists(), "SPI", (7, 8, 9, 10, 11), narrow_spi),
        (machine.path("/sys/bus/i2c/devices/i2c-1").exists(), "I2C", (2, 3), "dtparam=i2c_arm=off"),
        (uart, "The UART", (14, 15), "enable_uart=0"),
    ):
        lost = [f"{name} (GPIO{pin})" for name, pin in pins.items() if pin in owned]
        if on and lost:
            yield Finding(
                "fail",
                f"{owner} is on, and takes the pin of {' and '.join(lost)}.",
                f"Put {setting} in {BOOT_CONFIG}, then reboot.",
            )


def _try_pins(library: PinLibrary, pins: dict[str, int]) -> Iterator[Finding]:
    failures = {}
    inputs = {}
    for name, pin in pins.items():
        try:
            inputs[name] = open_input(library, pin)
        except Exception as error:
            failures[pin] = str(error)
    down = [f"{name} (GPIO{pins[name]})" for name, button in inputs.items() if button.is_active]
    for button in inputs.values():
        close_input(button)
    if failures:
        yield from_problem(describe_failures(pins, failures))
    if down:
        yield Finding(
            "fail",
            f"Held down: {', '.join(down)}.",
            "Free the button, or move its wire from the NC terminal to NO, or look for a short to ground.",
        )
    if not failures and not down:
        yield Finding(
            "ok", f"All {len(pins)} pins open, and no button is down. Only a press shows a loose wire."
        )


def reader(machine: Machine, config: Config) -> Iterator[Finding]:
    settings = config.reader
    if settings.port == "none":
        yield _TURNED_OFF
        return
    ports = [str(port) for port in usb_ports()]
    present = bool(ports) if settings.port == "auto" else os.path.exists(settings.port)  # noqa: PTH110
    keyboards = machine.usb_keyboards()
    scanners = [name for name in keyboards if _SCANNER_NAME.search(name)]
    if scanners and not present:
        yield Finding(
            "fail", f'"{scanners[0]}" is in keyboard mode, which the table cannot read.', _SERIAL_MODE
        )
        return
    if keyboards and not present:
        names = " or ".join(f'"{name}"' for name in keyboards)
        yield Finding("warn", f"If {names} is your scanner, it is in keyboard mode.", _SERIAL_MODE)
    if settings.port == "auto" and len(ports) > 1:
        yield Finding(
            "warn",
            f"There are several serial ports ({', '.join(ports)}), and the table takes the first that opens.",
            "Set port under [reader] to the reader's name in /dev/serial/by-id/.",
        )
    if present and machine.table_is_running():
        yield Finding("skip", _HELD.format("the reader's port", "a card"))
    else:
        yield _listen(config)


def _listen(config: Config) -> Finding:
    parser = PARSERS[config.reader.protocol]()
    scanned, heard = False, b""
    with open_port(config.reader) as port:
        end = time.monotonic() + LISTEN_SECONDS
        try:
            while not scanned and not parser.problem and (left := end - time.monotonic()) > 0:
                data, tags = exchange(port, parser, left)
                scanned = bool(tags)
                heard += data
        except PORT_ERRORS as error:
            raise DeviceProblem(f"{port.port} went away while it was read. Check its cable.") from error
    return judge(config.reader.protocol, str(port.port), port.baudrate, heard, scanned, parser.problem)


def spi_buffer(config: Config) -> Finding:
    if config.leds.driver != "ws2812":
        return Finding("skip", "Only WS2812 LEDs depend on it.")
    count = config.leds.pixel_count()
    if check_buffer(spi_chip(config.leds), count) is None:
        return Finding("skip", "SPI is not loaded.")
    return Finding("ok", f"A frame for {count} LEDs fits in one transfer.")


def leds(config: Config) -> Finding:
    settings = config.leds
    if settings.driver == "none":
        return _TURNED_OFF
    with contextlib.closing(open_strip(settings)) as strip:
        return Finding(
            "ok",
            f"Ready to send to {settings.pixel_count()} LEDs ({strip.description}), held to "
            f"{settings.max_milliamps} mA. LEDs cannot answer, so try a pattern on the /hardware page.",
        )
