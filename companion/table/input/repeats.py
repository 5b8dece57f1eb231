"""A card left on the reader is one scan, and two that it reports in turn are two."""

import math

# Barcode modules send a card that stays in view again every second.
GONE_SECONDS = 1.5
# So with two in view, each comes round every other second.
_TURN_SECONDS = 2.5
_MOST_REMEMBERED = 8


class RepeatFilter:
    def __init__(self) -> None:
        self._seen: dict[object, float] = {}

    def is_new(self, tag: object, now: float) -> bool:
        if now - max(self._seen.values(), default=-math.inf) >= GONE_SECONDS:
            self.forget()
        new = now - self._seen.pop(tag, -math.inf) >= _TURN_SECONDS
        self._seen = dict([*self._seen.items(), (tag, now)][-_MOST_REMEMBERED:])
        return new

    def forget(self) -> None:
        self._seen = {}
