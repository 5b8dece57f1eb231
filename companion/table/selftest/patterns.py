"""Test patterns for the LEDs, as steps that repeat."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from companion.games.lights import BLACK, RED, WHITE, Color, Scene, dim, steady
from companion.panel import Segment

Pattern = Literal["red", "green", "blue", "white", "dark", "chase", "segments"]

_GREEN: Color = (0, 255, 0)
_BLUE: Color = (0, 0, 255)
_SOLIDS = {"red": RED, "green": _GREEN, "blue": _BLUE, "white": WHITE, "dark": BLACK}
_SECONDS = {"chase": 0.1, "segments": 1.5}


class Step(Struct, frozen=True):
    scene: Scene
    seconds: float
    segment: str | None = None  # The one that is lit, if it is only one.


def step_of(pattern: Pattern, layout: Mapping[str, Segment], number: int) -> Step:
    """Segments come in the chain's order, each from its own position 0, so a wrong `reverse` shows."""
    counts = {name: layout[name].count for name in sorted(layout, key=lambda name: layout[name].first)}
    if pattern in _SOLIDS:
        return Step(Scene({name: [steady(_SOLIDS[pattern])] * n for name, n in counts.items()}), math.inf)
    if pattern == "segments":
        name = list(counts)[number % len(counts)]
        colors = [_GREEN, *[WHITE] * (counts[name] - 2), RED]
    else:
        position = number % sum(counts.values())
        for name in counts:
            if position < counts[name]:
                break
            position -= counts[name]
        colors = [*[dim(_BLUE)] * position, WHITE]
    return Step(Scene({name: [steady(color) for color in colors]}), _SECONDS[pattern], name)
