"""What each move does to the pad."""

from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.protocol import Move
from companion.games.scoreboard import moves as m
from companion.games.scoreboard.header import PadHeader, check
from companion.games.scoreboard.rows import Row, Rows
from companion.games.scoreboard.state import Pad
from companion.language.message import say


def begin(header: PadHeader) -> Pad:
    check(header)
    sides, rows = header.sides, Rows()
    for index in range({"total": 0, "rounds": 1, "categories": len(header.categories)}[header.shape]):
        rows = rows.put(index, Row((None,) * len(sides)))
    dealt = header.deals != "nobody" and header.shape != "categories"
    totals = (header.start,) * len(sides)
    return Pad(
        header=header,
        sides=sides,
        rows=rows,
        totals=totals,
        opening=totals,
        second=(0,) * len(sides),
        dealer=(header.dealer or sides[0][0]) if dealt else None,
    )


def apply(pad: Pad, move: Move) -> Pad:
    if pad.phase == "over":
        raise Refusal("wrong-phase", say("pad-refusals.final"))
    if isinstance(move, m.BreakTie):
        return _break_tie(pad, pad.side_of(move.player))
    if pad.phase == "tie":
        raise Refusal("wrong-phase", say("pad-refusals.tie-first"))
    match move:
        case m.Score(track="mad"):
            _check_second_track(pad)
            return replace(pad, second=_added(pad.second, pad.side_of(move.player), move.by))
        case m.Score():
            return _score(pad, pad.side_of(move.player), move.by)
        case m.Enter():
            return _enter(pad, pad.side_of(move.player), move.row - 1, move.points)
        case m.Confirm():
            side = pad.side_of(move.player)
            row = _open_row(pad, side)
            return _enter(pad, side, row, pad.rows[row].cells[side] or 0)
        case m.Switch():
            _check_second_track(pad)
            pad.side_of(move.player)
            return replace(pad, on_second=pad.on_second ^ {move.player})
        case m.EndRound():
            if pad.header.shape == "categories" or move.round != pad.round:
                raise Refusal("wrong-round", say("pad-refusals.wrong-round", round=move.round))
            return _end_round(pad)
        case m.Reveal():
            if not pad.has_secrets or move.row != pad.revealed + 1:
                raise Refusal("wrong-row", say("pad-refusals.not-next-secret"))
            pad = _reveal(pad)
            return _finish(pad) if not pad.has_secrets and _is_full(pad) else pad
    return _finish(pad)


def _check_second_track(pad: Pad) -> None:
    if pad.header.second is None:
        raise Refusal("no-track", say("pad-refusals.no-track"))


def _added(values: tuple[int, ...], side: int, by: int) -> tuple[int, ...]:
    return (*values[:side], values[side] + by, *values[side + 1 :])


def _open_row(pad: Pad, side: int) -> int:
    row = pad.open_row(side)
    if row is None:
        raise Refusal("no-row", say("pad-refusals.no-open-row"))
    return row


def _write(pad: Pad, side: int, index: int, points: int, entered: bool) -> Pad:
    row = pad.rows[index] if index < pad.rows.count else pad.blank_row
    written = Row(
        (*row.cells[:side], points, *row.cells[side + 1 :]), row.entered | {side} if entered else row.entered
    )
    gain = 0 if pad.is_secret(index) else points - (row.cells[side] or 0)
    return replace(pad, rows=pad.rows.put(index, written), totals=_added(pad.totals, side, gain))


def _score(pad: Pad, side: int, by: int) -> Pad:
    if pad.header.shape != "total":
        row = _open_row(pad, side)
        return _write(pad, side, row, (pad.rows[row].cells[side] or 0) + by, entered=False)
    # Five presses in a row are one entry of five.
    stepping = side if abs(by) == pad.header.step else None
    row = pad.rows.count - (stepping is not None and stepping == pad.stepping)
    so_far = pad.rows[row].cells[side] or 0 if row < pad.rows.count else 0
    return _finish_at_target(replace(_write(pad, side, row, so_far + by, entered=True), stepping=stepping))


def _enter(pad: Pad, side: int, row: int, points: int) -> Pad:
    if row >= pad.rows.count:
        raise Refusal("no-row", say("pad-refusals.no-row", row=row + 1))
    written = _write(pad, side, row, points, entered=True)
    if pad.header.shape == "total":
        return _finish_at_target(replace(written, stepping=None))
    if pad.header.shape == "categories":
        return written
    current = written.rows[pad.round - 1]
    if len(current.entered) == len(pad.sides):
        return _end_round(written)
    # A round that has been begun is played out, whatever a correction does to the totals.
    return _finish_at_target(written) if current == pad.blank_row else written


def _end_round(pad: Pad) -> Pad:
    if pad.round == pad.header.rounds or _target_is_reached(pad):
        return _finish(pad)
    return replace(
        pad,
        rows=pad.rows.put(pad.round, pad.blank_row) if pad.header.shape == "rounds" else pad.rows,
        round=pad.round + 1,
        dealer=_next_dealer(pad),
        opening=pad.totals,
        stepping=None,
    )


def _next_dealer(pad: Pad) -> int | None:
    """Among equals, and within a team, the deal goes to the first on the dealer's left."""
    if (dealer := pad.dealer) is None:
        return None
    seats = sorted((each.seat for each in pad.header.players), key=lambda seat: (seat <= dealer, seat))
    if pad.header.deals == "left":
        return seats[0]
    if pad.header.shape == "rounds":
        gains = [cell or 0 for cell in pad.rows[pad.round - 1].cells]
    else:
        gains = [now - then for now, then in zip(pad.totals, pad.opening, strict=True)]
    choose = max if pad.header.deals == "winner" else min
    return choose(seats, key=lambda seat: pad.merit(gains[pad.side_of(seat)]))


def _reveal(pad: Pad) -> Pad:
    cells = pad.rows[pad.revealed].cells
    totals = tuple(total + (cell or 0) for total, cell in zip(pad.totals, cells, strict=True))
    return replace(pad, totals=totals, revealed=pad.revealed + 1)


def _is_full(pad: Pad) -> bool:
    return all(pad.open_row(side) is None for side in range(len(pad.sides)))


def _target_is_reached(pad: Pad) -> bool:
    """A target below the starting score is counted down to."""
    target = pad.header.target
    if target is None:
        return False
    return max(pad.totals) >= target if target > pad.header.start else min(pad.totals) <= target


def _finish_at_target(pad: Pad) -> Pad:
    return _finish(pad) if _target_is_reached(pad) else pad


def _finish(pad: Pad) -> Pad:
    while pad.has_secrets:
        pad = _reveal(pad)
    if len(pad.best) > 1 and pad.header.ties == "broken":
        return replace(pad, phase="tie")
    return replace(pad, phase="over", winners=pad.best)


def _break_tie(pad: Pad, side: int) -> Pad:
    if pad.phase != "tie" or side not in pad.best:
        raise Refusal("not-tied", say("pad-refusals.not-tied"))
    return replace(pad, phase="over", winners=(side,))
