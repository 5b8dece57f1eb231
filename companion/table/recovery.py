"""The table's part in recovering from damage: which rows make sense, and what it can write back."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import msgspec

from companion.errors import CompanionError
from companion.games.protocol import AnyGame
from companion.panel import SEATS
from companion.storage.guarded import GuardedStore
from companion.storage.schema import Row, Statement
from companion.storage.store import set_setting
from companion.table.loop import Loop
from companion.table.seats.seating import Sitter
from companion.table.table import Table

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**32)]
_SETTINGS: dict[str, Any] = {
    "starts": _Count,
    "live_game": _Count | None,
    "table_code": str,
    "last_game": str,
    "settings": dict,
}

_AT_START = (
    "The saved data was damaged. All that could be read is back, but the latest moves or some past games "
    "may be missing. The damaged file is kept in {folder}."
)
_IN_PLAY = (
    "The saved data was damaged, and has been mended. This game is as the screens show it, but some "
    "past games may be missing. The damaged file is kept in {folder}."
)


def check_row(games: Mapping[str, AnyGame], table: str, row: Row) -> None:
    """Raises for a row that would stop the table from starting, or from showing its lobby."""
    if table == "settings":
        msgspec.json.decode(row[1], type=_SETTINGS.get(str(row[0]).partition(":")[0], Any))
    elif table == "seats":
        msgspec.json.decode(row[1], type=Sitter)
        if row[0] not in SEATS:
            raise ValueError("There is no such seat.")
    elif table == "decks":
        deck_format = games[row[1]].deck_format if row[1] in games else None
        if deck_format is None:
            raise ValueError("No game has such a deck.")
        msgspec.json.decode(row[2], type=deck_format.deck_type)


def guard(store: GuardedStore, loop: Loop) -> None:
    """Call it before the loop starts."""
    table = loop.table
    if store.kept_aside:
        _seat_players_again(table)
        resumed = table.notices.notice.text if table.notices.notice else ""
        table.notices.post(
            "instruction", f"{_AT_START.format(folder=store.kept_aside.name)} {resumed}".strip()
        )
    store.guard(partial(_write_back, store, loop))
    loop.store_needs_attention = lambda: store.needs_attention
    if store.needs_attention:
        loop.submit(lambda *_: store.write())


def _seat_players_again(table: Table) -> None:
    """If the seats were lost and the game was not, nobody could make a move."""
    lifecycle, match = table.lifecycle, table.lifecycle.match
    if match and lifecycle.playing and not lifecycle.players_are_seated:
        with suppress(CompanionError):
            lifecycle.put_away()
            lifecycle.resume(match.id)


def _write_back(store: GuardedStore, loop: Loop) -> list[Statement]:
    table, match = loop.table, loop.table.lifecycle.match
    assert store.kept_aside
    sentence = _IN_PLAY.format(folder=store.kept_aside.name)
    # Queued, as the move that met the damage will clear the noticeboard.
    loop.submit(lambda *_: table.notices.post("instruction", sentence))
    return [
        *table.seating.statements({seat: table.seating.sitters.get(seat) for seat in SEATS}),
        *(match.statements() if match else ()),
        set_setting("live_game", match.id if match else None),
        set_setting("table_code", table.code),
    ]
