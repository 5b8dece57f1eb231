"""What the screens are shown. A view holds only the latest rows, so it is the same size in any game."""

from itertools import accumulate

from msgspec import Struct

from companion.games.protocol import Private, Public
from companion.games.scoreboard.header import MOST_CATEGORIES, PadHeader
from companion.games.scoreboard.moves import Track
from companion.games.scoreboard.state import Pad

LATEST_ROWS = 12
MOST_CHART_POINTS = 60


class Scorer(Struct, frozen=True):
    seat: int
    name: str
    vp: int
    mad: int
    track: Track
    won: bool


class Board(Struct, frozen=True):
    players: list[Scorer]
    phase: str
    round: int
    dealer: int | None
    leaders: list[int]


class RowView(Struct, frozen=True):
    row: int
    cells: tuple[int | None, ...]
    entered: list[int]
    secret: bool


class Details(Struct, frozen=True):
    rules: PadHeader
    sides: tuple[tuple[int, ...], ...]
    rows: list[RowView]
    open_rows: list[int | None]  # For each side.


class Stage(Struct, frozen=True):
    row: int
    totals: tuple[int, ...]


class Recap(Struct, frozen=True):
    rules: PadHeader
    sides: tuple[tuple[int, ...], ...]
    second: tuple[int, ...]
    stages: list[Stage]
    rows: list[RowView]  # Empty for a running total, whose entries the chart sums up.


def public(pad: Pad) -> Public:
    sides = {seat: side for side, seats in enumerate(pad.sides) for seat in seats}
    players = [
        Scorer(
            each.seat, each.name, pad.totals[at], pad.second[at], pad.track_of(each.seat), at in pad.winners
        )
        for each in pad.header.players
        for at in [sides[each.seat]]
    ]
    leaders = [seat for side in pad.leaders for seat in pad.sides[side]]
    shown = MOST_CATEGORIES if pad.header.shape == "categories" else LATEST_ROWS
    open_rows = [None if (row := pad.open_row(side)) is None else row + 1 for side in range(len(pad.sides))]
    return Public(
        Board(players, pad.phase, pad.round, pad.dealer, leaders),
        Details(pad.header, pad.sides, rows(pad, max(0, pad.rows.count - shown)), open_rows),
    )


def rows(pad: Pad, first: int = 0) -> list[RowView]:
    return [_row(pad, index) for index in range(first, pad.rows.count)]


def _row(pad: Pad, index: int) -> RowView:
    row, secret = pad.rows[index], pad.is_secret(index)
    return RowView(index + 1, pad.blank_row.cells if secret else row.cells, sorted(row.entered), secret)


def own_secrets(pad: Pad, seat: int) -> dict[int, int]:
    """By row, what this seat's side has written that the others cannot see yet."""
    if not pad.has_secrets:
        return {}
    side = pad.side_of(seat)
    cells = {index + 1: pad.rows[index].cells[side] for index in range(pad.revealed, pad.rows.count)}
    return {row: cell for row, cell in cells.items() if cell is not None}


def private(pad: Pad, seat: int) -> Private:
    return Private({"seat": seat, "secrets": own_secrets(pad, seat)})


def recap(pad: Pad) -> Recap:
    written = rows(pad)
    if pad.header.shape == "rounds" and written[-1].cells == pad.blank_row.cells:
        written.pop()
    running = accumulate(written, _after, initial=Stage(0, (pad.header.start,) * len(pad.sides)))
    stages = list(running)[1:]
    stride = 1 + max(len(stages) - 1, 0) // MOST_CHART_POINTS
    grid = [] if pad.header.shape == "total" else written
    return Recap(pad.header, pad.sides, pad.second, stages[::-stride][::-1], grid)


def _after(stage: Stage, row: RowView) -> Stage:
    return Stage(
        row.row, tuple(total + (cell or 0) for total, cell in zip(stage.totals, row.cells, strict=True))
    )
