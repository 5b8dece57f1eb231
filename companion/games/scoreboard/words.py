"""What the table is told of undos and changes. It never holds a number that is still secret."""

from companion.games.protocol import Move
from companion.games.scoreboard import moves as m
from companion.games.scoreboard.state import Pad
from companion.language.message import Message, say


def step(pad: Pad, move: Move) -> Message:
    """Names a move, given the pad that it was made on."""
    match move:
        case m.EndRound():
            return say("pad.step-round", round=pad.round)
        case m.Reveal():
            return say("pad.step-reveal", category=pad.header.categories[pad.revealed])
        case m.Score() | m.Confirm() | m.Enter():
            side = pad.side_of(move.player)
            names = pad.names(side)
            if not _is_in_grid(pad, move):
                return say("pad.step-entry", names=names)
            row = move.row - 1 if isinstance(move, m.Enter) else pad.open_row(side) or 0
            if pad.header.shape == "rounds":
                return say("pad.step-cell", names=names, round=row + 1)
            return say("pad.step-category", names=names, category=pad.header.categories[row])
    return say("pad.step-finish")


def undone(before: Pad, after: Pad, move: Move) -> list[Message]:
    if not isinstance(move, m.Score | m.Enter) or _is_in_grid(after, move):
        return [say("pad.undone", step=step(after, move))]
    own = after.side_of(move.player), move.track if isinstance(move, m.Score) else "vp"
    tracks = (("vp", before.totals, after.totals), ("mad", before.second, after.second))
    # Holds that overlap are taken back together.
    return [
        _back_on(after, side, track, now[side])
        for side in range(len(after.sides))
        for track, was, now in tracks
        if was[side] != now[side] or (side, track) == own
    ]


def secret_changed(pad: Pad, move: Move) -> Message | None:
    """Anyone may write over a secret cell, and the pad itself would look no different."""
    if not isinstance(move, m.Enter):
        return None
    side, row = pad.side_of(move.player), move.row - 1
    if not (pad.is_secret(row) and side in pad.rows[row].entered):
        return None
    return say("pad.secret-changed", names=pad.names(side), category=pad.header.categories[row])


def _is_in_grid(pad: Pad, move: Move) -> bool:
    return pad.header.shape != "total" and not (isinstance(move, m.Score) and move.track == "mad")


def _back_on(pad: Pad, side: int, track: str, score: int) -> Message:
    names = pad.names(side)
    if track == "vp":
        return say("pad.back-on", names=names, count=len(names), score=score)
    second = pad.header.second or say("pad.second")
    return say("pad.back-on-second", names=names, count=len(names), score=score, track=second)
