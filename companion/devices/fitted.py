"""All of the table's devices, real or simulated, behind one object."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.config import DEFAULT_PINS, GPIOS, Config, check_pins
from companion.devices.buttons import wiring
from companion.devices.buttons.driver import ButtonDriver, PinWatcher
from companion.devices.buttons.libraries import open_library
from companion.devices.device import Device, Listener
from companion.devices.leds.driver import Animation, LedDriver, open_checked_strip, spi_chip
from companion.devices.leds.simulated import SimulatedLeds
from companion.devices.leds.strip import SpiStrip
from companion.devices.readers.driver import ReaderDriver
from companion.devices.readers.models import Pn532Chip
from companion.devices.readers.simulated import SimulatedReader
from companion.errors import Malformed, Unavailable

if TYPE_CHECKING:
    from companion.devices.buttons.simulated import SimulatedButtons

__all__ = ["Animation", "Devices", "Listener", "Simulated"]


@dataclass
class Simulated:
    """The far ends. Each is None when its device is real, or turned off."""

    buttons: SimulatedButtons | None = None
    reader: SimulatedReader | None = None
    leds: SimulatedLeds | None = None


class Devices:
    def __init__(self, config: Config, listener: Listener, *, simulate: bool, data_dir: Path) -> None:
        self.simulated = Simulated()
        self._config = config
        self._data_dir = data_dir.absolute()
        simulated = {"buttons", "reader", "leds"} - config.real_devices if simulate else set()
        self._buttons = self._make_buttons(listener, "buttons" in simulated)
        self._reader = self._make_reader(listener, "reader" in simulated)
        self._leds = self._make_leds(listener, "leds" in simulated)
        self._devices: list[Device] = [
            device for device in (self._buttons, self._reader, self._leds) if device
        ]

    def start(self) -> None:
        """A device that is missing is reported to the listener, and tried again for ever."""
        if self._buttons and self.simulated.buttons:
            # Opened here, so that a press straight after the start is not taken for a stuck button.
            self._buttons.open_missing()
        for device in self._devices:
            device.start()

    def close(self) -> None:
        for device in self._devices:
            device.close()
        if self.simulated.reader:
            self.simulated.reader.close()

    def descriptions(self) -> dict[str, str]:
        """What is in use for each of "buttons", "reader" and "leds"."""
        descriptions = dict.fromkeys(("buttons", "reader", "leds"), "turned off in the config")
        descriptions.update({device.name: device.description for device in self._devices})
        if self.simulated.reader:
            descriptions["reader"] = f"simulated, {self._config.reader.protocol} on a pseudo-terminal"
        return descriptions

    def play(self, animation: Animation) -> None:
        if self._leds:
            self._leds.play(animation)

    def pins(self) -> dict[str, int]:
        """The buttons that this table has, each with its BCM number."""
        return dict(self._buttons.pins) if self._buttons else {}

    def watch_all_pins(self, callback: PinWatcher | None) -> None:
        """Reports (BCM number, down) for every usable pin in place of named edges, until given None."""
        if self._buttons:
            reserved = self._config.reserved_pins()
            self._buttons.watch(callback, [pin for pin in GPIOS if pin not in reserved])

    def use_pins(self, pins: dict[str, int]) -> None:
        """Applies this wiring now, and at each start unless the config has its own."""
        if self._buttons is None:
            raise Malformed(
                'The buttons are turned off. Remove driver = "none" under [buttons], and restart.'
            )
        if not pins:
            raise Malformed("That wiring has no buttons. Press at least one before saving.")
        check_pins(pins, self._config)
        try:
            wiring.save_pins(pins, self._data_dir)
        except OSError as error:
            raise Unavailable(
                "not-saved",
                f"The wiring could not be saved ({error.strerror}). Run companion doctor to check the disk.",
            ) from error
        self._buttons.wire(pins)

    def _make_buttons(self, listener: Listener, simulate: bool) -> ButtonDriver | None:
        settings = self._config.buttons
        if settings.driver == "none":
            return None
        if simulate:
            from companion.devices.buttons.simulated import SimulatedButtons

            self.simulated.buttons = SimulatedButtons(settings.pins or DEFAULT_PINS)
            driver = ButtonDriver(self.simulated.buttons.open_library, listener)
        else:
            driver = ButtonDriver(partial(open_library, settings), listener)
        try:
            driver.wire(wiring.pins_in_use(self._config, self._data_dir))
        except Malformed as fault:
            # Guessing at the wiring could turn one player's press into another's vote.
            driver.wire({}, fault.message)
        return driver

    def _make_reader(self, listener: Listener, simulate: bool) -> ReaderDriver | None:
        settings = self._config.reader
        if settings.port == "none":
            return None
        if simulate:
            self.simulated.reader = SimulatedReader(
                chip=Pn532Chip() if settings.protocol == "pn532" else None
            )
            settings = replace(settings, port=str(self.simulated.reader.port))
        return ReaderDriver(settings, listener)

    def _make_leds(self, listener: Listener, simulate: bool) -> LedDriver | None:
        settings = self._config.leds
        if settings.driver == "none":
            return None
        if not simulate:
            return LedDriver(settings, partial(open_checked_strip, settings), listener)
        chip = spi_chip(settings)
        far_end = self.simulated.leds = SimulatedLeds(settings.pixel_count(), chip, settings.order)
        return LedDriver(
            settings, partial(SpiStrip, far_end, chip, settings.order, "a simulated bus"), listener
        )
