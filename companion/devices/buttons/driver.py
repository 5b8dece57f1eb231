"""Holds the buttons' pins open and passes on their edges."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from companion.devices.buttons.libraries import PinLibrary
from companion.devices.buttons.router import Router
from companion.devices.device import Device, DeviceProblem, Listener
from companion.language.message import Message, say

Pins = Mapping[str, Sequence[int]]
Failure = tuple[str, Message]  # What the library said of a pin, and the fix.


def named_pins(pins: Pins, among: Iterable[int]) -> list[Message]:
    chosen = set(among)
    return [
        say("devices.button-on-pin", button=name, pin=pin)
        for name, each in pins.items()
        for pin in each
        if pin in chosen
    ]


def failure(error: Exception) -> Failure:
    """Not the error itself, which would keep gpiozero's claim on the pin alive."""
    text = getattr(error, "strerror", None) or str(error)
    # Only RPi.GPIO raises a bare RuntimeError, as it does when the kernel is too new for it to watch edges.
    fix = "devices.rpi-gpio-too-old-fix" if type(error) is RuntimeError else "devices.pin-busy-fix"
    return text.replace("'", "").rstrip("."), say(fix)


def describe_failures(pins: Pins, failures: dict[int, Failure]) -> DeviceProblem:
    error, fix = next(iter(failures.values()))
    return DeviceProblem(
        say("devices.no-pin-opens", error=error)
        if len(failures) == sum(map(len, pins.values()))
        else say("devices.pin-does-not-open", buttons=named_pins(pins, failures), error=error),
        fix,
    )


class PinDriver(Device):
    """A pin stays open once it is opened, and new wiring only changes where its edges go.

    Closing a pin while it bounces can raise inside gpiozero, on the one thread that serves every button.
    """

    def __init__(self, open_library: Callable[[], PinLibrary], router: Router, listener: Listener) -> None:
        super().__init__("buttons", listener)
        self.pins: Pins = {}
        self._open_library, self._router = open_library, router
        self._library: PinLibrary | None = None
        self._open: set[int] = set()
        self._opening = threading.RLock()
        self._needs_retry = threading.Event()
        self._wiring_problem: DeviceProblem | None = None
        self._pin_problem: DeviceProblem | None = None
        self._spare: list[int] = []

    def wire(self, pins: Pins, problem: DeviceProblem | None = None) -> None:
        """`problem` stands for as long as this wiring does."""
        with self._opening:
            self.pins, self._wiring_problem = pins, problem
            self._router.wire(int, pins)
            self._open_soon()

    def open_also(self, pins: Iterable[int]) -> None:
        """Pins that are no button's, for while the wiring is learnt."""
        with self._opening:
            self._spare = list(pins)
            self._open_soon()

    def is_open(self, pin: int) -> bool:
        return pin in self._open

    def open_missing(self) -> None:
        with self._opening:
            if self._closing.is_set():
                return
            wired = [pin for each in self.pins.values() for pin in each]
            failures = {}
            for pin in dict.fromkeys([*wired, *self._spare]):
                # Only now, so that a table with no pins loads no pin library.
                self._library = self._library or self._open_library()
                self.description = self._library.description
                try:
                    if pin not in self._open:
                        self._open_pin(self._library, pin)
                # Each pin library has errors of its own, and one bad pin must not cost the others.
                except Exception as error:
                    if pin in wired:
                        failures[pin] = failure(error)
            self._pin_problem = describe_failures(self.pins, failures) if failures else None
            if failures:
                raise describe_failures(self.pins, failures)
            self._report(self._wiring_problem)

    def close(self) -> None:
        super().close()
        with self._opening:
            if self._library is not None:
                self._library.close()
                self._library = None
            while self._open:
                self._tell(self._router.edge, self._open.pop(), False)
            self._router.wire(int, {})

    def _run(self) -> None:
        self._needs_retry.clear()
        self.open_missing()
        if not self._closing.is_set():
            self._needs_retry.wait()

    def _wake(self) -> None:
        self._needs_retry.set()

    def _open_soon(self) -> None:
        if self._library is not None:
            self._tell(self.open_missing)
        self._wake()

    def _open_pin(self, library: PinLibrary, pin: int) -> None:
        with self._router.lock:
            down = library.open(pin, partial(self._edge, pin))
            self._open.add(pin)
            if down:
                self._tell(self._router.found_down, pin)

    def _edge(self, pin: int, down: bool) -> None:
        if self._tell(self._router.edge, pin, down):
            self._report(self._pin_problem or self._wiring_problem)
