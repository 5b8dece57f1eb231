"""Plays the newest animation on the strip, from a thread of its own."""

import contextlib
import math
import threading
import time
from collections.abc import Callable

from companion.config import Leds
from companion.devices.device import Device, DeviceProblem, Listener
from companion.devices.leds import apa102, power, ws2812
from companion.devices.leds.strip import SpiChip, SpiStrip, Strip, check_buffer, open_spidev
from companion.devices.leds.wled import WledStrip
from companion.language.message import say

# From a monotonic time to the whole strip's RGB bytes at full brightness, and the time of their next change.
Animation = Callable[[float], tuple[bytes, float]]

# Repainting mends a corrupt frame, and keeps WLED from going back to its own effects.
REPAINT_SECONDS = 0.9
# A new animation is shown at once. Its changes wait for a tick, so lights that are out of step share frames.
TICK_SECONDS = 0.05


def spi_chip(settings: Leds) -> SpiChip:
    return apa102 if settings.driver in ("apa102", "sk9822") else ws2812


def open_strip(settings: Leds) -> Strip:
    if settings.driver == "wled":
        return WledStrip(str(settings.host), settings.port)
    return SpiStrip(open_spidev(settings.device), spi_chip(settings), settings.order, settings.device)


def open_checked_strip(settings: Leds) -> Strip:
    if settings.on_spi:
        check_buffer(spi_chip(settings), settings.pixel_count())
    return open_strip(settings)


class LedDriver(Device):
    def __init__(self, settings: Leds, open_strip: Callable[[], Strip], listener: Listener) -> None:
        super().__init__("leds", listener)
        self._settings = settings
        self._open_strip = open_strip
        self._white = power.APA102_WHITE_MILLIAMPS if settings.driver == "apa102" else power.WHITE_MILLIAMPS
        self._dark = bytes(3 * settings.pixel_count())
        self._animation: Animation = lambda now: (self._dark, math.inf)
        self._changed = threading.Event()

    def play(self, animation: Animation) -> None:
        self._animation = animation
        self._changed.set()

    def _wake(self) -> None:
        self._changed.set()

    def _run(self) -> None:
        try:
            with contextlib.closing(self._open_strip()) as strip:
                self.description = say("devices.leds", count=len(self._dark) // 3, strip=strip.description)
                self._paint_until_closing(strip)
                strip.show(self._dark)
        except OSError as error:
            raise DeviceProblem(
                say("devices.leds-unwritable", error=error.strerror), say("devices.leds-unwritable-fix")
            ) from error

    def _paint_until_closing(self, strip: Strip) -> None:
        # A controller's fault shows only in a later frame, so a strip is trusted once it has lasted.
        trusted_from = time.monotonic() + strip.fault_seconds
        while True:
            self._changed.clear()
            if self._closing.is_set():
                return
            now = time.monotonic()
            try:
                rgb, next_change = self._animation(now)
                frame = bytes(rgb[: len(self._dark)]).ljust(len(self._dark), b"\x00")
            except Exception as error:
                self._report_error(error)
                next_change = math.inf
            else:
                strip.show(
                    power.limit(frame, self._settings.brightness, self._settings.milliamps, self._white)
                )
                if now >= trusted_from:
                    self._report(None)
            # A change that falls on a tick must not be rounded into the next.
            due = min(max(next_change - 1e-6, now), now + REPAINT_SECONDS)
            self._changed.wait((due // TICK_SECONDS + 1) * TICK_SECONDS - time.monotonic())
