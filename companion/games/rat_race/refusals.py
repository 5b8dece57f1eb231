"""Every way that Rat Race says no, with its public code."""

from companion.errors import Refusal
from companion.games.rat_race import words
from companion.games.rat_race.state import State
from companion.language.message import say

_REASONS = {
    "no-setup": ("liaison-not-playing", "wrong-order", "repeated-id"),
    "short-deck": ("short-deck",),
    "wrong-phase": (
        "not-due",
        "no-deal-due",
        "deal-due",
        "schemas-are-dealt",
        "too-soon-for-alien",
        "too-soon-for-worker",
        "still-sealed",
        "already-shown",
    ),
    "not-your-turn": ("not-your-turn", "no-suggestion", "idle-seat", "not-a-worker", "not-a-guest"),
    "unknown-card": ("unknown-job", "unknown-schema", "unknown-fate"),
    "not-in-deck": ("already-played",),
    "no-token": ("liaison-is-broke", "already-applauded"),
    "too-long": ("long-suggestion", "long-schema", "long-job"),
    "wrong-button": ("idle-button", "hold-it"),
}
_CODES = {reason: code for code, reasons in _REASONS.items() for reason in reasons}


def refuse(reason: str, state: State | None = None, **blanks: object) -> Refusal:
    """With a state, the sentence can say what the table is waiting for instead."""
    if state:
        blanks["waiting"] = words.waiting(state)
    return Refusal(_CODES[reason], say(f"rat-refusals.no-{reason}", **blanks))
