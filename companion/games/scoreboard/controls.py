"""What the buttons mean."""

from companion.games.protocol import Gesture, Move
from companion.games.scoreboard import moves as m
from companion.games.scoreboard.state import Pad


def meaning(pad: Pad, gesture: Gesture) -> Move | None:
    kind, seat, key = gesture.kind, gesture.button.seat, gesture.button.key
    if pad.phase == "tie":
        # Only a hold, since the tie may have come in the middle of someone's presses.
        return m.BreakTie(seat) if seat and (kind, key) == ("long", "probe") else None
    match kind, seat, key:
        case "down" | "repeat", int(seat), "process" | "free":
            by = pad.header.step if key == "free" else -pad.header.step
            return m.Score(seat, pad.track_of(seat), by, kind == "repeat")
        case "tap", int(seat), "probe" if _has_two_tracks(pad):
            return m.Switch(seat)
        case "tap" | "long", int(seat), "probe" if pad.open_row(pad.side_of(seat)) is not None:
            return m.Confirm(seat)
        case ("long", int(), "probe") | ("tap", _, "doubler" | "next"):
            return _onward(pad)
        case "long", _, "doubler":
            return m.Finish()
    return None


def _has_two_tracks(pad: Pad) -> bool:
    """In a grid, Probe is wanted for entering, so it goes to a second track only if that has a name."""
    return bool(pad.header.second) or (pad.header.second == "" and pad.header.shape == "total")


def _onward(pad: Pad) -> Move | None:
    if pad.header.shape == "categories":
        return m.Reveal(pad.revealed + 1) if pad.has_secrets else None
    counted = pad.header.shape == "rounds" or pad.header.rounds or pad.dealer
    return m.EndRound(pad.round) if counted else None
