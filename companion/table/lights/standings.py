"""Draws the scores on a ready-made strip or panel, so that the leader is plain from across the room."""

from collections.abc import Iterator, Mapping, Sequence

from companion.board import PANEL_ROWS, Board
from companion.games.lights import (
    AMBER,
    BLACK,
    GOLD,
    SEAT_COLORS,
    WHITE,
    Color,
    Light,
    Scene,
    blink,
    dim,
    steady,
)
from companion.panel import SEATS, TRACKS, seat_name

Scores = Mapping[str, Mapping[int, int]]
Lit = Iterator[tuple[Sequence[int], Light]]

_SHORTEST_LANE_WITH_TWO_BARS = 16
_PAGE_SECONDS = 3.0
_BEATS_A_PAGE = 10
_SPARKLE = blink(GOLD, 0.3, WHITE)
# Three columns by five rows, each row a digit in octal.
_GLYPHS = {
    **dict(zip("01234", ("75557", "26227", "71747", "71717", "55711"), strict=True)),
    **dict(zip("56789", ("74717", "74757", "71111", "75757", "75717"), strict=True)),
    "-": "00700",
    "k": "45655",
    "M": "57755",
}
_PITCH, _TOP = 4, 2


def draw(board: Board, scene: Scene, scores: Scores) -> Lit:
    """`scores` are the scene's, as far as they have been counted."""
    painters = {"lanes": _lanes, "track": _behind_track, "digits": _digits}
    return painters[board.show](board, scene, scores)


def _leaders(scene: Scene, scores: Scores) -> Sequence[int]:
    """A game that gives its tracks' ends also says who leads. In any other, most points do."""
    if scene.spans:
        return scene.leaders
    points = scores.get(TRACKS[0], {})
    best = max(points.values(), default=0)
    return [seat for seat, score in points.items() if score == best] if len(set(points.values())) > 1 else []


def _seats(scene: Scene, scores: Scores) -> list[int]:
    return sorted(scores.get(TRACKS[0]) or [seat for seat in SEATS if scene.segments.get(seat_name(seat))])


def _turn_light(scene: Scene, seat: int) -> Light:
    lights = scene.segments.get(seat_name(seat))
    return lights[0] if lights else steady(dim(SEAT_COLORS[seat]))


def _chase(pixels: Sequence[int], colors: Sequence[Color]) -> Lit:
    for step in range(len(colors)):
        yield (
            pixels[step :: len(colors)],
            Light(tuple(colors[step - each] for each in range(len(colors))), 0.15),
        )


def _reach(scene: Scene, track: str, score: int, length: int) -> int:
    """How many LEDs a score lights: one a point, until the longest bar would not fit."""
    low, high = scene.spans.get(track) or (0, max(0, *scene.tracks[track].values()))
    points = min(max(score, low), high) - low
    return points if high - low <= length else round(points * length / (high - low))


