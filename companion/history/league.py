"""The league table, counted from stored results."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.decks.cells import guard
from companion.games.protocol import Standing
from companion.history.past import Entrant, entrants, paced
from companion.storage.store import StoredGame

_Identity = tuple[bool, str]


class Place(Struct, frozen=True):
    rank: int | None  # None for a bot, and in a game that nobody has won.
    name: str
    bot: bool
    played: int
    wins: int
    best: int | None
    average: float | None
    outcomes: dict[str, int]


class League(Struct, frozen=True):
    played: int = 0
    places: list[Place] = []


@dataclass
class _Career:
    player: Entrant  # As they last spelt their name.
    standings: list[Standing] = field(default_factory=list)


def leagues(newest_first: Iterable[StoredGame]) -> dict[str, League]:
    """One for each game that has been finished, the latest played first."""
    careers: dict[str, dict[_Identity, _Career]] = {}
    played: Counter[str] = Counter()
    for row in paced(newest_first):
        if row.result:
            played[row.game] += 1
            known = careers.setdefault(row.game, {})
            for identity, (player, standing) in _results(entrants(row), row.result).items():
                known.setdefault(identity, _Career(player)).standings.append(standing)
    return {game: League(played[game], _places(known)) for game, known in careers.items()}


def write_csv(league: League) -> bytes:
    outcomes = sorted({outcome for place in league.places for outcome in place.outcomes})
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["rank", "name", "bot", "played", "wins", "best", "average", *outcomes])
    for each in paced(league.places):
        who = [each.rank, guard(each.name), "yes" if each.bot else "no"]
        counts = [each.outcomes.get(outcome, 0) for outcome in outcomes]
        writer.writerow([*who, each.played, each.wins, each.best, each.average, *counts])
    # Without the byte-order mark, Excel misreads accents.
    return sheet.getvalue().encode("utf-8-sig")


def _identity(player: Entrant) -> _Identity:
    return player.bot, "".join(unicodedata.normalize("NFKC", player.name).casefold().split())


def _results(players: Iterable[Entrant], result: str) -> dict[_Identity, tuple[Entrant, Standing]]:
    """A name that had two seats played one game, with the better of its results."""
    seated = {player.seat: player for player in players}
    standings = msgspec.json.decode(result, type=list[Standing])
    standings.sort(key=lambda each: (each.won, each.score or 0))
    return {_identity(seated[each.seat]): (seated[each.seat], each) for each in standings}


def _places(careers: dict[_Identity, _Career]) -> list[Place]:
    unranked = [_place(careers[identity]) for identity in paced(sorted(careers))]
    if not any(place.wins for place in unranked):
        return sorted(unranked, key=_merit)
    ranks: dict[tuple[float, ...], int] = {}
    return [
        place if place.bot else replace(place, rank=ranks.setdefault(_merit(place), number))
        for number, place in enumerate(paced(sorted(unranked, key=_merit)), 1)
    ]


def _merit(place: Place) -> tuple[float, ...]:
    return place.bot, -place.wins, -place.wins / place.played, -(place.average or 0)


def _place(career: _Career) -> Place:
    standings = career.standings
    scores = [each.score for each in standings if each.score is not None]
    return Place(
        rank=None,
        name=career.player.name,
        bot=career.player.bot,
        played=len(standings),
        wins=sum(each.won for each in standings),
        best=max(scores, default=None),
        average=round(sum(scores) / len(scores), 1) if scores else None,
        outcomes=dict(Counter(each.outcome for each in standings if each.outcome and not each.won)),
    )
