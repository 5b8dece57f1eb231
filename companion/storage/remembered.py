"""What would store the settings, the seats and the live game again, should both files be lost."""

import sqlite3
from collections.abc import Sequence

from companion.storage import schema
from companion.storage.schema import Change

_LEAST = 5000


class Remembered:
    def __init__(self) -> None:
        self.changes: list[Change] = []
        self._most = 0

    def add(self, written: Sequence[Change], connection: sqlite3.Connection) -> None:
        self.changes += (each for each in written if each.table not in ("decks", "cards"))
        other_game = any(each.values.get("key") == "live_game" for each in written)
        if other_game or len(self.changes) >= self._most:
            live = schema.read_setting(connection, "live_game")
            wanted = {"settings": "", "seats": "", "games": f"WHERE id = {live or 0}"}
            wanted |= dict.fromkeys(("openings", "journal", "log"), f"WHERE game_id = {live or 0}")
            self.changes = [
                Change("put", table, row)
                for table, where in wanted.items()
                for row in schema.rows(connection, table, where)
            ]
            self._most = max(_LEAST, 2 * len(self.changes))
