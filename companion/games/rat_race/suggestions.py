"""Keeping typed Suggestions: for their authors through an undo, and from everyone else until shown."""

from collections.abc import Sequence

from companion.games.protocol import Move
from companion.games.rat_race.moves import Keep, Lights, Suggest
from companion.games.rat_race.state import State


def with_copy(move: Suggest) -> tuple[Move, ...]:
    return (Keep(move.seat, move.text), move) if move.text.strip() else (move,)


def holds_secret(state: State, seat: int) -> bool:
    review = state.review_by(seat)
    if review is None:
        return False
    shown = review.suggestion if review.shown else None
    return any(text and text != shown for text in (review.suggestion, state.copies.get(seat)))


def without_secrets(moves: Sequence[Move]) -> list[Move]:
    """A Suggestion that was never shown reads as if it had been on paper."""
    shown = {move.seat for move in moves if isinstance(move, Lights)}
    return [
        Suggest(move.seat) if isinstance(move, Suggest) and move.seat not in shown else move
        for move in moves
        if not isinstance(move, Keep)
    ]
