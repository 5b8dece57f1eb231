"""Checks that open each device as the table would, unless a running table holds it."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from companion.config import Config
from companion.devices.buttons.driver import Pins, describe_failures, failure, named_pins
from companion.devices.buttons.libraries import PinLibrary, open_library
from companion.devices.device import Absent, DeviceProblem
from companion.devices.leds import discovery
from companion.devices.leds.driver import open_strip, spi_chip
from companion.devices.leds.strip import check_buffer
from companion.devices.readers.driver import PARSERS, PORT_ERRORS, exchange, open_port, usb_ports
from companion.devices.usb.bus import LinuxBus
from companion.doctor import usb
from companion.doctor.findings import Finding, from_problem
from companion.doctor.machine import BOOT_CONFIG, Machine
from companion.doctor.reader_bytes import judge
from companion.language.message import say

# Long enough for a PN532 to miss three questions.
LISTEN_SECONDS = 2.0

_TURNED_OFF = Finding("skip", say("doctor.turned-off"))


def buttons(machine: Machine, config: Config, pins: Pins, data_dir: Path) -> Iterator[Finding]:
    if config.buttons.driver == "none":
        yield _TURNED_OFF
        return
    try:
        library = open_library(config.buttons)
    except Absent:
        if config.buttons.wants_pins or not usb.wiring_now(data_dir, LinuxBus(machine.root).plugged()).keys:
            raise
        yield Finding("skip", say("doctor.usb-only"))
        return
    with contextlib.closing(library):
        yield Finding("ok", say("doctor.pin-library", library=library.description))
        if clashes := list(_kernel_clashes(machine, pins)):
            yield from clashes
        elif machine.table_is_running():
            yield Finding("skip", say("doctor.pins-held"))
        elif pins:
            yield from _try_pins(library, pins)


def _kernel_clashes(machine: Machine, pins: Pins) -> Iterator[Finding]:
    uart = machine.boot_settings().get("enable_uart") == "1" and "pi5" not in machine.boot_filters
    for on, owner, owned in (
        (machine.path("/dev/spidev0.1").exists(), "spi", (7, 8, 9, 10, 11)),
        (machine.path("/sys/bus/i2c/devices/i2c-1").exists(), "i2c", (2, 3)),
        (uart, "uart", (14, 15)),
    ):
        if on and (lost := named_pins(pins, owned)):
            yield Finding(
                "fail",
                say(f"doctor.taken-by-{owner}", buttons=lost),
                say(f"doctor.free-from-{owner}", path=BOOT_CONFIG),
            )


def _try_pins(library: PinLibrary, pins: Pins) -> Iterator[Finding]:
    wired = [pin for each in pins.values() for pin in each]
    failures, down = {}, []
    for pin in wired:
        try:
            if library.open(pin, lambda _: None):
                down.append(pin)
        except Exception as error:
            failures[pin] = failure(error)
    if failures:
        yield from_problem(describe_failures(pins, failures))
    if down:
        yield Finding(
            "fail", say("doctor.pins-down", buttons=named_pins(pins, down)), say("doctor.pins-down-fix")
        )
    if not failures and not down:
        yield Finding("ok", say("doctor.pins-ready", count=len(wired)))


def reader(machine: Machine, config: Config, data_dir: Path) -> Iterator[Finding]:
    settings = config.reader
    if settings.port == "none":
        yield _TURNED_OFF
        return
    plugged = LinuxBus(machine.root).plugged()
    wiring = usb.wiring_now(data_dir, plugged)
    if settings.protocol == "keyboard" or (settings.port == "auto" and wiring.scanner):
        yield usb.scanner(machine, settings, wiring)
        return
    ports = [str(port) for port in usb_ports()]
    present = bool(ports) if settings.port == "auto" else os.path.exists(settings.port)  # noqa: PTH110
    wired = {place.usb for place in wiring.places()}
    for device in plugged:
        if device.kind == "keyboard" and device.port not in wired and not present:
            fix = say("doctor.scanner-types-fix", port=device.port)
            if device.looks_like_scanner:
                yield Finding("fail", say("doctor.scanner-types", name=device.name), fix)
                return
            yield Finding("warn", say("doctor.keyboard-may-be-scanner", name=device.name), fix)
    if settings.port == "auto" and len(ports) > 1:
        yield Finding("warn", say("doctor.several-ports", ports=ports), say("doctor.several-ports-fix"))
    if present and machine.table_is_running():
        yield Finding("skip", say("doctor.reader-held"))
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
            raise DeviceProblem(
                say("doctor.reader-left", path=port.port), say("doctor.reader-left-fix")
            ) from error
    return judge(config.reader.protocol, str(port.port), port.baudrate, heard, parser, scanned)


def spi_buffer(config: Config) -> Finding:
    if config.leds.driver != "ws2812":
        return Finding("skip", say("doctor.only-ws2812"))
    count = config.leds.pixel_count()
    if check_buffer(spi_chip(config.leds), count) is None:
        return Finding("skip", say("doctor.spi-not-loaded"))
    return Finding("ok", say("doctor.frame-fits", leds=count))


def leds(config: Config) -> Finding:
    settings = config.leds
    if settings.driver == "none":
        return _TURNED_OFF
    with contextlib.closing(open_strip(settings)) as strip:
        # Frames get no answer, so only its web page shows that a controller is there.
        if settings.driver == "wled" and not discovery.controller_at(settings.host or ""):
            return Finding(
                "warn", say("doctor.wled-silent", host=settings.host), say("devices.wled-unreachable-fix")
            )
        return Finding(
            "ok",
            say(
                "doctor.leds-ready",
                leds=settings.pixel_count(),
                strip=strip.description,
                milliamps=settings.milliamps,
            ),
        )
