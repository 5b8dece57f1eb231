"""What the lights show."""

from collections.abc import Collection

from companion.games.lights import GOLD, KEY_COLORS, RED, WHITE, Light, Scene, blink, dim, seat_light, steady
from companion.games.protocol import Public
from companion.games.scoreboard.views import Board, Details, Scorer
from companion.panel import seat_name

_DOWN, _UP = steady(dim(KEY_COLORS["process"])), steady(dim(KEY_COLORS["free"]))


def scene(public: Public) -> Scene:
    board: Board = public.game
    details: Details = public.details
    rules = details.rules
    awaited = _awaited(board, details)
    seats = {
        seat_name(each.seat): [
            seat_light(each.seat, each.seat in awaited),
            *(key for key in _keys(board, each) for _ in range(3)),
        ]
        for each in board.players
    }
    tracks = {"vp": {each.seat: each.vp for each in board.players}}
    spans = {"vp": _span(tracks["vp"].values(), rules.start, rules.target)}
    if rules.second is not None:
        tracks["mad"] = {each.seat: each.mad for each in board.players}
        spans["mad"] = _span(tracks["mad"].values(), 0, None)
    winners = tuple(each.seat for each in board.players if each.won)
    return Scene(seats, tracks, spans=spans, leaders=tuple(board.leaders), winners=winners)


def _awaited(board: Board, details: Details) -> list[int]:
    """Whoever must break the tie, or has yet to enter a round that the others have begun on."""
    if board.phase != "play" or details.rules.shape == "total":
        return board.leaders if board.phase == "tie" else []
    if details.rules.shape == "rounds":
        entered = details.rows[-1].entered
        late = [bool(entered) and side not in entered for side in range(len(details.sides))]
    else:
        late = [row is not None for row in details.open_rows]
    return [seat for seats, is_late in zip(details.sides, late, strict=True) if is_late for seat in seats]


def _keys(board: Board, player: Scorer) -> list[Light]:
    leads = player.seat in board.leaders
    if board.phase != "play":
        return [blink(GOLD, 0.2 if player.won else 0.6)] * 3 * leads
    middle = blink(RED) if player.track == "mad" else steady(GOLD if leads else dim(WHITE, 0.1))
    return [_DOWN, middle, _UP]


def _span(scores: Collection[int], start: int, target: int | None) -> tuple[int, int]:
    """The ends of a track. They grow in round numbers, so that markers do not shift at every point."""
    fixed = [start] if target is None else [start, target]
    low, high = min(fixed), max(fixed)
    return low - _round_up(low - min(scores)), high + _round_up(max(scores) - high)


def _round_up(excess: int) -> int:
    if excess <= 0:
        return 0
    power = 10 ** (len(str(excess)) - 1)
    return next(int(each * power) for each in (1, 2, 5, 10) if each * power >= excess)
