"""Backups: a zip file of the data folder, with the database as it was at one instant."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath

from companion.errors import Malformed, NotFound, Unavailable
from companion.paths import WIRING_NAME
from companion.storage import folder, inspection
from companion.storage.database import in_words
from companion.storage.folder import FILE_NAME
from companion.storage.schema import RowCheck

MOST_BYTES = 2_000_000_000
MOST_FILES = 1000

_DERIVED = (folder.LOG_NAME, folder.LOG_INDEX_NAME, folder.SPARE_NAME, f"{FILE_NAME}-journal")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def back_up(data_dir: Path, target: Path, check_row: RowCheck) -> None:
    if not data_dir.is_dir() or inspection.is_new(data_dir):
        raise NotFound(f"No table has saved anything in {data_dir}. Give --data the table's folder.")
    if target.resolve().is_relative_to(data_dir):
        raise Malformed(f"{target} is inside the data folder. Put the backup somewhere else.")
    try:
        if target.exists() and not _is_backup(target):
            raise Malformed(f"{target} exists, and is not a backup. Choose another name.")
        with folder.drafting(target) as draft, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            snapshot = Path(scratch, FILE_NAME)
            _snapshot(data_dir, snapshot, check_row)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.write(snapshot, FILE_NAME)
                for top in folder.contents(data_dir):
                    for path in (top, *top.rglob("*")):
                        name = path.relative_to(data_dir).as_posix()
                        if path.is_file() and name != FILE_NAME and _belongs(name):
                            archive.write(path, name)
                        if _is_too_large(archive.infolist()):
                            raise Malformed(
                                f"{data_dir} holds too much to back up. Move other files out of it."
                            )
    except (OSError, sqlite3.Error) as error:
        raise Malformed(
            f"{data_dir} could not be backed up to {target}: {in_words(error)}. Check both places."
        ) from None


def restore(source: Path, data_dir: Path, check_row: RowCheck) -> Path | None:
    """Returns the folder that now holds what was there before, if anything was."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = _members(archive)
            with folder.locked(data_dir), folder.exchanging(data_dir, "replaced") as (fresh, aside):
                _check_can_clear(data_dir, source)
                for member in members:
                    path = fresh / member.filename
                    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    with archive.open(member) as packed, path.open("xb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                inspection.check(fresh / FILE_NAME, check_row)
    except inspection.TooNew:
        raise Malformed(f"{source} was made by a newer companion. Update this one.") from None
    except (*_UNREADABLE, inspection.Damaged):
        raise Malformed(
            f"{source} is not a backup, or is damaged. Nothing was changed. Try another copy."
        ) from None
    except OSError as error:
        raise Malformed(
            f"{source} could not be restored to {data_dir}: {in_words(error)}. Check both places."
        ) from None
    return aside if aside.exists() else None


def _check_can_clear(data_dir: Path, source: Path) -> None:
    """A restore sets everything aside, which must neither stick half way nor empty a mistyped folder."""
    no_table = inspection.is_new(data_dir)
    for path in folder.contents(data_dir):
        expected = path.name.startswith((FILE_NAME, WIRING_NAME)) or path.resolve() == source.resolve()
        if no_table and not expected:
            raise Malformed(
                f"{data_dir} holds {path.name} and no table. Give --data the table's folder, or an empty one."
            )
        if path.is_dir() and not path.is_symlink() and (path.is_mount() or not os.access(path, os.W_OK)):
            raise Malformed(f"{path} cannot be moved aside. Take it out of the data folder, and try again.")


def _snapshot(data_dir: Path, snapshot: Path, check_row: RowCheck) -> None:
    path = data_dir / FILE_NAME
    with ExitStack() as stack:
        try:
            stack.enter_context(folder.locked(data_dir))
        except Unavailable:
            file = stack.enter_context(inspection.read_beside_table(path))
        else:
            if folder.interrupted(data_dir):
                raise Malformed(
                    f"A restore or repair of {data_dir} was cut off. Run companion serve, which finishes it."
                )
            inspection.check(path, check_row)
            inspection.check_log(data_dir)
            file = stack.enter_context(inspection.peek(path))
        file.execute("VACUUM INTO ?", (str(snapshot.absolute()),))
    try:
        inspection.check(snapshot, check_row)
    except inspection.Damaged as damage:
        raise inspection.Damaged(path, damage.how) from None


def _is_backup(path: Path) -> bool:
    with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
        return FILE_NAME in archive.namelist()
    return path.is_file() and not folder.size(path)


def _belongs(name: str) -> bool:
    return name not in _DERIVED and not name.endswith(folder.DRAFT)


def _is_too_large(members: list[zipfile.ZipInfo]) -> bool:
    return len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [each for each in archive.infolist() if not each.is_dir() and _belongs(each.filename)]
    paths = [PurePosixPath(each.filename) for each in members]
    if (
        FILE_NAME not in archive.namelist()
        or _is_too_large(members)
        or any(not path.parts or path.is_absolute() or ".." in path.parts for path in paths)
        or any(folder.is_set_aside(path.parts[0]) for path in paths)
    ):
        raise zipfile.BadZipFile
    return members
