"""The light show: the game's scene, the table's own signals over it, and scores that count up."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from msgspec import structs

from companion.config import Leds
from companion.games.lights import AMBER, RED, SEAT_COLORS, WHITE, Flash, Scene, blink, steady
from companion.panel import SEGMENT_LENGTHS, seat_name
from companion.table.lights.ceremony import Ceremony
from companion.table.lights.painter import Layout, Painter, Tracks

_REFUSED = blink(RED, 0.1)


class Cues:
    """What presses do to the show: flashes that are waiting to be shown, and a ceremony to skip."""

    def __init__(self, ceremony: Ceremony) -> None:
        self.ceremony = ceremony
        self.flashes: list[Flash] = []

    def refused(self, seat: int | None) -> None:
        self.flashes.append(Flash(seat_name(seat) if seat else "fates", _REFUSED, 0.6))

    def accepted(self, seat: int) -> None:
        self.flashes.append(Flash(seat_name(seat), steady(WHITE), 0.3))

    def undone(self) -> None:
        self.flashes.append(Flash("fates", steady(AMBER), 0.4))


def lobby_scene(seated: Iterable[int]) -> Scene:
    lights = {
        seat_name(seat): [steady(SEAT_COLORS[seat])] * SEGMENT_LENGTHS[seat_name(seat)] for seat in seated
    }
    return Scene({**lights, "fates": [blink(WHITE, 1.0, (20, 20, 20))] * SEGMENT_LENGTHS["fates"]})


def with_seat_signals(scene: Scene, scanning: Collection[int], claimed: Collection[int]) -> Scene:
    """A seat's token lights say when the reader is listening to it, or a new phone is asking for it."""
    signals = dict.fromkeys(scanning, steady((60, 60, 60))) | dict.fromkeys(claimed, blink(AMBER, 0.25))
    if not signals:
        return scene
    segments = dict(scene.segments)
    for seat, light in signals.items():
        name = seat_name(seat)
        segments[name] = [steady(SEAT_COLORS[seat]), *[light] * (SEGMENT_LENGTHS[name] - 1)]
    return structs.replace(scene, segments=segments)


class Lights:
    def __init__(self, leds: Leds, play: Callable[[Painter], None]) -> None:
        self._play = play
        layout = Layout(leds.layout(), leds.board)
        self._painter = Painter(layout, Scene({}), 0.0, Tracks(layout, {}, Scene({})), ())

    def update(self, scene: Scene, flashes: Collection[Flash], now: float) -> None:
        """A scene that has not changed keeps its rhythm, so a secret change cannot be seen in a blink."""
        old = self._painter
        unchanged = scene == old.scene
        if unchanged and not flashes:
            return
        was = old.scene
        still = (scene.tracks, scene.spans, scene.leaders) == (was.tracks, was.spans, was.leaders)
        tracks = old.tracks if still else old.tracks.counting_to(scene, now)
        running = [(flash, since) for flash, since in old.flashes if now < since + flash.seconds]
        running += [(flash, now) for flash in flashes]
        self._painter = Painter(old.layout, scene, old.since if unchanged else now, tracks, running)
        self._play(self._painter)

    def warn(self, on: bool) -> None:
        """Blinks the fate lights amber while presses cannot count. Safe to call from another thread."""
        painter = self._painter
        warning = Flash("fates", blink(AMBER), math.inf)
        self._play(replace(painter, flashes=[(warning, 0.0)]) if on else painter)