def _lanes(board: Board, scene: Scene, scores: Scores) -> Lit:
    """The strip is shared among whoever plays. A lane is a turn light, a bar, and a dark gap."""
    strip = [board.pixel(column) for column in range(board.count)]
    seats, leaders = _seats(scene, scores), _leaders(scene, scores)
    if not seats:
        yield from _chase(strip, [dim(color, 0.1) for color in SEAT_COLORS.values()])
    for place, seat in enumerate(seats):
        size, color = max(1, board.count // len(seats)), SEAT_COLORS[seat]
        lane = strip[place * size : (place + 1) * size]
        if seat in scene.winners:
            yield from _chase(lane, [color, color, GOLD])
            continue
        yield lane[:1], _turn_light(scene, seat)
        bar = lane[1:-1]
        if len(bar) >= _SHORTEST_LANE_WITH_TWO_BARS and seat in scores.get(TRACKS[1], {}):
            bar, second = bar[: -len(bar) // 4], bar[: -len(bar) // 4 - 1 : -1]
            yield second[: _reach(scene, TRACKS[1], scores[TRACKS[1]][seat], len(second))], steady(dim(AMBER))
        if seat in scores.get(TRACKS[0], {}):
            leads = seat in leaders and not scene.winners
            reach = _reach(scene, TRACKS[0], scores[TRACKS[0]][seat], max(len(bar) - 1, 0))
            yield bar[:reach], steady(color if leads else dim(color))
            yield bar[reach : reach + leads], _SPARKLE
        else:
            yield bar, steady(dim(color, 0.1))


def _behind_track(board: Board, scene: Scene, scores: Scores) -> Lit:
    """The markers are drawn over this: a glow of the leader's colour, or the winner's chase."""
    strip = [board.pixel(column) for column in range(board.count)]
    if scene.winners:
        yield from _chase(strip, [*(dim(SEAT_COLORS[seat], 0.5) for seat in scene.winners), BLACK, BLACK])
    elif not scores:
        yield from _lanes(board, scene, scores)
    elif leaders := _leaders(scene, scores):
        yield strip, Light(tuple(dim(SEAT_COLORS[seat], 0.04) for seat in leaders), 1.0)


def _digits(board: Board, scene: Scene, scores: Scores) -> Lit:
    """Each score in its seat's colour, with a crown for the leader. Those that do not fit take turns."""
    points, seats = scores.get(TRACKS[0], {}), _seats(scene, scores)
    room = board.width // _PITCH
    if points:
        seats = [seat for seat in seats if seat in scene.winners] or seats
        texts = {seat: _shortened(points[seat], room) for seat in seats}
        # By the final scores too, so that nothing shifts while they count.
        widest = max(
            2,
            *(len(_shortened(scene.tracks[TRACKS[0]][seat], room)) for seat in seats),
            *map(len, texts.values()),
        )
    else:
        texts, widest = {seat: str(seat) for seat in SEATS}, 1
    pages = _pages(list(texts), 1 if scene.winners else room // widest)
    crowned = scene.winners or _leaders(scene, scores)
    drawn = []
    for page in pages:
        lights = _border(board, page[0], widest) if scene.winners else {}
        for place, seat in enumerate(page):
            width = _PITCH * len(texts[seat]) - 1
            left = (2 * place + 1) * board.width // (2 * len(page)) - (width + 1) // 2
            color = SEAT_COLORS[seat] if seat in seats else dim(SEAT_COLORS[seat], 0.08)
            lights |= dict.fromkeys(_text_places(texts[seat], left), steady(color))
            if seat in crowned and not scene.winners:
                lights |= {(left + each, 0): _SPARKLE for each in range(width)}
            if len((turn := _turn_light(scene, seat)).colors) > 1 and not scene.winners:
                lights |= {(left + each, PANEL_ROWS - 1): turn for each in range(width)}
        drawn.append(lights)
    for at in {at for lights in drawn for at in lights}:
        yield [board.pixel(*at)], _in_turn([lights.get(at, steady(BLACK)) for lights in drawn])


def _shortened(score: int, room: int) -> str:
    forms = (str(score), f"{round(score / 1e3)}k", f"{round(score / 1e6)}M")
    return next((each for each in forms if len(each) <= room), forms[-1][:room])


def _pages(seats: list[int], most: int) -> list[list[int]]:
    count = -(-len(seats) // most)
    size = -(-len(seats) // count)
    return [seats[at : at + size] for at in range(0, len(seats), size)]


def _text_places(text: str, left: int) -> Iterator[tuple[int, int]]:
    for index, letter in enumerate(text):
        for row, bits in enumerate(_GLYPHS[letter], _TOP):
            yield from ((left + index * _PITCH + at, row) for at in range(3) if int(bits) & 4 >> at)


def _border(board: Board, seat: int, letters: int) -> dict[tuple[int, int], Light]:
    """The winner's score has the panel to itself, between running lights."""
    margin = max(0, (board.width - _PITCH * letters) // 2 - 2)
    columns = [*range(margin), *range(board.width - margin, board.width)]
    places = [(column, row) for column in columns for row in range(PANEL_ROWS)]
    places += [(column, 0) for column in range(board.width)]
    lights = [light for _, light in _chase((), [SEAT_COLORS[seat], GOLD, BLACK])]
    return {(column, row): lights[(column + row) % 3] for column, row in places}


def _in_turn(lights: Sequence[Light]) -> Light:
    """One light that is each of these for a page's time."""
    if len(set(lights)) == 1:
        return lights[0]
    seconds = _PAGE_SECONDS / _BEATS_A_PAGE
    colors = (
        light.colors[int((beat + 0.5) * seconds / light.seconds) % len(light.colors)]
        for light in lights
        for beat in range(_BEATS_A_PAGE)
    )
    return Light(tuple(colors), seconds)
