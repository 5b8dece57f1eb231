"""The leagues. Their counts are kept between visits, so a visit reads only the games that have changed."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.decks.cells import csv_file, guard
from companion.games.protocol import AnyGame, Listing, Standing
from companion.history.past import Entrant, entrants, listing, paced
from companion.language.catalogue import words
from companion.names import fold_name
from companion.storage.store import Store, StoredGame

Key = tuple[str, str]  # A game's name, and its folded title, which is empty if it has none of its own.
_Identity = tuple[bool, str]

_ROWS_AT_ONCE = 100

# The same few people play game after game.
_folded = lru_cache(maxsize=1024)(fold_name)


class Place(Struct, frozen=True):
    rank: int | None  # None for a bot, and in a game that nobody has won.
    name: str
    bot: bool
    played: int
    wins: int
    average_place: float
    best: int | None
    best_game: int | None  # Where the best was first scored.
    average: float | None
    outcomes: dict[str, int]


class League(Struct, frozen=True):
    own_title: str | None = None
    lowest_wins: bool = False
    played: int = 0
    places: list[Place] = []


class _Finish(Struct, frozen=True):
    player: Entrant
    standing: Standing
    place: int


class _Result(Struct, frozen=True):
    """All that a league needs of one game."""

    id: int
    key: Key
    own_title: str | None
    lowest_wins: bool
    finishes: dict[_Identity, _Finish]


@dataclass
class _Scores:
    count: int = 0
    total: int = 0
    first_with: dict[int, int] = field(default_factory=dict)  # For each score, the first game that had it.


@dataclass
class _Career:
    name: str = ""  # As they last spelt it.
    played: int = 0
    wins: int = 0
    places: int = 0
    # By whether the lowest won. A bad score under one rule must not be the best under the other.
    scores: defaultdict[bool, _Scores] = field(default_factory=lambda: defaultdict(_Scores))
    outcomes: Counter[str] = field(default_factory=Counter)

    def add(self, result: _Result, finish: _Finish) -> None:
        standing = finish.standing
        self.name = finish.player.name
        self.played += 1
        self.wins += standing.won
        self.places += finish.place
        if standing.score is not None:
            scores = self.scores[result.lowest_wins]
            scores.count += 1
            scores.total += standing.score
            scores.first_with.setdefault(standing.score, result.id)
        if standing.outcome and not standing.won:
            self.outcomes[standing.outcome] += 1

    def merit(self, lowest_wins: bool) -> tuple[float, ...]:
        """Less is better."""
        scores = self.scores[lowest_wins]
        average = scores.total / (scores.count or 1)
        return -self.wins, self.places / self.played, not scores.count, average if lowest_wins else -average

    def place(self, bot: bool, lowest_wins: bool) -> Place:
        scores = self.scores[lowest_wins]
        best = (min if lowest_wins else max)(scores.first_with, default=None)
        return Place(
            rank=None,
            name=self.name,
            bot=bot,
            played=self.played,
            wins=self.wins,
            average_place=round(self.places / self.played, 2),
            best=best,
            best_game=None if best is None else scores.first_with[best],
            average=round(scores.total / scores.count, 1) if scores.count else None,
            outcomes=dict(self.outcomes),
        )


class _Tally:
    """One league's counts. Its latest game says how the title is spelt, and which way the scores run."""

    def __init__(self, first: _Result) -> None:
        self.latest, self.played = first, 0
        self.careers: dict[_Identity, _Career] = {}

    def add(self, result: _Result) -> None:
        self.latest = result
        self.played += 1
        for identity, finish in result.finishes.items():
            if identity not in self.careers:
                self.careers[identity] = _Career()
            self.careers[identity].add(result, finish)
        vars(self).pop("league", None)

    @cached_property
    def league(self) -> League:
        lowest = self.latest.lowest_wins
        merits = sorted((who[0], career.merit(lowest), who) for who, career in paced(self.careers.items()))
        ranked = any(career.wins for career in self.careers.values())
        ranks: dict[tuple[float, ...], int] = {}
        places = []
        for number, (bot, merit, who) in enumerate(paced(merits), 1):
            place = self.careers[who].place(bot, lowest)
            places.append(
                replace(place, rank=ranks.setdefault(merit, number)) if ranked and not bot else place
            )
        return League(self.latest.own_title, lowest, self.played, places)


