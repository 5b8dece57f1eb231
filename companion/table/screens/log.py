"""The table log: all that the table was told during a game, stored with it. It holds no secret."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from companion.language.catalogue import words
from companion.language.message import Text
from companion.storage import store as stored
from companion.storage.database import Statement
from companion.storage.store import Store

Rows = Iterable[tuple[int, str]]

MOST_ROUTINE = 1000  # Older entries make way, but never a warning or a handover.


class Handover(Struct, frozen=True):
    """A seat changed hands. The counts are never served, as they could tell that a pick was changed."""

    seat: int
    person: str | None  # Who had played it until then, unless a bot or nobody had.
    own_moves: int
    all_moves: int
    bot: bool = False  # Whether a bot had.


class Entry(Struct, frozen=True, omit_defaults=True):
    message: str  # In English.
    said: Sequence[Any]  # The same, as a message for each sentence.
    time: str
    by: str | None = None  # Whose phone did it.
    warning: bool = False  # It could be a cheat, so the recap tells of it.
    handover: Handover | None = None

    @property
    def routine(self) -> bool:
        return not (self.warning or self.handover)


def entry(
    sentences: Sequence[Text], by: str | None = None, warning: bool = False, handover: Handover | None = None
) -> Entry:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Entry(" ".join(map(words, sentences)), sentences, now, by, warning, handover)


def served(entries: Iterable[Entry]) -> list[Entry]:
    return [msgspec.structs.replace(each, handover=None) for each in entries]


def warnings(rows: Rows) -> list[Entry]:
    return served(each for _, each in _read(rows) if each.warning)


def _read(rows: Rows) -> Iterator[tuple[int, Entry]]:
    for number, text in rows:
        with suppress(msgspec.DecodeError):
            yield number, msgspec.json.decode(text, type=Entry)


class Log:
    """The live game's log. In the lobby there is none, and nothing is kept."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._game_id: int | None = None
        self._unsaved: list[Statement] = []
        self._entries: dict[int, Entry] = {}
        self._routine: deque[int] = deque()
        self.length = 0  # The last entry's number.
        self.warnings = 0

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def open(self, game_id: int | None) -> None:
        self.save()
        rows = self._store.log(game_id) if game_id else []
        self._game_id, self._entries = game_id, dict(_read(rows))
        self._routine = deque(number for number, each in self._entries.items() if each.routine)
        self.length = rows[-1][0] if rows else 0
        self.warnings = sum(each.warning for each in self._entries.values())

    def add(self, added: Entry) -> None:
        if not self._game_id:
            return
        self.length += 1
        self.warnings += added.warning
        self._entries[self.length] = added
        self._unsaved.append(stored.add_to_log(self._game_id, self.length, added))
        if added.routine:
            self._routine.append(self.length)
        if len(self._routine) > MOST_ROUTINE:
            oldest = self._routine.popleft()
            del self._entries[oldest]
            self._unsaved.append(stored.drop_from_log(self._game_id, oldest))

    def save(self) -> None:
        """One write for all that a step said, before any of it is shown."""
        if self._unsaved:
            self._store.write(*self._unsaved)
            self._unsaved = []
