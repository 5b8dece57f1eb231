"""Makes remembered settings suit those who are seated now."""

from collections.abc import Sequence

from companion.games.protocol import Settings
from companion.games.scoreboard import traditional


def suited(last: Settings, seats: Sequence[int], first: int, wordings: traditional.Wordings) -> Settings:
    settings = {key: value for key, value in last.items() if key != "dealer"}
    # Teams do not name those who play alone, so the seats are remembered too. A header has its own players.
    settings["players"] = seats = sorted(seats)
    if not _teams_stand(last, seats):
        own = traditional.teams(str(last.get("title", "")), seats, wordings)
        settings["teams"] = _regrouped(last, seats) if own is None else own
    if last.get("deals", "nobody") != "nobody" and first in seats:
        settings["dealer"] = first
    return settings


def _teams_stand(last: Settings, seats: list[int]) -> bool:
    teams = last.get("teams") or []
    teamed = {seat for team in teams for seat in team}
    if last.get("players") == seats:
        return teamed <= set(seats)
    if any(set(team) >= set(seats) for team in teams):
        return False
    # Where the last seating is not known, whoever is in no team may have played alone.
    return teamed == set(seats) if "players" in last else teamed <= set(seats)


def _regrouped(last: Settings, seats: list[int]) -> list[list[int]]:
    """As many teams as before if they come out even, with partners opposite each other. Otherwise none."""
    count = sum(len(team) > 1 for team in last.get("teams") or [])
    even = 1 < count < len(seats) and len(seats) % count == 0
    return [seats[at::count] for at in range(count)] if even else []
