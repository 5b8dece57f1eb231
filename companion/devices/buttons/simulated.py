"""Buttons wired to gpiozero's mock pins."""

import threading

from gpiozero.pins.mock import MockFactory, MockPin

from companion.devices.buttons.libraries import Gpiozero, PinLibrary
from companion.errors import NotFound
from companion.language.message import say


class _WiredPin(MockPin):  # type: ignore[misc]
    held = False

    def drive_high(self) -> None:
        """A pull-up cannot lift a pin that a button is holding to ground."""
        if not self.held:
            super().drive_high()


class _Header(MockFactory):  # type: ignore[misc]
    def close(self) -> None:
        """The wires stay as they are when a program lets go of the pins."""


class SimulatedButtons:
    def __init__(self, pins: dict[str, int]) -> None:
        self._header = _Header(pin_class=_WiredPin)
        self._pins = {name: self._header.pin(pin) for name, pin in pins.items()}
        self._lock = threading.Lock()

    def open_library(self) -> PinLibrary:
        return Gpiozero(self._header, say("devices.mock-pins"))

    def set(self, name: str, down: bool) -> None:
        if name not in self._pins:
            raise NotFound(say("devices.no-such-button", buttons=", ".join(self._pins)))
        with self._lock:
            pin = self._pins[name]
            pin.held = down
            (pin.drive_low if down else pin.drive_high)()
            # A mock pin remembers every change for ever.
            pin.clear_states()
