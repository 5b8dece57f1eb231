"""One stored game, open for play."""

import random
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from companion.errors import Refusal
from companion.games.protocol import AnyGame, Choice, Header, Move, Progress
from companion.history import past
from companion.language.message import say
from companion.records import journal, lines
from companion.records.journal import Entry, Reading, Request
from companion.records.timeline import Timeline, advance
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store

MOST_ENTRIES = 50_000  # So that no game is too long to resume, or for its record.
MOST_REQUESTS = 1000  # The latest ids that a retry can match.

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
        self.requests = dict.fromkeys(list(reading.requests)[-MOST_REQUESTS:])
        self.choice = Choice()
        self.questions = 0  # How many the table has been asked.
        self.scanning: int | None = None  # The seat that has asked for the reader.
        self.exported = False
        self._judged = self.timeline, self.game.progress(self.timeline.state)
        self._last_good, self.entries = reading.last_good, reading.last
        self.opening = reading.timeline.header

    @classmethod
    def load(cls, store: Store, games: Mapping[str, AnyGame], game_id: int) -> "Match":
        row = past.find(store, game_id)
        header, piles = store.opening(game_id)
        opening = past.opening(games, header)
        shuffled = lines.convert(lines.decode(piles, "stored-game"), dict[str, list[str]], "stored-game")
        match = cls(game_id, journal.read(opening, store.journal(game_id)), shuffled, row.deck_name)
        match.exported = bool(row.exported)
        match.opening = opening.header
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
        if self.entries >= MOST_ENTRIES:
            raise Refusal("too-long", say("journal.full", most=MOST_ENTRIES))
        entry = Entry(tuple(actions), request, self._last_good if self.cut_short else None)
        statements = [*also, stored.append(self.id, self.entries + 1, entry)]
        over = self.game.progress(timeline.state).over
        if over or self.progress.over or self.cut_short:
            statements.append(stored.set_result(self.id, self.game.result(timeline.state) if over else None))
        store.write(*statements)
        self.timeline = timeline
        self._last_good = self.entries = self.entries + 1
        if request:
            self.requests[request] = None
            if len(self.requests) > MOST_REQUESTS:
                del self.requests[next(iter(self.requests))]
