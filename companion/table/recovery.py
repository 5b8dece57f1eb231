"""The table's part after the store has mended damage: it tells the players, and gives lost seats back."""

from contextlib import suppress

from companion.errors import CompanionError
from companion.language.message import say
from companion.table.table import Table


def after_start(table: Table) -> None:
    if not table.store.kept_aside:
        return
    lifecycle, match = table.lifecycle, table.lifecycle.match
    # If the seats were lost and the game was not, nobody could make a move.
    if match and lifecycle.playing and not lifecycle.players_are_seated:
        with suppress(CompanionError):
            lifecycle.put_away()
            lifecycle.resume(match.id)
    resumed = table.notices.instruction.said if table.notices.instruction else ()
    mended = say("storage.mended-at-start", folder=table.store.kept_aside.name)
    table.notices.post("instruction", [mended, *resumed])


def in_play(table: Table) -> None:
    assert table.store.kept_aside
    table.notices.post("instruction", say("storage.mended-in-play", folder=table.store.kept_aside.name))
