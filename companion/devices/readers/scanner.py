"""Finds the scanner that types, and feeds its keys to the parser of text."""

import math
import time
from collections.abc import Callable, Collection, Sequence

from companion.config import Reader
from companion.devices.device import Absent, DeviceProblem, Listener
from companion.devices.readers.keyboard import Typist, keystrokes
from companion.devices.readers.lines import GAP_SECONDS, SILENCE_SECONDS, LinesParser
from companion.devices.readers.parser import pass_on
from companion.devices.usb.bus import Bus, Plugged
from companion.devices.usb.driver import UsbDriver
from companion.devices.usb.virtual import VirtualBus
from companion.devices.usb.wiring import Place, place_of
from companion.language.message import say

_SIMULATED_PORT = "1-1.9"


def is_scanner(device: Plugged, settings: Reader, assigned: Place | None) -> bool:
    """A keyboard is never taken on a guess, unless the config asks for one and it calls itself a scanner."""
    if settings.port != "auto":
        return settings.protocol == "keyboard" and device.port == settings.port
    if assigned:
        return place_of(device) == assigned
    return settings.protocol == "keyboard" and device.looks_like_scanner


def no_scanner(settings: Reader, assigned: Place | None) -> DeviceProblem:
    port = assigned.usb if assigned and settings.port == "auto" else settings.port
    if port == "auto":
        return Absent(say("devices.no-scanner"), say("devices.no-scanner-fix"))
    return DeviceProblem(say("devices.no-scanner-on-port", port=port), say("devices.no-scanner-on-port-fix"))


class TypingReader(UsbDriver):
    """`assigned` gives the scanner that was chosen on the hardware page."""

    def __init__(
        self, settings: Reader, buses: Sequence[Bus], assigned: Callable[[], Place | None], listener: Listener
    ) -> None:
        super().__init__("reader" if settings.protocol == "keyboard" else "scanner", buses, listener)
        self._settings, self._assigned = settings, assigned
        self._typists: dict[Plugged, Typist] = {}
        self._parser = LinesParser()

    def _choose(self, plugged: Sequence[Plugged]) -> Collection[Plugged]:
        chosen = [device for device in plugged if is_scanner(device, self._settings, self._assigned())]
        # Half a code, from a scanner that was pulled out, goes with it.
        self._typists = {each: self._typists.get(each) or Typist(self._settings.layout) for each in chosen}
        if chosen:
            self.description = say("devices.scanner", name=chosen[0].name, port=chosen[0].port)
        return chosen

    def _other_problem(self) -> DeviceProblem | None:
        return self._parser.problem if self._typists else no_scanner(self._settings, self._assigned())

    def _key(self, device: Plugged, key: str, down: bool) -> None:
        now = time.monotonic()
        if device in self._typists and (line := self._typists[device].key(key, down, now)):
            self._feed(line, now)

    def _tick(self, now: float) -> float:
        for typist in self._typists.values():
            if now >= typist.deadline:
                self._feed(typist.flush(), now)
        if now >= self._parser.deadline:
            self._feed(b"", now)
        return min(self._parser.deadline, *(each.deadline for each in self._typists.values()), math.inf)

    def _feed(self, text: bytes, now: float) -> None:
        pass_on(self._parser, text, self._parser.feed(text, now), self._listener, self._tell)


class SimulatedScanner:
    """Types what it is sent. It is plugged in by its first key, like any simulated USB device."""

    pause_seconds = SILENCE_SECONDS + 3 * GAP_SECONDS  # Enough to part one scan from the next.

    def __init__(self, bus: VirtualBus, settings: Reader) -> None:
        self._bus = bus
        self._port = _SIMULATED_PORT if settings.port == "auto" else settings.port
        self._layout = "us" if settings.layout == "auto" else settings.layout

    def send(self, data: bytes) -> None:
        self._bus.plug(self._port, "keyboard", "SIM-Scanner")
        for key, down in keystrokes(data.decode(errors="ignore"), self._layout):
            self._bus.key(self._port, key, down)