class Leagues:
    """Any thread may ask."""

    def __init__(self, games: Mapping[str, AnyGame], store: Store) -> None:
        self._games, self._store = games, store
        self._lock = threading.Lock()
        self._stamps: dict[int, int] = {}
        self._results: dict[int, _Result] = {}
        self._tallies: dict[Key, _Tally] = {}

    def all(self) -> dict[Key, League]:
        """The latest played first."""
        with self._lock:
            self._catch_up()
            newest_first = sorted(self._tallies.items(), key=lambda item: -item[1].latest.id)
            return {key: tally.league for key, tally in newest_first}

    def personal_bests(self, game_id: int) -> list[int]:
        """The seats whose best score yet, of several, is from this game."""
        with self._lock:
            self._catch_up()
            if (result := self._results.get(game_id)) is None:
                return []
            tally = self._tallies[result.key]
            return [
                finish.player.seat
                for who, finish in result.finishes.items()
                if tally.careers[who].scores[result.lowest_wins].count > 1
                and tally.careers[who].place(who[0], result.lowest_wins).best_game == game_id
            ]

    def key(self, game: str, title: str | None) -> Key:
        """A title that only repeats its game's is the same as none."""
        folded = fold_name(title or "")
        repeats = folded and game in self._games and folded == fold_name(words(self._games[game].title))
        return game, "" if repeats else folded

    def _catch_up(self) -> None:
        stamps = self._store.finished()
        if stamps == self._stamps:
            return
        changed = sorted({game_id for game_id, _ in stamps.items() ^ self._stamps.items()})
        added = []
        for game_id, row in paced(self._rows([each for each in changed if each in stamps])):
            if row is None or row.result is None:
                # It has changed again, or is being mended, so the next visit must look at it.
                del stamps[game_id]
            elif (filed := listing(row)).counts:
                added.append(self._read(row, filed))
        added.reverse()
        # A game that was deleted, undone or finished out of order has its league counted again.
        stale = {self._results.pop(game_id).key for game_id in changed if game_id in self._results}
        latest = {key: tally.latest.id for key, tally in self._tallies.items()}
        stale |= {each.key for each in added if each.id < latest.get(each.key, 0)}
        self._results |= {each.id: each for each in added}
        for key in stale:
            del self._tallies[key]
        self._count(each for each in added if each.key not in stale)
        if stale:
            self._count(each for _, each in sorted(self._results.items()) if each.key in stale)
        self._stamps = stamps

    def _rows(self, wanted: list[int]) -> Iterator[tuple[int, StoredGame | None]]:
        """Takes ascending ids, and reads them from the newest back, many at a time."""
        while wanted:
            page = {row.id: row for row in self._store.games(wanted[-1] + 1, min(len(wanted), _ROWS_AT_ONCE))}
            oldest = min(page, default=0)
            while wanted and wanted[-1] >= oldest:
                yield wanted[-1], page.get(wanted.pop())

    def _count(self, oldest_first: Iterable[_Result]) -> None:
        for result in paced(oldest_first):
            if result.key not in self._tallies:
                self._tallies[result.key] = _Tally(result)
            self._tallies[result.key].add(result)

    def _read(self, row: StoredGame, filed: Listing) -> _Result:
        seated = {player.seat: player for player in entrants(row)}
        last = self._games[row.game].last_outcome if row.game in self._games else None

        def merit(standing: Standing) -> tuple[bool, bool, int]:
            score, is_last = standing.score or 0, last is not None and standing.outcome == last
            return not standing.won, is_last, score if filed.lowest_wins else -score

        standings = sorted(msgspec.json.decode(row.result or "[]", type=list[Standing]), key=merit)
        places: dict[tuple[bool, bool, int], int] = {}
        finishes: dict[_Identity, _Finish] = {}
        for number, standing in enumerate(standings, 1):
            player, place = seated[standing.seat], places.setdefault(merit(standing), number)
            # A name that had two seats played one game, with the better of its results.
            finishes.setdefault((player.bot, _folded(player.name)), _Finish(player, standing, place))
        key = self.key(row.game, filed.title)
        return _Result(row.id, key, filed.title if key[1] else None, filed.lowest_wins, finishes)


def write_csv(league: League) -> bytes:
    outcomes = sorted({outcome for place in league.places for outcome in place.outcomes})

    def row(each: Place) -> list[object]:
        who = [each.rank, guard(each.name), "yes" if each.bot else "no"]
        counts = [each.outcomes.get(outcome, 0) for outcome in outcomes]
        return [*who, each.played, each.wins, each.best, each.average, *counts, each.average_place]

    header = ["rank", "name", "bot", "played", "wins", "best", "average", *outcomes, "average_place"]
    return csv_file(header, map(row, paced(league.places)))
