"""Erases deleted games from the folders that were set aside, and leaves all else in them."""

import shutil
import sqlite3
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from companion.storage import folder, inspection, schema
from companion.storage.schema import Change


def note_deletions(data_dir: Path, connection: sqlite3.Connection, changes: Iterable[Change]) -> None:
    """Leaves an empty file for each, so that a power cut only puts the erasing off."""
    for game_id in schema.deleted_games(changes):
        if name := _note_name(connection, game_id):
            (data_dir / name).touch(0o600)
            folder.sync(data_dir)


def notes(data_dir: Path) -> list[Path]:
    return list(data_dir.glob(f"{folder.ERASING}*"))


def has_game(connection: sqlite3.Connection, note: Path) -> bool:
    return _note_name(connection, _game_id(note)) == note.name


def erase(note: Path) -> None:
    for aside in folder.set_aside(note.parent):
        with folder.locked(aside):
            # Damaged bytes cannot be told apart by game, and these hold nothing that is needed.
            if (aside / folder.RECOVERED).exists():
                shutil.rmtree(aside.rename(aside.with_suffix(folder.DRAFT)))
                folder.sync(note.parent)
            for name in (folder.FILE_NAME, folder.SPARE_NAME):
                with suppress(inspection.Damaged, inspection.TooNew):
                    _erase(aside / name, note)
    note.unlink()


def _game_id(note: Path) -> int:
    return int(note.name.split("-")[1])


def _note_name(connection: sqlite3.Connection, game_id: int) -> str | None:
    """A folder that a restore replaced may have another game under the same id."""
    for (started,) in connection.execute("SELECT CAST(started AS BLOB) FROM games WHERE id = ?", (game_id,)):
        return f"{folder.ERASING}{game_id}-{zlib.crc32(started or b'')}"
    return None


def _erase(path: Path, note: Path) -> None:
    game_id = _game_id(note)
    with inspection.judging(path), inspection.peek(path) as file:
        inspection.version(file, path)
        if not has_game(file, note):
            return
    with inspection.judging(path), closing(schema.connect(path)) as file:
        live = Change("drop", "settings", {"key": "live_game", "value": str(game_id)})
        # One at a time, as a table may be damaged or, in format 1, missing. What marks the game goes last.
        for change in (live, *reversed(schema.game_deletion(game_id))):
            with suppress(inspection.Damaged), inspection.judging(path):
                schema.apply(file, [change])
        schema.empty_log(file)
