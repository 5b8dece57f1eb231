"""The data folder: its names, its lock, and replacing its files so that a power cut loses none of them."""

import errno
import fcntl
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from companion.errors import Malformed, Unavailable
from companion.language.message import say

FILE_NAME = "companion.sqlite3"
LOG_NAME = f"{FILE_NAME}-wal"
LOG_INDEX_NAME = f"{FILE_NAME}-shm"
SPARE_NAME = "spare.sqlite3"
BEHIND_NAME = f"{SPARE_NAME}-behind"  # Marks a spare that may lack more than the last second.
DRAFT = ".draft"
ERASING = "erasing-"
RECOVERED = "all-recovered"  # Marks damaged files that hold nothing which the database lacks.

_FULL_BYTES = 100_000
_SYNCED_AT_ONCE_BYTES = 1_000_000
# What belongs to the machine, and so is neither backed up nor replaced by a restore.
_STAYING = ("lost+found", "host")
_SET_ASIDE = re.compile(r"(?:damaged|replaced|converted)-(\d+)(\.\w+)?")
# New files wait in a folder whose suffix says how far the exchange has got.
_READY, _ARRIVING = ".ready", ".arriving"


@contextmanager
def locked(data_dir: Path) -> Iterator[os.stat_result]:
    """Makes the folder if need be, and keeps any other table out of it."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(data_dir, os.O_RDONLY)
    except OSError as error:
        cause = say("storage.cause-other", error=str(error.strerror))
        raise Malformed(say("storage.cannot-open", path=str(data_dir), cause=cause)) from None
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Unavailable("busy", say("storage.in-use", path=str(data_dir))) from None
        yield os.fstat(folder)
    finally:
        os.close(folder)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def plain_cause(data_dir: Path) -> OSError | None:
    """SQLite reports most of these only as an I/O error."""
    with suppress(OSError):
        disk = os.statvfs(data_dir)
        for holds, code in (
            (disk.f_flag & os.ST_RDONLY, errno.EROFS),
            (disk.f_bavail * disk.f_frsize < _FULL_BYTES, errno.ENOSPC),
            (not os.access(data_dir, os.W_OK), errno.EACCES),
        ):
            if holds:
                return OSError(code, os.strerror(code))
    return None


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def identity(database: Path) -> tuple[int, ...]:
    """Changes if an open database or its log is deleted, replaced or emptied."""
    with suppress(OSError):
        file = database.stat()
        return file.st_ino, file.st_size > 0, Path(f"{database}-wal").stat().st_ino
    return ()


def stays(name: str) -> bool:
    return bool(_SET_ASIDE.fullmatch(name)) or name in _STAYING or name.startswith(ERASING)


def set_aside(data_dir: Path, *suffixes: str) -> list[Path]:
    """With suffixes, the folders of exchanges that are at those stages."""
    named = (path for path in data_dir.iterdir() if _SET_ASIDE.fullmatch(path.name))
    return [path for path in named if path.suffix in (suffixes or [""]) and path.is_dir()]


def contents(data_dir: Path) -> list[Path]:
    """Everything but what was set aside, and what belongs to the machine."""
    return sorted(path for path in data_dir.iterdir() if not stays(path.name))


def hand_over(path: Path, data_dir: Path) -> None:
    """What is made under sudo must still belong to the user that runs the table."""
    owner = data_dir.stat()
    if os.geteuid() == 0 and owner.st_uid != 0:
        os.chown(path, owner.st_uid, owner.st_gid)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives an empty file, which takes the place of `path` only once it is whole and on the disk."""
    draft = path.with_name(path.name + DRAFT)
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        yield draft
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def sync_as_it_grows(draft: Path) -> Callable[[], None]:
    """A progress handler for SQLite. One large sync at the end would hold up the sync of a move."""
    synced = 0

    def handler() -> None:
        nonlocal synced
        if size(draft) > synced + _SYNCED_AT_ONCE_BYTES:
            synced = size(draft)
            sync(draft)

    return handler


@contextmanager
def exchanging(
    data_dir: Path, why: Literal["damaged", "replaced", "converted"]
) -> Iterator[tuple[Path, Path]]:
    """Gives a folder to fill with new files, and the folder where the old ones will be kept."""
    finish_exchange(data_dir)
    numbers = [int(found[1]) for path in data_dir.iterdir() if (found := _SET_ASIDE.fullmatch(path.name))]
    aside = data_dir / f"{why}-{max(numbers, default=0) + 1}"
    draft = aside.with_suffix(DRAFT)
    draft.mkdir(mode=0o700)
    try:
        yield draft, aside
        for path in [*draft.rglob("*"), draft]:
            hand_over(path, data_dir)
            sync(path)
        draft.rename(aside.with_suffix(_READY))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync(data_dir)
    finish_exchange(data_dir)


def interrupted(data_dir: Path) -> list[Path]:
    return set_aside(data_dir, _READY, _ARRIVING)


def is_exchanging(data_dir: Path) -> bool:
    return bool(set_aside(data_dir, DRAFT, _READY, _ARRIVING))


def finish_exchange(data_dir: Path) -> Path | None:
    """Can be stopped at any point and run again. Returns where the old files are, if there was one."""
    for abandoned in set_aside(data_dir, DRAFT):
        shutil.rmtree(abandoned, ignore_errors=True)
    for waiting in interrupted(data_dir):
        if waiting.suffix == _READY:
            _move_aside(data_dir, waiting)
            waiting = waiting.rename(waiting.with_suffix(_ARRIVING))
            sync(data_dir)
        for path in list(waiting.iterdir()):
            path.rename(data_dir / path.name)
        sync(data_dir)
        waiting.rmdir()
        return waiting.with_suffix("")
    return None


def _move_aside(data_dir: Path, waiting: Path) -> None:
    aside = waiting.with_suffix("")
    # What a backup lacks must go too, or later wiring would stay in force.
    names = {"damaged": (FILE_NAME,), "converted": (FILE_NAME, SPARE_NAME), "replaced": ("",)}
    if leaving := [
        path for path in contents(data_dir) if path.name.startswith(names[aside.name.split("-")[0]])
    ]:
        aside.mkdir(mode=0o700, exist_ok=True)
        hand_over(aside, data_dir)
        for path in leaving:
            path.rename(aside / path.name)
        sync(aside)
