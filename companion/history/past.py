"""Reading past games. It needs no live table, and any thread may do it."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from companion.errors import CompanionError, NotFound, Refusal
from companion.games.protocol import AnyGame, Choice, Header, Listing, Settings
from companion.language.message import say
from companion.records import journal, lines
from companion.records.timeline import Timeline, begin
from companion.storage.store import Store, StoredGame

T = TypeVar("T")

_TURN_SECONDS = 0.0002


class Occupant(Struct, frozen=True, omit_defaults=True):
    """Who is in a seat, phones apart."""

    name: str
    bot: bool = False
    vacant: bool = False  # No person belongs here.

    @property
    def player(self) -> str | None:
        """The person who makes the seat's moves, if one does."""
        return None if self.bot or self.vacant else self.name


class Entrant(Struct, frozen=True, omit_defaults=True):
    """Who a seat counts for, in the history and the league."""

    seat: int
    name: str
    bot: bool = False
    occupant: Occupant | None = None  # Only where someone else was last in the seat.

    @property
    def last(self) -> Occupant:
        return self.occupant or Occupant(self.name, self.bot, vacant=self.bot)

    def with_last(self, last: Occupant) -> "Entrant":
        alone = Entrant(self.seat, self.name, self.bot)
        return alone if alone.last == last else Entrant(self.seat, self.name, self.bot, last)


class UnreadGame(Struct, frozen=True):
    """A stored game, not yet read."""

    row: StoredGame
    header: str = ""  # Empty if it was lost when the data was damaged.
    piles: str = ""
    entries: list[tuple[int, str]] = []


def paced(items: Iterable[T]) -> Iterator[T]:
    """Keeps letting go of the interpreter, which a busy thread would hold for 5 ms at a time."""
    turn_ends = time.perf_counter() + _TURN_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > turn_ends:
            time.sleep(_TURN_SECONDS / 2)
            turn_ends = time.perf_counter() + _TURN_SECONDS


def entrants(row: StoredGame) -> list[Entrant]:
    return msgspec.json.decode(row.players, type=list[Entrant])


def listing(row: StoredGame) -> Listing:
    return msgspec.json.decode(row.listing, type=Listing)


def find(store: Store, game_id: int) -> StoredGame:
    if row := store.game(game_id):
        return row
    raise NotFound(say("journal.no-such-game"))


def settings(store: Store, row: StoredGame) -> Settings:
    """What would start the same game again, and the seats that it was meant for."""
    header = lines.decode(store.opening(row.id)[0], "stored-game")
    chosen = {key: value for key, value in header.items() if key not in Header.__struct_fields__}
    chosen["players"] = sorted(each["seat"] for each in header["players"])
    return chosen | ({"deck": row.deck_name} if row.deck_name else {})


def opening(games: Mapping[str, AnyGame], header: str) -> Timeline:
    """A stored game before its first move."""
    return begin(*lines.read_header(games, lines.decode(header, "stored-game")))


def unread(store: Store, game_id: int) -> UnreadGame:
    row = find(store, game_id)
    try:
        return UnreadGame(row, *store.opening(game_id), store.journal(game_id))
    except NotFound:
        return UnreadGame(row)


def finished(games: Mapping[str, AnyGame], stored: UnreadGame) -> Timeline:
    """Refuses a game that is not over, as its moves hold secrets."""
    if stored.row.result is None:
        raise Refusal("not-over", say("records.not-over"))
    with suppress(CompanionError):
        timeline = journal.read(opening(games, stored.header), paced(stored.entries)).timeline
        if timeline.game.progress(timeline.state).over:
            return timeline
    raise Refusal("unreadable", say("journal.unreadable"))


def story(games: Mapping[str, AnyGame], stored: UnreadGame) -> object:
    """The game's own recap, if it has one and its moves can still be read."""
    try:
        timeline = finished(games, stored)
    except CompanionError:
        return None
    return timeline.game.recap(timeline.state)


def frames(games: Mapping[str, AnyGame], stored: UnreadGame) -> list[msgspec.Raw]:
    """Each public view that the game went through, as JSON.

    A move that changed nothing in public leaves no frame, so not even their number tells a secret.
    """
    timeline = finished(games, stored)
    game, piles = timeline.game, lines.decode(stored.piles, "stored-game")
    shown: list[msgspec.Raw] = []
    for state in paced(_exported_states(timeline)):
        # No screen was drawn between a move and the cards that it had dealt.
        if game.deal(state, piles) is None:
            frame = msgspec.Raw(msgspec.json.encode(game.public(state, Choice())))
            if shown[-1:] != [frame]:
                shown.append(frame)
    return shown


def _exported_states(timeline: Timeline) -> Iterator[Any]:
    game = timeline.game
    header, moves = game.export(timeline.header, timeline.moves)
    state = game.begin(header)
    yield state
    for move in moves:
        state = game.apply(state, move)
        yield state
