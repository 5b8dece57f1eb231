"""A buzzer's one lamp follows its seat's own light: on when that is bright, and off when it is dim."""

import math
from collections.abc import Sequence
from typing import Protocol

from companion.games.lights import Flash, Scene
from companion.panel import seat_name

_BRIGHT = 128


class Show(Protocol):
    """What the lights are showing. Called with the time, it is an Animation for the strip."""

    @property
    def scene(self) -> Scene: ...

    @property
    def since(self) -> float: ...

    @property
    def flashes(self) -> Sequence[tuple[Flash, float]]: ...

    def __call__(self, now: float) -> tuple[bytes, float]: ...


def lamp(show: Show, seat: int, now: float) -> tuple[bool, float]:
    """Whether it is on, and when that may next change."""
    segment = seat_name(seat)
    lights = [(light, show.since, math.inf) for light in show.scene.segments.get(segment, ())[:1]]
    lights += [
        (flash.light, since, since + flash.seconds)
        for flash, since in show.flashes
        if flash.segment == segment and now < since + flash.seconds
    ]
    if not lights:
        return False, math.inf
    light, since, until = lights[-1]
    beat = int(max(now - since, 0) / light.seconds)
    if len(light.colors) > 1:
        until = min(until, since + (beat + 1) * light.seconds)
    return max(light.colors[beat % len(light.colors)]) >= _BRIGHT, until
