"""What is stored. Values are JSON, and it is the table that knows what they mean."""

import sqlite3
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from companion.errors import NotFound
from companion.language.message import say
from companion.storage import schema
from companion.storage.database import Database, Statement
from companion.storage.schema import Change, Row, to_json


class StoredGame(Struct, frozen=True):
    id: int
    game: str
    started: str
    players: str
    deck_name: str | None
    result: str | None
    exported: bool
    listing: str = "{}"


class StoredDeck(Struct, frozen=True):
    name: str
    game: str
    summary: str


def _put(table: str, **row: object) -> Statement:
    return (Change("put", table, row),)


def _patch(table: str, **columns: object) -> Statement:
    return (Change("patch", table, columns),)


def _drop(table: str, **key: object) -> Statement:
    return (Change("drop", table, key),)


def set_setting(key: str, value: object) -> Statement:
    return (schema.setting(key, value),)


def set_seat(seat: int, sitter: object | None) -> Statement:
    return _drop("seats", seat=seat) if sitter is None else _put("seats", seat=seat, sitter=to_json(sitter))


def set_deck(name: str, game: str, deck: object, summary: object) -> Statement:
    listed = _put("decks", name=name, game=game, summary=to_json(summary))
    return listed + _put("cards", name=name, cards=to_json(deck))


def delete_deck(name: str) -> Statement:
    return _drop("decks", name=name) + _drop("cards", name=name)


def add_game(
    game_id: int,
    game: str,
    players: object,
    deck_name: str | None,
    header: object,
    piles: object,
    listing: object = None,
) -> list[Statement]:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    listed = {"players": to_json(players), "deck_name": deck_name, "listing": to_json(listing or {})}
    return [
        _put("games", id=game_id, game=game, started=started, **listed)
        + set_setting("last_game_id", game_id),
        _put("openings", game_id=game_id, header=to_json(header), piles=to_json(piles)),
    ]


def set_players(game_id: int, players: object, header: object) -> list[Statement]:
    return [
        _patch("games", id=game_id, players=to_json(players)),
        _patch("openings", game_id=game_id, header=to_json(header)),
    ]


def append(game_id: int, number: int, entry: object) -> Statement:
    return _put("journal", game_id=game_id, number=number, entry=to_json(entry))


def add_to_log(game_id: int, number: int, entry: object) -> Statement:
    return _put("log", game_id=game_id, number=number, entry=to_json(entry))


def drop_from_log(game_id: int, number: int) -> Statement:
    return _drop("log", game_id=game_id, number=number)


def set_result(game_id: int, result: object | None) -> Statement:
    return _patch("games", id=game_id, result=None if result is None else to_json(result))


def mark_exported(game_id: int) -> Statement:
    return _patch("games", id=game_id, exported=1)


def delete_game(game_id: int) -> list[Statement]:
    return [schema.game_deletion(game_id)]


def _stored_game(row: Row) -> StoredGame:
    return msgspec.convert(row | {"exported": bool(row["exported"])}, StoredGame)


class Store(Database):
    """Reads are methods. Changes are the statements above, so that several can be written as one."""

    def setting(self, key: str, default: Any = None) -> Any:
        return self.read(lambda connection: schema.read_setting(connection, key, default))

    def seats(self) -> Mapping[int, str]:
        return {row["seat"]: row["sitter"] for row in self.rows("seats")}

    def decks(self) -> list[StoredDeck]:
        return msgspec.convert(self.rows("decks", "ORDER BY name"), list[StoredDeck])

    def deck(self, name: str) -> tuple[str, str] | None:
        """Its game and its cards."""
        listed, cards = (self.rows(table, "WHERE name = ?", name) for table in ("decks", "cards"))
        return (listed[0]["game"], cards[0]["cards"]) if listed and cards else None

    def next_game_id(self) -> int:
        return int(self.setting("last_game_id", 0)) + 1

    def games(self, before: int = 2**63 - 1, limit: int = -1) -> list[StoredGame]:
        """Newest first."""
        rows = self.rows("games", "WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit)
        return [_stored_game(row) for row in rows]

    def game(self, game_id: int) -> StoredGame | None:
        return next(map(_stored_game, self.rows("games", "WHERE id = ?", game_id)), None)

    def finished(self) -> dict[int, int]:
        """The games that are over, each with a number that changes when its row does."""
        # Many games to a row, as after each row this thread must wait its turn for the interpreter.
        query = """
            SELECT '{' || group_concat(printf('"%d":%d', id, checksum)) || '}'
            FROM (SELECT id, checksum FROM games WHERE id > ? AND result NOT NULL ORDER BY id LIMIT 500)
        """
        found: dict[int, int] = {}
        last = 0

        def next_page(connection: sqlite3.Connection) -> Any:
            return connection.execute(query, (last,)).fetchone()[0]

        while page := self.read(next_page):
            more = msgspec.json.decode(page, type=dict[int, int])
            found |= more
            last = max(more)
        return found

    def opening(self, game_id: int) -> tuple[str, str]:
        """Its header as it was at the start, and its shuffled piles."""
        for row in self.rows("openings", "WHERE game_id = ?", game_id):
            return row["header"], row["piles"]
        raise NotFound(say("storage.moves-lost"))

    def journal(self, game_id: int) -> list[tuple[int, str]]:
        return self._entries("journal", game_id)

    def unfinished_logs(self, after: int) -> list[tuple[int, int]]:
        """The next few games that have no result, each with the number of the last entry in its log."""
        last = "SELECT coalesce(max(number), 0) FROM log WHERE game_id = games.id"
        query = f"SELECT id, ({last}) FROM games WHERE result IS NULL AND id > ? ORDER BY id LIMIT 20"
        return self.read(lambda connection: connection.execute(query, (after,)).fetchall())

    def log(self, game_id: int) -> list[tuple[int, str]]:
        """What the table was told during that game, oldest first."""
        return self._entries("log", game_id)

    def _entries(self, table: str, game_id: int) -> list[tuple[int, str]]:
        rows = self.rows(table, "WHERE game_id = ? ORDER BY number", game_id)
        return [(row["number"], row["entry"]) for row in rows]
