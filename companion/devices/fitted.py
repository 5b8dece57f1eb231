"""All of the table's devices, real or simulated, behind one object."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.config import DEFAULT_PINS, GPIOS, Config
from companion.devices.buttons import wiring
from companion.devices.buttons.driver import PinDriver
from companion.devices.buttons.libraries import open_library
from companion.devices.buttons.router import Input, Router, Watcher
from companion.devices.device import Device, DeviceProblem, Listener
from companion.devices.leds.driver import LedDriver, open_checked_strip, spi_chip
from companion.devices.leds.simulated import SimulatedLeds
from companion.devices.leds.strip import SpiStrip
from companion.devices.readers.driver import ReaderDriver
from companion.devices.readers.models import Pn532Chip
from companion.devices.readers.scanner import SimulatedScanner, TypingReader, is_scanner
from companion.devices.readers.simulated import SimulatedReader
from companion.devices.usb.bus import Bus, LinuxBus, Plugged
from companion.devices.usb.buttons import UsbButtons
from companion.devices.usb.lamps import Show
from companion.devices.usb.page import PageKeys
from companion.devices.usb.virtual import VirtualBus
from companion.language.message import Message, say

if TYPE_CHECKING:
    from companion.devices.buttons.simulated import SimulatedButtons

__all__ = ["Devices", "Listener", "Simulated"]


@dataclass
class Simulated:
    """The far ends. Each is None when its device is real, or turned off."""

    buttons: SimulatedButtons | None = None
    reader: SimulatedReader | SimulatedScanner | None = None
    leds: SimulatedLeds | None = None
    usb: VirtualBus | None = None


class Devices:
    def __init__(self, config: Config, listener: Listener, *, simulate: bool, data_dir: Path) -> None:
        self.config = config
        self.data_dir = data_dir.absolute()
        self.simulated = Simulated(usb=VirtualBus(self.look_at_usb) if simulate else None)
        self.page = PageKeys(VirtualBus(self.look_at_usb), listener)
        self._listener, self._simulate = listener, simulate
        self._router = Router(listener)
        self._show: Show | None = None
        self._started = False
        real: list[Bus] = [] if self._simulates("buttons") else [LinuxBus()]
        self._buses = [*real, *filter(None, [self.simulated.usb]), self.page.bus]
        self.usb = UsbButtons(self._buses, self._router, listener, self.data_dir, self.is_scanner)
        self.pins = self._make_pins()
        self._reader = self._make_reader()
        self._scanner = self._make_scanner()
        self._leds = self._make_leds()

    def start(self) -> None:
        """A device that is missing is reported to the listener, and tried again for ever."""
        self._started = True
        self._start(*self._all())

    def close(self) -> None:
        for device in self._all():
            device.close()
        self._close_far_reader()

    def reconfigure(self, config: Config) -> None:
        """Makes again, and starts, only the devices whose settings differ."""
        old, self.config = self.config, config
        moved = old.real_devices ^ config.real_devices if self._simulate else frozenset()
        if (
            old.buttons != config.buttons
            or old.reserved_pins() != config.reserved_pins()
            or "buttons" in moved
        ):
            _retire(self.pins)
            self.pins = self._make_pins()
            self._start(self.pins)
        if old.reader != config.reader or "reader" in moved:
            _retire(self._reader, self._scanner)
            self._close_far_reader()
            # The buttons' driver may be holding the device that is now the scanner.
            self.usb.look_now()
            self._reader, self._scanner = self._make_reader(), self._make_scanner()
            self._start(self._reader, self._scanner)
        if old.leds != config.leds or "leds" in moved:
            _retire(self._leds)
            self._leds = self._make_leds()
            self._start(self._leds)

    def scanner_changed(self) -> None:
        """After another has been chosen on the hardware page."""
        _retire(self._scanner)
        self._scanner = self._make_scanner()
        self._start(self._scanner)

    def descriptions(self) -> dict[str, Message]:
        """What is in use for each of "buttons", "usb", "reader" and "leds"."""
        found = {
            "buttons": self.pins,
            "usb": self.usb,
            "reader": self._scanner or self._reader,
            "leds": self._leds,
        }
        said = {name: each.description if each else say("devices.turned-off") for name, each in found.items()}
        if self.simulated.reader and not self._scanner:
            said["reader"] = say("devices.simulated-reader", protocol=self.config.reader.protocol)
        return said

    def play(self, show: Show) -> None:
        self._show = show
        if self._leds:
            self._leds.play(show)
        self.usb.play(show)

    # Buttons

    def inputs(self, name: str) -> list[Input]:
        return [*(self.pins.pins.get(name, ()) if self.pins else ()), *self.usb.wiring.keys.get(name, ())]

    def is_open(self, source: Input) -> bool:
        return (
            bool(self.pins and self.pins.is_open(source))
            if isinstance(source, int)
            else self.usb.is_open(source)
        )

    def can_press(self, names: Iterable[str]) -> bool:
        """Whether each of these buttons has an input that is being read."""
        return all(any(map(self.is_open, self.inputs(name))) for name in names)

    def watch_inputs(self, watcher: Watcher | None, keyboards: Collection[str] = ()) -> None:
        """Reports bare inputs in place of buttons, until given None.

        Those are every usable pin, every game controller, and only the keyboards that are assigned or listed.
        """
        self._router.watch(watcher)
        if self.pins:
            reserved = self.config.reserved_pins()
            self.pins.open_also([pin for pin in GPIOS if watcher and pin not in reserved])
        self.usb.open_also(keyboards if watcher else None)

    # USB

    def usb_devices(self) -> Sequence[Plugged]:
        return [device for bus in self._buses for device in bus.plugged()]

    def is_scanner(self, device: Plugged) -> bool:
        return is_scanner(device, self.config.reader, self.usb.wiring.scanner)

    def look_at_usb(self) -> None:
        self.usb.look_now()
        if self._scanner:
            self._scanner.look_now()

    # Making them

    def _all(self) -> list[Device]:
        return [each for each in (self.usb, self.pins, self._reader, self._scanner, self._leds) if each]

    def _start(self, *devices: Device | None) -> None:
        for device in filter(None, devices if self._started else ()):
            if self.pins is device and self.simulated.buttons:
                # Opened here, so that a press straight after the start is not taken for a stuck button.
                self.pins.open_missing()
            device.start()

    def _simulates(self, section: str) -> bool:
        return self._simulate and section not in self.config.real_devices

    def _close_far_reader(self) -> None:
        if isinstance(self.simulated.reader, SimulatedReader):
            self.simulated.reader.close()
        self.simulated.reader = None

    def _make_pins(self) -> PinDriver | None:
        settings, self.simulated.buttons = self.config.buttons, None
        if settings.driver == "none":
            return None
        if self._simulates("buttons"):
            from companion.devices.buttons.simulated import SimulatedButtons

            self.simulated.buttons = SimulatedButtons(settings.pins or DEFAULT_PINS)
            driver = PinDriver(self.simulated.buttons.open_library, self._router, self._listener)
        else:
            driver = PinDriver(partial(open_library, settings), self._router, self._listener)
        # A laptop with buzzers has no header, and never asked for one.
        driver.expected = wiring.expects_pins(self.config, self.data_dir)
        driver.is_replaced = lambda: not settings.wants_pins and bool(self.usb.wiring.keys)
        wiring.note_config(self.config, self.data_dir)
        try:
            driver.wire(wiring.pins_in_use(self.config, self.data_dir))
        except DeviceProblem as problem:
            # Guessing at the wiring could turn one player's press into another's vote.
            driver.wire({}, problem)
        return driver

    def _make_reader(self) -> ReaderDriver | None:
        settings = self.config.reader
        if settings.port == "none" or settings.protocol == "keyboard":
            return None
        if self._simulates("reader"):
            far_end = self.simulated.reader = SimulatedReader(
                chip=Pn532Chip() if settings.protocol == "pn532" else None
            )
            settings = replace(settings, port=str(far_end.port))
        driver = ReaderDriver(settings, self._listener)
        driver.expected = settings.is_wanted
        driver.is_replaced = lambda: self._scanner is not None or self.page.has_scanned
        return driver

    def _make_scanner(self) -> TypingReader | None:
        settings = self.config.reader
        chosen = settings.port == "auto" and self.usb.wiring.scanner
        if settings.port == "none" or not (chosen or settings.protocol == "keyboard"):
            return None
        buses: list[Bus] = [LinuxBus()]
        if self.simulated.usb and self._simulates("reader"):
            buses = [self.simulated.usb]
            self.simulated.reader = self.simulated.reader or SimulatedScanner(self.simulated.usb, settings)
        driver = TypingReader(settings, buses, lambda: self.usb.wiring.scanner, self._listener)
        driver.is_replaced = lambda: self.page.has_scanned
        return driver

    def _make_leds(self) -> LedDriver | None:
        settings, self.simulated.leds = self.config.leds, None
        if settings.driver == "none":
            return None
        if self._simulates("leds"):
            chip = spi_chip(settings)
            far_end = self.simulated.leds = SimulatedLeds(settings.pixel_count(), chip, settings.order)
            strip = partial(SpiStrip, far_end, chip, settings.order, say("devices.simulated-bus"))
            driver = LedDriver(settings, strip, self._listener)
        else:
            driver = LedDriver(settings, partial(open_checked_strip, settings), self._listener)
        driver.expected = settings.is_wanted
        if self._show:
            driver.play(self._show)
        return driver


def _retire(*devices: Device | None) -> None:
    for device in filter(None, devices):
        device.close()
        device.withdraw_problem()
