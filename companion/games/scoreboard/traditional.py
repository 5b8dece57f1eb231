"""The titles whose rules the scorepad comes with."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from companion.games.protocol import Settings
from companion.language.message import Message, say
from companion.names import fold_name

Wordings = Callable[[Message], Iterable[str]]  # A message in every language.

_RULES: dict[str, Settings] = {
    "hearts": {"shape": "rounds", "wins": "lowest", "target": 100},
    "rummy": {"shape": "rounds", "target": 500},
    "golf": {"shape": "rounds", "wins": "lowest", "rounds": 9},
    "cribbage": {"target": 121},
    "spades": {"shape": "rounds", "target": 500},
    "canasta": {"shape": "rounds", "target": 5000, "step": 5},
}
_IN_PAIRS = ("cribbage", "spades", "canasta")


def rules(seats: Sequence[int]) -> dict[str, Settings]:
    """Each title's settings for these seats. With four or six, partners sit opposite each other."""
    half = len(seats) // 2 if len(seats) in (4, 6) else 0
    pairs = [sorted(seats)[at::half] for at in range(half)]
    return {
        name: {**own, "deals": "left", "second": None, "teams": pairs if name in _IN_PAIRS else []}
        for name, own in _RULES.items()
    }


def teams(title: str, seats: Sequence[int], wordings: Wordings) -> list[list[int]] | None:
    """The teams that a title comes with, in whichever language the form named it. None for other titles."""
    name = title and _by_wording(wordings).get(fold_name(title))
    return list(rules(seats)[name]["teams"]) if name else None


@cache
def _by_wording(wordings: Wordings) -> dict[str, str]:
    return {fold_name(each): name for name in _RULES for each in wordings(say(f"pad-setup.game-{name}"))}
