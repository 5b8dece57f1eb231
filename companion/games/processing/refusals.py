"""Every way that Processing says no."""

from companion.errors import Refusal
from companion.games.processing import narration
from companion.games.processing.state import State
from companion.games.protocol import NeedsHolder
from companion.language.message import say

# The codes are public, and each has one or more sentences in the catalogue.
_REASONS = {
    "no-setup": ("no-such-setup", "overseer-not-playing", "tokens-need-lots", "tokens-need-hands"),
    "short-deck": ("short-deck", "blank-lots", "blank-agendas"),
    "no-phone": ("no-phone",),
    "wrong-phase": (
        "game-over",
        "no-flip-due",
        "no-vote-due",
        "no-pick-due",
        "no-draft-due",
        "no-such-pass",
        "no-deal-due",
        "describe-first",
        "describe-lot-first",
        "not-a-line",
        "agendas-are-dealt",
        "lots-are-dealt",
        "already-tokens",
        "not-by-tokens",
        "nothing-to-lose",
    ),
    "not-your-turn": ("not-your-turn", "not-playing"),
    "unknown-card": ("not-a-lot", "unknown-tag", "blank-lot", "not-an-agenda", "foreign-label"),
    "not-on-belt": ("not-on-belt", "empty-slot"),
    "no-slot": ("no-slot",),
    "no-doubler": ("no-doubler",),
    "no-room": ("no-room",),
    "not-in-deck": (
        "already-on-belt",
        "already-tallied",
        "declared-missing",
        "face-up-too-soon",
        "already-sent",
        "out-of-play",
        "not-in-pile",
        "not-sent",
    ),
    "wrong-hand": ("hand-full", "wrong-mark", "mark-does-not-fit"),
    "already-held": ("already-held",),
    "not-in-hand": ("not-in-hand", "already-scored", "not-shown"),
    "no-lot": ("no-lot-scanned",),
    "stale": ("blank-taken",),
    "changes-the-past": ("changes-the-past",),
    "no-change": ("no-adjustment",),
    "too-many": ("too-many-adjustments",),
    "below-zero": ("below-zero",),
    "no-tag": ("tag-from-reader",),
    "no-token": ("no-process-token", "no-probe-token", "no-free-token"),
    "impossible-card": ("empty-lot", "full-lot", "empty-agenda", "rich-agenda"),
    "not-asked": ("described-meanwhile",),
}
_CODES = {reason: code for code, reasons in _REASONS.items() for reason in reasons}


def refuse(reason: str, state: State | None = None, **blanks: object) -> Refusal:
    """With a state, the sentence can say what the table is waiting for instead."""
    if state:
        blanks["waiting"] = narration.waiting(state)
    return Refusal(_CODES[reason], say(f"processing-refusals.{reason}", **blanks))


def needs_holder() -> NeedsHolder:
    return NeedsHolder("no-holder", say("processing-refusals.whose-agenda"))
