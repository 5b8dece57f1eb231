"""Backups: a zip file of the data folder, with the database as it was at one instant."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from companion.errors import Malformed, NotFound
from companion.language.message import say
from companion.paths import USB_WIRING_NAME, WIRING_NAME
from companion.storage import folder, inspection
from companion.storage.database import cause
from companion.storage.folder import FILE_NAME

MOST_BYTES = 2_000_000_000
MOST_FILES = 1000

# The database's log and spare, and what a Mac adds to a folder or a zip file.
_LEFT_OUT = (f"{FILE_NAME}-", folder.SPARE_NAME, "__MACOSX", ".DS_Store", "._")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def back_up(data_dir: Path, target: Path) -> None:
    """A table may be running, and is not held up."""
    if not data_dir.is_dir() or inspection.is_new(data_dir):
        raise NotFound(say("backup.nothing-saved", folder=str(data_dir)))
    if target.resolve().is_relative_to(data_dir.resolve()):
        raise Malformed(say("backup.inside", file=str(target)))
    if folder.interrupted(data_dir):
        raise Malformed(say("backup.cut-off", folder=str(data_dir)))
    try:
        if target.exists() and not _is_backup(target):
            raise Malformed(say("backup.in-the-way", file=str(target)))
        with folder.drafting(target) as draft, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            snapshot = Path(scratch, FILE_NAME)
            _snapshot(data_dir, snapshot)
            with zipfile.ZipFile(
                draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.write(snapshot, FILE_NAME)
                for path in (each for top in folder.contents(data_dir) for each in (top, *top.rglob("*"))):
                    name = PurePosixPath(path.relative_to(data_dir))
                    if path.is_file() and str(name) != FILE_NAME and _belongs(name):
                        archive.write(path, name)
                    if _is_too_large(archive.infolist()):
                        raise Malformed(say("backup.too-much", folder=str(data_dir)))
    except (OSError, sqlite3.Error) as error:
        raise Malformed(
            say("backup.failed", folder=str(data_dir), file=str(target), cause=cause(error))
        ) from None


def restore(source: Path, data_dir: Path) -> Path | None:
    """No table may be running. Returns the folder that now holds what was there before, if anything was."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = _members(archive)
            with folder.locked(data_dir), folder.exchanging(data_dir, "replaced") as (fresh, aside):
                _check_can_clear(data_dir, source)
                for name, member in members.items():
                    (fresh / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    with archive.open(member) as packed, (fresh / name).open("xb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                inspection.check(fresh / FILE_NAME)
    except inspection.TooNew:
        raise Malformed(say("backup.too-new", file=source.name)) from None
    except (*_UNREADABLE, inspection.Damaged):
        raise Malformed(say("backup.unreadable", file=source.name)) from None
    except (OSError, sqlite3.Error) as error:
        said = say("backup.not-restored", file=source.name, folder=str(data_dir), cause=cause(error))
        raise Malformed(said) from None
    return aside if aside.exists() else None


def _check_can_clear(data_dir: Path, source: Path) -> None:
    """A restore sets everything aside, which must neither stick half way nor empty a mistyped folder."""
    no_table = inspection.is_new(data_dir)
    for path in folder.contents(data_dir):
        expected = (
            path.name.startswith((FILE_NAME, WIRING_NAME, USB_WIRING_NAME))
            or path.resolve() == source.resolve()
        )
        if no_table and not expected:
            raise Malformed(say("backup.not-a-table", folder=str(data_dir), file=path.name))
        if path.is_dir() and not path.is_symlink() and (path.is_mount() or not os.access(path, os.W_OK)):
            raise Malformed(say("backup.immovable", folder=str(path)))


def _snapshot(data_dir: Path, snapshot: Path) -> None:
    path = data_dir / FILE_NAME
    inspection.check_folder(data_dir)
    with inspection.judging(path), inspection.peek(path, for_long=True) as file:
        file.execute("VACUUM INTO ?", (str(snapshot.absolute()),))
    try:
        inspection.check(snapshot)
    except inspection.Damaged as damage:
        raise inspection.Damaged(path, damage.how) from None


def _is_backup(path: Path) -> bool:
    with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
        return bool(_members(archive))
    return path.is_file() and not folder.size(path)


def _belongs(name: PurePosixPath) -> bool:
    left_out = any(part.startswith(_LEFT_OUT) for part in name.parts)
    return not (left_out or name.suffix == folder.DRAFT or folder.stays(name.parts[0]))


def _is_too_large(members: list[zipfile.ZipInfo]) -> bool:
    return len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES


def _members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """By their place in the data folder. A backup that was unpacked and zipped again is inside a folder."""
    files = {PurePosixPath(each.filename): each for each in archive.infolist() if not each.is_dir()}
    databases = [name for name in files if name.name == FILE_NAME]
    if not databases or any(not name.parts or name.is_absolute() or ".." in name.parts for name in files):
        raise zipfile.BadZipFile
    top = min(databases, key=lambda name: len(name.parts)).parent
    inside = {name.relative_to(top): each for name, each in files.items() if top in name.parents}
    members = {name: each for name, each in inside.items() if _belongs(name)}
    # A data folder that was zipped by hand has its latest changes in the log.
    if log := inside.get(PurePosixPath(folder.LOG_NAME)):
        members[PurePosixPath(folder.LOG_NAME)] = log
    if _is_too_large(list(members.values())):
        raise zipfile.BadZipFile
    return members
