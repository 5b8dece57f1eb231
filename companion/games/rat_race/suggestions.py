"""Keeping typed Suggestions: for their authors through an undo, and from everyone else until shown."""

from collections.abc import Sequence

from companion.games.protocol import Move
from companion.games.rat_race.moves import Keep, Show, Suggest, SuggestOnPaper
from companion.games.rat_race.state import State


def sealing(state: State, move: Move) -> tuple[Move, ...]:
    """A seal with no text, from a button or any screen, seals again whatever an undo handed back."""
    if isinstance(move, SuggestOnPaper):
        return Keep(move.seat, ""), Suggest(move.seat)
    if not isinstance(move, Suggest):
        return (move,)
    text = move.text if move.text.strip() else state.copies.get(move.seat, "")
    return (Keep(move.seat, text), Suggest(move.seat, text)) if text else (move,)


def holds_secret(state: State, seat: int) -> bool:
    review = state.review_by(seat)
    if review is None:
        return False
    shown = review.suggestion if review.shown else None
    return any(text and text != shown for text in (review.suggestion, state.copies.get(seat)))


def without_secrets(moves: Sequence[Move]) -> list[Move]:
    """A Suggestion that was never shown reads as if it had been on paper."""
    shown = {move.seat for move in moves if isinstance(move, Show)}
    return [
        Suggest(move.seat) if isinstance(move, Suggest) and move.seat not in shown else move
        for move in moves
        if not isinstance(move, Keep)
    ]
