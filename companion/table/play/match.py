"""One stored game, open for play."""

import random
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import msgspec

from companion.errors import NotFound
from companion.games.protocol import AnyGame, Choice, Header, Move, Progress
from companion.records import journal, lines
from companion.records.journal import Entry, Reading, Request
from companion.records.timeline import Timeline, advance, begin
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store

Piles = Mapping[str, Sequence[str]]


def shuffle(game: AnyGame, header: Header, rng: random.Random) -> Piles:
    return {name: rng.sample(cards, len(cards)) for name, cards in game.piles(header).items()}


def with_deals(timeline: Timeline, actions: Iterable[Move], piles: Piles) -> tuple[Timeline, list[Move]]:
    """The timeline after these actions and every deal that they make due, and all that was done."""
    done = list(actions)
    timeline = reduce(advance, done, timeline)
    while deal := timeline.game.deal(timeline.state, piles):
        timeline = advance(timeline, deal)
        done.append(deal)
    return timeline, done


class Match:
    def __init__(self, game_id: int, reading: Reading, piles: Piles, deck_name: str | None) -> None:
        self.id = game_id
        self.game = reading.timeline.game
        self.timeline = reading.timeline
        self.piles = piles
        self.deck_name = deck_name
        self.requests = reading.requests
        self.choice = Choice()
        self.questions = 0  # How many the table has been asked.
        self.exported = False
        self._judged = self.timeline, self.game.progress(self.timeline.state)
        self._last_good, self.entries = reading.last_good, reading.last
        # All that was written, in case the file is damaged while the game is open.
        self.opening = reading.timeline.header
        self._journal: list[Statement] = []

    @classmethod
    def load(cls, store: Store, games: Mapping[str, AnyGame], game_id: int) -> "Match":
        row = store.game(game_id)
        if row is None:
            raise NotFound("There is no such game. Look in the list of past games.")
        header, piles = store.opening(game_id)
        opening = begin(*lines.read_header(games, lines.decode(header, "The stored game")))
        rows = store.journal(game_id)
        shuffled = lines.convert(lines.decode(piles, "The stored game"), dict[str, list[str]], "The deal")
        match = cls(game_id, journal.read(opening, rows), shuffled, row.deck_name)
        match.exported = bool(row.exported)
        match.opening = opening.header
        match._journal = [stored.append(game_id, number, msgspec.Raw(entry)) for number, entry in rows]
        return match

    @property
    def state(self) -> object:
        return self.timeline.state

    @property
    def progress(self) -> Progress:
        # Asked a dozen times for each move.
        if self._judged[0] is not self.timeline:
            self._judged = self.timeline, self.game.progress(self.timeline.state)
        return self._judged[1]

    @property
    def prompt(self) -> str:
        # An answer must be stale once its question has been dropped, or lost in a restart.
        question = f".{self.questions}" if self.choice.question else ""
        return f"{self.id}.{self.timeline.rewinds}.{self.progress.step}{question}"

    @property
    def cut_short(self) -> bool:
        """Whether the journal ends in entries that could not be read back."""
        return self._last_good != self.entries

    def commit(
        self,
        store: Store,
        timeline: Timeline,
        actions: Sequence[Move],
        request: Request | None,
        also: Sequence[Statement] = (),
    ) -> None:
        """Move on to `timeline`, but only once the actions that lead to it are on the disk."""
        entry = Entry(tuple(actions), request, self._last_good if self.cut_short else None)
        appended = stored.append(self.id, self.entries + 1, entry)
        statements = [*also, appended]
        over = self.game.progress(timeline.state).over
        if over or self.progress.over or self.cut_short:
            statements.append(stored.set_result(self.id, self.game.result(timeline.state) if over else None))
        store.write(*statements)
        self._journal.append(appended)
        self.timeline = timeline
        self._last_good = self.entries = self.entries + 1
        if request:
            self.requests.add(request)

    def statements(self) -> list[Statement]:
        """What would store the whole game again."""
        players, over = self.opening.players, self.progress.over
        return [
            *stored.add_game(self.id, self.game.name, players, self.deck_name, self.opening, self.piles),
            *self._journal,
            stored.set_result(self.id, self.game.result(self.state) if over else None),
            *([stored.mark_exported(self.id)] if self.exported else []),
        ]
