"""The words in which a game says what the lights should show."""

from collections.abc import Mapping, Sequence
from functools import cache

from msgspec import Struct

Color = tuple[int, int, int]

BLACK: Color = (0, 0, 0)
WHITE: Color = (255, 255, 255)
AMBER: Color = (255, 130, 0)
GOLD: Color = (255, 200, 20)
RED: Color = (255, 0, 0)

SEAT_COLORS: dict[int, Color] = {
    1: (255, 0, 0),
    2: (0, 20, 255),
    3: (255, 200, 0),
    4: (0, 180, 70),
    5: (255, 60, 205),
    6: (255, 255, 255),
}
KEY_COLORS: dict[str, Color] = {"process": (255, 45, 0), "probe": (80, 30, 255), "free": (0, 255, 130)}


class Light(Struct, frozen=True):
    """Shows each of `colors` in turn, for `seconds` each."""

    colors: tuple[Color, ...]
    seconds: float = 0.5


class Scene(Struct, frozen=True):
    """Lights by segment name, from position 0; and for each track, every seat's score."""

    segments: Mapping[str, Sequence[Light]]
    tracks: Mapping[str, Mapping[int, int]] = {}
    # The scores at each end of a track. It is then scaled down to fit if it must be, and has no laps.
    spans: Mapping[str, tuple[int, int]] = {}
    leaders: tuple[int, ...] = ()  # Their markers twinkle gold on the first track.
    winners: tuple[int, ...] = ()


class Flash(Struct, frozen=True):
    """Covers a segment, or one position in it, for a moment."""

    segment: str
    light: Light
    seconds: float
    position: int | None = None


class Beat(Struct, frozen=True):
    """One moment of a staged reveal. `tracks` are the scores as far as they have been told."""

    name: str
    seconds: float
    seat: int | None = None
    tracks: Mapping[str, Mapping[int, int]] = {}


@cache
def dim(color: Color, share: float = 0.25) -> Color:
    red, green, blue = color
    return round(red * share), round(green * share), round(blue * share)


@cache
def steady(color: Color) -> Light:
    return Light((color,))


@cache
def blink(color: Color, seconds: float = 0.5, between: Color = BLACK) -> Light:
    return Light((color, between), seconds)


def seat_light(seat: int, awaited: bool) -> Light:
    """Every game marks the seats that it waits for in the same way."""
    color = SEAT_COLORS[seat]
    return blink(color, between=dim(color, 0.1)) if awaited else steady(dim(color))


OFF = steady(BLACK)
