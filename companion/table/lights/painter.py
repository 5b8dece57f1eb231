"""From a scene to the strip's pixels. A pure function of the scene and the time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from companion.board import Board
from companion.games.lights import GOLD, SEAT_COLORS, Color, Flash, Light, Scene, dim
from companion.panel import TRACKS, Segment, lane_name
from companion.table.lights import standings

_MARKER_SECONDS = 0.2
_COUNTING_SECONDS = 0.1  # For each point, unless that would take longer than the next line.
_LONGEST_COUNT_SECONDS = 1.2
_MOST_WINKS = 9

_Stroke = tuple[Sequence[int], Light, float, float]  # Pixels, their light, and from when until when.


class Layout:
    """Each segment's pixels, from its position 0."""

    def __init__(self, segments: Mapping[str, Segment], board: Board | None = None) -> None:
        self.board = board
        self.length = max(segment.first + segment.count for segment in segments.values())
        self._pixels = {
            name: range(segment.first, segment.first + segment.count)[:: -1 if segment.reverse else 1]
            for name, segment in segments.items()
        }

    def __getitem__(self, name: str) -> range:
        return self._pixels.get(name) or range(0)


@dataclass(frozen=True)
class Marker:
    """A score on a track, counting from `start` to `score` from the time `since`."""

    start: int
    score: int
    since: float

    @property
    def seconds(self) -> float:
        return min(abs(self.score - self.start) * _COUNTING_SECONDS, _LONGEST_COUNT_SECONDS)

    def at(self, now: float) -> int:
        if self.start == self.score or now >= self.since + self.seconds:
            return self.score
        share = max(now - self.since, 0) / self.seconds
        return self.score - int((self.score - self.start) * (1 - share) * 0.999)


def _place(score: int, length: int, span: tuple[int, int] | None) -> tuple[int, int]:
    """A score's laps of a track, and its position on it."""
    if span is None:
        return divmod(score, length)
    low, high = span
    points = min(max(score, low), high) - low
    return 0, points if high - low < length else round(points * (length - 1) / (high - low))


class Tracks:
    """The score tracks. They change far less often than the rest, so one of these outlasts many scenes."""

    def __init__(self, layout: Layout, markers: Mapping[tuple[str, int], Marker], scene: Scene) -> None:
        self._layout, self._markers, self._scene = layout, markers, scene
        self._counted = max((marker.since + marker.seconds for marker in markers.values()), default=0.0)
        self._settled = list(self._strokes(math.inf))

    def counting_to(self, scene: Scene, now: float) -> "Tracks":
        markers = {}
        for track, by_seat in scene.tracks.items():
            for seat, score in by_seat.items():
                marker = self._markers.get((track, seat), Marker(score, score, now))
                markers[track, seat] = marker if marker.score == score else Marker(marker.at(now), score, now)
        return Tracks(self._layout, markers, scene)

    def is_counting(self, now: float) -> bool:
        return now < self._counted

    def scores(self, now: float) -> standings.Scores:
        tracks = self._scene.tracks
        return {name: {seat: self._markers[name, seat].at(now) for seat in tracks[name]} for name in tracks}

    def strokes(self, now: float) -> Sequence[_Stroke]:
        return list(self._strokes(now)) if self.is_counting(now) else self._settled

    def _strokes(self, now: float) -> Iterator[_Stroke]:
        """Markers on one pixel take turns, and each winks once for every lap that it has made."""
        turns: dict[int, list[Color]] = {}
        for (track, seat), marker in self._markers.items():
            if pixels := self._layout[lane_name(track, seat)] or self._layout[track]:
                laps, position = _place(marker.at(now), len(pixels), self._scene.spans.get(track))
                color = SEAT_COLORS[seat]
                winks = [dim(color), color] * min(abs(laps), _MOST_WINKS)
                crown = [GOLD] if track == TRACKS[0] and seat in self._scene.leaders else []
                turns.setdefault(pixels[position], []).extend([color, color, *winks, *crown])
        until = now if self.is_counting(now) else math.inf
        for pixel, colors in turns.items():
            still = len(set(colors)) == 1
            yield [pixel], Light(tuple(colors[:1] if still else colors), _MARKER_SECONDS), 0.0, until


@dataclass(frozen=True)
class Painter:
    """Called with the time, it gives the whole strip's RGB bytes and when they next change."""

    layout: Layout
    scene: Scene
    since: float
    tracks: Tracks
    flashes: Sequence[tuple[Flash, float]]

    def __call__(self, now: float) -> tuple[bytes, float]:
        still, blinking = self._split
        frame = bytearray(still)
        next_change = math.inf
        board = self._board_strokes(now) if self.tracks.is_counting(now) else self._settled_board
        for pixels, light, since, until in (
            *board,
            *blinking,
            *self.tracks.strokes(now),
            *self._flashing(now),
        ):
            colors, beat = light.colors, int(max(now - since, 0) / light.seconds)
            color = colors[beat % len(colors)]
            for pixel in pixels:
                frame[3 * pixel : 3 * pixel + 3] = color
            for later in range(beat + 1, beat + len(colors)):
                if colors[later % len(colors)] != color:
                    until = min(until, since + later * light.seconds)
                    break
            if until < next_change:
                next_change = until
        return bytes(frame), next_change

    @cached_property
    def _split(self) -> tuple[bytearray, list[_Stroke]]:
        still = bytearray(3 * self.layout.length)
        blinking: dict[Light, list[int]] = {}
        for name, lights in self.scene.segments.items():
            for pixel, light in zip(self.layout[name], lights, strict=False):
                if len(light.colors) == 1:
                    still[3 * pixel : 3 * pixel + 3] = light.colors[0]
                else:
                    blinking.setdefault(light, []).append(pixel)
        return still, [(pixels, light, self.since, math.inf) for light, pixels in blinking.items()]

    @cached_property
    def _settled_board(self) -> list[_Stroke]:
        return self._board_strokes(math.inf)

    def _board_strokes(self, now: float) -> list[_Stroke]:
        board = self.layout.board
        # A test pattern paints the board's own segments, and is left alone.
        if board is None or board.segments().keys() & self.scene.segments.keys():
            return []
        lit = standings.draw(board, self.scene, self.tracks.scores(now))
        return [(pixels, light, self.since, now) for pixels, light in lit]

    def _flashing(self, now: float) -> Iterator[_Stroke]:
        for flash, since in self.flashes:
            if now < since + flash.seconds:
                pixels, at = self.layout[flash.segment], flash.position
                yield pixels if at is None else pixels[at : at + 1], flash.light, since, since + flash.seconds
