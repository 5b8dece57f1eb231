"""What the devices are doing, for the pages that test them or need a raw scan."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.devices.buttons.router import Input
from companion.games.lights import AMBER, WHITE, Scene, steady
from companion.panel import BUTTONS, SEGMENT_LENGTHS, Segment, seat_name
from companion.table.input.debounce import Debouncer, Kind
from companion.table.input.repeats import RepeatFilter
from companion.table.play.lifecycle import Lifecycle
from companion.table.selftest.patterns import Pattern, Step, step_of
from companion.table.words import refuse

LEASE_SECONDS = 5.0
IDLE_SECONDS = 300.0
_KEPT_BYTES = 256
_KEPT_PRESSES = 50

Ending = Literal["done", "left", "idle", "game"]


class Press(Struct, frozen=True, omit_defaults=True):
    """Of a button or, while the wiring is being learnt, of a bare pin or key."""

    number: int
    button: str | None = None
    pin: int | None = None
    usb: str | None = None
    key: str | None = None


@dataclass
class SelfTest:
    id: int
    kept_at: float
    used_at: float
    release_inputs: Callable[[], None] | None = None
    inputs: Debouncer[Input] = field(default_factory=Debouncer)
    pattern: Pattern | None = None
    layout: Mapping[str, Segment] = field(default_factory=dict)
    step: Step | None = None
    steps: int = 0
    next_step_at: float = math.inf


class DeviceMonitor:
    """It keeps nothing from the reader during a game, when codes are secret.

    A test takes the buttons from the table, so it lasts only while its page keeps asking for it.
    """

    def __init__(self, lifecycle: Lifecycle) -> None:
        self._lifecycle = lifecycle
        self.test: SelfTest | None = None
        self.ending: Ending | None = None  # Of the last test.
        self.presses: deque[Press] = deque(maxlen=_KEPT_PRESSES)
        self.held: set[str] = set()  # Pressed in a test, which keeps the press even if it ends first.
        self.reader_bytes = b""
        self.scans = 0
        self.last_tag: str | None = None
        self.doubts = 0
        self.last_doubt: str | None = None  # Text that is a code only if some deck says so.
        self._doubt_repeats = RepeatFilter()
        self._tests = 0
        self._repeats = RepeatFilter()

    # Tests

    def begin(self, now: float) -> SelfTest:
        """The new test takes the place of any other."""
        if self._lifecycle.playing:
            raise refuse("in-progress")
        self.end("done")
        self._tests += 1
        self.test, self.ending = SelfTest(self._tests, now, now), None
        return self.test

    def show(self, pattern: Pattern, layout: Mapping[str, Segment], now: float) -> None:
        if self.test:
            self.test.pattern, self.test.layout, self.test.next_step_at = pattern, layout, now
            self.expire(now)

    def keep(self, test_id: int, now: float) -> None:
        if self.test and self.test.id == test_id:
            self.test.kept_at = now

    def end(self, ending: Ending) -> None:
        test, self.test = self.test, None
        if test:
            self.ending = ending
            if test.release_inputs:
                test.release_inputs()

    @property
    def deadline(self) -> float:
        test = self.test
        if self._lifecycle.playing:
            return -math.inf if test or self.reader_bytes or self.last_tag or self.last_doubt else math.inf
        if test is None:
            return math.inf
        return min(
            test.kept_at + LEASE_SECONDS, test.used_at + IDLE_SECONDS, test.next_step_at, test.inputs.deadline
        )

    def expire(self, now: float) -> None:
        test = self.test
        if self._lifecycle.playing:
            self.reader_bytes, self.last_tag, self.last_doubt = b"", None, None
            self.end("game")
        elif test is None:
            return
        elif now >= test.used_at + IDLE_SECONDS:
            self.end("idle")
        elif now >= test.kept_at + LEASE_SECONDS:
            self.end("left")
        else:
            self._note_inputs(test, now)
            if test.pattern and now >= test.next_step_at:
                test.step = step_of(test.pattern, test.layout, test.steps)
                test.steps, test.next_step_at = test.steps + 1, now + test.step.seconds

    def scene(self) -> Scene | None:
        """During a test: its pattern, or else amber fates and the lights beside each held button."""
        if self.test is None or self._lifecycle.playing:
            return None
        if self.test.step:
            return self.test.step.scene
        colors = {"fates": AMBER} | dict.fromkeys(map(_lights_beside, self.held), WHITE)
        return Scene({name: [steady(color)] * SEGMENT_LENGTHS[name] for name, color in colors.items()})

    # Devices

    def takes_button(self, name: str, kind: Kind) -> bool:
        """Whether the press is part of a test, and so means nothing to the table."""
        if kind in ("up", "stuck"):
            # The table keeps the list of stuck buttons, and ignores a release whose press it never saw.
            self.held.discard(name)
        elif kind == "down" and self.test and not self._lifecycle.playing:
            self.held.add(name)
            self._note_press(self.test, Press(0, name))
        return name in self.held

    def saw_input(self, source: Input, down: bool, now: float) -> None:
        if self.test:
            self.test.inputs.edge(source, down, now)

    def saw_bytes(self, data: bytes) -> None:
        self.reader_bytes = b"" if self._lifecycle.playing else (self.reader_bytes + data)[-_KEPT_BYTES:]

    def saw_scan(self, tag: str, now: float) -> None:
        if self._repeats.is_new(tag, now) and not self._lifecycle.playing:
            self.scans += 1
            self.last_tag = tag

    def saw_doubt(self, text: str, now: float) -> None:
        if self._doubt_repeats.is_new(text, now) and not self._lifecycle.playing:
            self.doubts += 1
            self.last_doubt = text

    def _note_inputs(self, test: SelfTest, now: float) -> None:
        for source, kind, _ in test.inputs.due(now):
            if kind == "down":
                press = (
                    Press(0, pin=source)
                    if isinstance(source, int)
                    else Press(0, usb=source.usb, key=source.key)
                )
                self._note_press(test, press)

    def _note_press(self, test: SelfTest, press: Press) -> None:
        test.used_at = test.kept_at
        self.presses.append(replace(press, number=self.presses[-1].number + 1 if self.presses else 1))


def _lights_beside(button: str) -> str:
    if seat := BUTTONS[button].seat:
        return seat_name(seat)
    return button if button in SEGMENT_LENGTHS else "fates"
