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


def erase_noted(data_dir: Path) -> None:
    for note in data_dir.glob(f"{folder.ERASING}*"):
        for aside in folder.set_aside(data_dir):
            with folder.locked(aside):
                # Damaged bytes cannot be told apart by game, and these hold nothing that is needed.
                if (aside / folder.RECOVERED).exists():
                    shutil.rmtree(aside.rename(aside.with_suffix(folder.DRAFT)))
                    folder.sync(data_dir)
                for name in (folder.FILE_NAME, folder.SPARE_NAME):
                    with suppress(inspection.Damaged, inspection.TooNew):
                        _erase(aside / name, note.name)
        note.unlink()


def _note_name(connection: sqlite3.Connection, game_id: int) -> str | None:
    """A folder that a restore replaced may have another game under the same id."""
    for (started,) in connection.execute("SELECT CAST(started AS BLOB) FROM games WHERE id = ?", (game_id,)):
        return f"{folder.ERASING}{game_id}-{zlib.crc32(started or b'')}"
    return None


def _erase(path: Path, note: str) -> None:
    game_id = int(note.split("-")[1])
    with inspection.judging(path), inspection.peek(path) as file:
        inspection.version(file, path)
        if _note_name(file, game_id) != note:
            return
    with inspection.judging(path), closing(schema.connect(path)) as file:
        live = Change("drop", "settings", {"key": "live_game", "value": str(game_id)})
        # One at a time, as a table may be damaged or, in format 1, missing. What marks the game goes last.
        for change in (live, *reversed(schema.game_deletion(game_id))):
            with suppress(inspection.Damaged), inspection.judging(path):
                schema.apply(file, [change])
        schema.empty_log(file)
