"""From a button's timestamped edges to its gestures. A pure function of its input and the time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

PRESS_SECONDS = 0.005
RELEASE_SECONDS = 0.030
LONG_SECONDS = 1.5
FIRST_REPEAT_SECONDS = 0.5
REPEAT_SECONDS = 0.15
STUCK_SECONDS = 45.0

Kind = Literal["down", "up", "long", "repeat", "stuck"]
Name = TypeVar("Name")


@dataclass
class _Contact:
    closed: bool = False  # As the wire is now.
    since: float = 0.0
    pressed: bool = False  # As it counts.
    long_at: float = math.inf
    repeat_at: float = math.inf
    stuck_at: float = math.inf

    def next_event(self) -> tuple[float, Kind]:
        if self.closed != self.pressed:
            return (
                (self.since + PRESS_SECONDS, "down") if self.closed else (self.since + RELEASE_SECONDS, "up")
            )
        timers: tuple[tuple[float, Kind], ...] = (
            (self.long_at, "long"),
            (self.repeat_at, "repeat"),
            (self.stuck_at, "stuck"),
        )
        return min(timers)


class Debouncer(Generic[Name]):
    """Take everything that is `due` up to an edge's time before giving it that edge."""

    def __init__(self) -> None:
        self._contacts: dict[Name, _Contact] = {}  # Only those that are not at rest.

    def edge(self, name: Name, closed: bool, now: float) -> None:
        contact = self._contacts.setdefault(name, _Contact())
        if contact.closed != closed:
            contact.closed, contact.since = closed, now
        if not contact.closed and not contact.pressed:
            del self._contacts[name]

    def found_down(self, name: Name) -> None:
        """The button was down before anyone could have pressed it, so only its release is reported."""
        self._contacts[name] = _Contact(closed=True, pressed=True)

    def is_closed(self, name: Name) -> bool:
        """As the wire is now, whatever counts."""
        return name in self._contacts and self._contacts[name].closed

    @property
    def deadline(self) -> float:
        return min((contact.next_event()[0] for contact in self._contacts.values()), default=math.inf)

    def due(self, now: float) -> Iterator[tuple[Name, Kind, float]]:
        while self.deadline <= now:
            name, contact = min(self._contacts.items(), key=lambda item: item[1].next_event()[0])
            at, kind = contact.next_event()
            if kind == "down":
                self._contacts[name] = _Contact(
                    True,
                    contact.since,
                    True,
                    at + LONG_SECONDS,
                    at + FIRST_REPEAT_SECONDS,
                    at + STUCK_SECONDS,
                )
            elif kind == "up":
                del self._contacts[name]
            elif kind == "long":
                contact.long_at = math.inf
            elif kind == "repeat":
                contact.repeat_at += REPEAT_SECONDS
            else:
                self.found_down(name)
            yield name, kind, at
