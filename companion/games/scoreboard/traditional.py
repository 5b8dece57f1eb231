"""The titles whose rules the scorepad comes with."""

from collections.abc import Sequence

from companion.games.protocol import Settings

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
