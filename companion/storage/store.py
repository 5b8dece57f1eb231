"""What is stored. Values are JSON, and it is the table that knows what they mean."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from companion.errors import NotFound
from companion.storage.database import Database, Statement


class StoredGame(Struct, frozen=True):
    id: int
    game: str
    started: str
    players: str
    deck_name: str | None
    result: str | None
    exported: bool


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def set_setting(key: str, value: object) -> Statement:
    return "INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, _json(value))


def set_seat(seat: int, sitter: object | None) -> Statement:
    if sitter is None:
        return "DELETE FROM seats WHERE seat = ?", (seat,)
    return "INSERT OR REPLACE INTO seats VALUES (?, ?)", (seat, _json(sitter))


def set_deck(name: str, game: str, deck: object) -> Statement:
    return "INSERT OR REPLACE INTO decks VALUES (?, ?, ?)", (name, game, _json(deck))


def delete_deck(name: str) -> Statement:
    return "DELETE FROM decks WHERE name = ?", (name,)


def add_game(
    game_id: int, game: str, players: object, deck_name: str | None, header: object, piles: object
) -> list[Statement]:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    row = (game_id, game, started, _json(players), deck_name)
    return [
        ("INSERT OR IGNORE INTO games (id, game, started, players, deck_name) VALUES (?, ?, ?, ?, ?)", row),
        ("INSERT OR REPLACE INTO openings VALUES (?, ?, ?)", (game_id, _json(header), _json(piles))),
    ]


def set_players(game_id: int, players: object, header: object) -> list[Statement]:
    return [
        ("UPDATE games SET players = ? WHERE id = ?", (_json(players), game_id)),
        ("UPDATE openings SET header = ? WHERE game_id = ?", (_json(header), game_id)),
    ]


def append(game_id: int, number: int, entry: object) -> Statement:
    return "INSERT OR REPLACE INTO journal VALUES (?, ?, ?)", (game_id, number, _json(entry))


def add_to_log(game_id: int, number: int, entry: object) -> Statement:
    return "INSERT OR REPLACE INTO log VALUES (?, ?, ?)", (game_id, number, _json(entry))


def drop_from_log(game_id: int, number: int) -> Statement:
    return "DELETE FROM log WHERE game_id = ? AND number = ?", (game_id, number)


def set_result(game_id: int, result: object | None) -> Statement:
    return "UPDATE games SET result = ? WHERE id = ?", (None if result is None else _json(result), game_id)


def mark_exported(game_id: int) -> Statement:
    return "UPDATE games SET exported = 1 WHERE id = ?", (game_id,)


def delete_game(game_id: int) -> list[Statement]:
    return [
        ("DELETE FROM journal WHERE game_id = ?", (game_id,)),
        ("DELETE FROM log WHERE game_id = ?", (game_id,)),
        ("DELETE FROM openings WHERE game_id = ?", (game_id,)),
        ("DELETE FROM games WHERE id = ?", (game_id,)),
    ]


class Store(Database):
    """Reads are methods. Changes are the statements above, so that several can be written as one."""

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.read("SELECT value FROM settings WHERE key = ?", key)
        return msgspec.json.decode(rows[0][0]) if rows else default

    def seats(self) -> Mapping[int, str]:
        return dict(self.read("SELECT seat, sitter FROM seats"))

    def deck_names(self) -> list[str]:
        return [name for (name,) in self.read("SELECT name FROM decks ORDER BY name")]

    def deck(self, name: str) -> tuple[str, str] | None:
        return next(iter(self.read("SELECT game, cards FROM decks WHERE name = ?", name)), None)

    def next_game_id(self) -> int:
        rows = self.read("SELECT seq FROM sqlite_sequence WHERE name = 'games'")
        return int(rows[0][0]) + 1 if rows else 1

    def games(self, before: int = 2**63 - 1, limit: int = -1) -> list[StoredGame]:
        """Newest first."""
        rows = self.read("SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit)
        return [StoredGame(*row) for row in rows]

    def game(self, game_id: int) -> StoredGame | None:
        return next(
            (StoredGame(*row) for row in self.read("SELECT * FROM games WHERE id = ?", game_id)), None
        )

    def opening(self, game_id: int) -> tuple[str, str]:
        """Its header as it was at the start, and its shuffled piles."""
        for header, piles in self.read("SELECT header, piles FROM openings WHERE game_id = ?", game_id):
            return header, piles
        raise NotFound("That game's moves were lost when the data was damaged. Restore a backup to see them.")

    def journal(self, game_id: int) -> list[tuple[int, str]]:
        return self.read("SELECT number, entry FROM journal WHERE game_id = ? ORDER BY number", game_id)

    def unfinished_logs(self) -> list[tuple[int, int]]:
        """Each game that has no result, and the number of the last entry in its log."""
        last = "SELECT coalesce(max(number), 0) FROM log WHERE game_id = games.id"
        return self.read(f"SELECT id, ({last}) FROM games WHERE result IS NULL")

    def log(self, game_id: int) -> list[tuple[int, str]]:
        """What the table was told during that game, oldest first."""
        return self.read("SELECT number, entry FROM log WHERE game_id = ? ORDER BY number", game_id)
