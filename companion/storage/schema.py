"""The tables. A change to them, or to the JSON that they hold, is a new format."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

FORMAT = 1
PAGE_BYTES = 4096

Row = tuple[Any, ...]
Statement = tuple[str, Sequence[Any]]
RowCheck = Callable[[str, Row], object]  # Given a table's name and a row. Raises ValueError if it is no use.

LOG = "CREATE TABLE IF NOT EXISTS log (game_id INTEGER, number INTEGER, entry TEXT, UNIQUE (game_id, number))"
_SCHEMA = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE seats (seat INTEGER PRIMARY KEY, sitter TEXT NOT NULL);
CREATE TABLE decks (name TEXT PRIMARY KEY, game TEXT NOT NULL, cards TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Orders the games, since the clock may leap.
    game TEXT NOT NULL,
    started TEXT NOT NULL,
    players TEXT NOT NULL,
    deck_name TEXT,
    result TEXT,  -- Null until the game is over.
    exported INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE openings (game_id INTEGER PRIMARY KEY, header TEXT NOT NULL, piles TEXT NOT NULL);
CREATE TABLE journal (
    game_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
{LOG};
PRAGMA user_version = {FORMAT};
"""

# For each table, the columns that hold JSON, by position.
JSON_COLUMNS = {
    "settings": {1: "value"},
    "seats": {1: "sitter"},
    "decks": {2: "cards"},
    "games": {3: "players", 5: "result"},
    "openings": {1: "header", 2: "piles"},
    "journal": {2: "entry"},
}


def create(draft: Path | str) -> sqlite3.Connection:
    """Nothing is synced, so this is for a file that is not yet in its place."""
    connection = sqlite3.connect(draft, check_same_thread=False)
    try:
        connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection
