"""Reads the rows of a format 1 database as today's. Each game converts its own header, moves and decks."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from companion.games.format1 import UNREADABLE, Fields, Format1
from companion.games.protocol import RECORD_FORMAT, AnyGame, Seat
from companion.storage import schema
from companion.storage.schema import Row, to_json

# Which of its tables each of today's comes from.
SOURCES = {name: name for name in schema.TABLES if name != "log"} | {"cards": "decks"}

_Count = Annotated[int, Meta(ge=0, le=2**32)]
_SETTINGS: dict[str, Any] = {
    "starts": _Count,
    "live_game": _Count | None,
    "table_code": str,
    "last_game": str,
    "settings": dict,
}


class _Sitter(Struct, omit_defaults=True):
    name: str
    since: int
    key: str | None = None
    bot: bool = False
    game_id: int | None = None


class Converter:
    """Format 1 has no checksums, so a row is taken for sound if it makes sense."""

    def __init__(self, files: Sequence[sqlite3.Connection], games: Mapping[str, AnyGame]) -> None:
        self._files, self._registered = files, games
        self._header: tuple[int, Fields] = 0, {}

    def row(self, table: str, old: Row) -> Row | None:
        try:
            row: Row = getattr(self, f"_{table}")(old)
        except (*UNREADABLE, msgspec.DecodeError):
            return None
        return row

    def _steps(self, game: str) -> Format1:
        return self._registered[game].format1 if game in self._registered else Format1()

    def _settings(self, old: Row) -> Row:
        kind, _, game = old["key"].partition(":")
        value = msgspec.json.decode(old["value"], type=_SETTINGS[kind])
        if game:
            # These two were stored as a script sent them, unchecked, and never used.
            chosen = {key: each for key, each in value.items() if key not in ("players", "format")}
            value = self._steps(game).settings(chosen)
        return schema.setting(old["key"], value).values

    def _seats(self, old: Row) -> Row:
        sitter = msgspec.json.decode(old["sitter"], type=_Sitter)
        # A seat that was a bot's from the start could be told only by its name.
        vacant = sitter.bot and not sitter.key and sitter.name.endswith(" bot")
        fields = msgspec.to_builtins(sitter) | ({"vacant": True} if vacant else {})
        return {"seat": msgspec.convert(old["seat"], Seat), "sitter": to_json(fields)}

    def _decks(self, old: Row) -> Row:
        deck_format = self._registered[old["game"]].deck_format if old["game"] in self._registered else None
        summary: object = ""
        if deck_format:
            summary = deck_format.summary(
                msgspec.json.decode(self._cards(old)["cards"], type=deck_format.deck_type)
            )
        return {"name": str(old["name"]), "game": str(old["game"]), "summary": to_json(summary)}

    def _cards(self, old: Row) -> Row:
        deck = self._steps(old["game"]).deck(msgspec.json.decode(old["cards"]))
        return {"name": str(old["name"]), "cards": to_json(deck)}

    def _games(self, old: Row) -> Row:
        for listed in (old["players"], old["result"] or "[]"):
            msgspec.json.decode(listed, type=list[Fields])
        kept = {name: old[name] for name in ("id", "deck_name", "players", "result", "exported")}
        return kept | {"game": str(old["game"]), "started": str(old["started"]), "listing": "{}"}

    def _openings(self, old: Row) -> Row:
        header = msgspec.json.decode(old["header"])
        header = self._steps(header["game"]).header(header) | {"format": RECORD_FORMAT}
        return {"game_id": old["game_id"], "header": to_json(header), "piles": str(old["piles"])}

    def _journal(self, old: Row) -> Row:
        header, entry = self._header_of(old["game_id"]), msgspec.json.decode(old["entry"])
        entry["actions"] = [self._steps(header["game"]).move(each, header) for each in entry["actions"]]
        return {"game_id": int(old["game_id"]), "number": int(old["number"]), "entry": to_json(entry)}

    def _header_of(self, game_id: int) -> Fields:
        for file in self._files:
            if self._header[0] != game_id:
                with suppress(sqlite3.Error, msgspec.DecodeError):
                    for row in schema.unchecked(file, "openings", "WHERE game_id = ?", game_id):
                        self._header = game_id, msgspec.json.decode(row["header"])
        return self._header[1] if self._header[0] == game_id else {}
