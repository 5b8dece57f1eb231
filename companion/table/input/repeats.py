"""A card left on the reader is one scan."""

import math

# Barcode modules send a card that stays in view again every second.
GONE_SECONDS = 1.5


class RepeatFilter:
    def __init__(self) -> None:
        self._tag: object = None
        self._seen = -math.inf

    def is_new(self, tag: object, now: float) -> bool:
        new = tag != self._tag or now - self._seen >= GONE_SECONDS
        self._tag, self._seen = tag, now
        return new

    def forget(self) -> None:
        self._tag = None
