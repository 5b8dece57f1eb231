"""Judging a data file without changing it. A table may be using it."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.errors import Malformed
from companion.language.message import say
from companion.storage import folder, schema
from companion.storage.schema import FORMAT, PAGE_BYTES, TABLES

CHECKED_AT_START_BYTES = 1_000_000

# The format's magic number (on a little-endian machine), its version and the size of a page.
_LOG_START = bytes.fromhex("377f0682 002de218") + PAGE_BYTES.to_bytes(4)
# SQLITE_ERROR is a table or column that is not there.
_OF_THE_FILE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Damaged(Malformed):
    """`how` is for the log."""

    def __init__(self, path: Path, how: str) -> None:
        super().__init__(say("storage.damaged", path=str(path)))
        self.how = how


class TooNew(Malformed):
    def __init__(self, path: Path, version: int) -> None:
        super().__init__(say("storage.too-new", path=str(path), format=version))
        self.version = version


def error_code(error: BaseException) -> int:
    """A bad row has no code, and nor has Python's own error for text that is not UTF-8."""
    default = sqlite3.SQLITE_IOERR if isinstance(error, OSError) else sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", default) & 0xFF


@contextmanager
def peek(path: Path, *, for_long: bool = False) -> Iterator[sqlite3.Connection]:
    """An ordinary connection would fold the log into the file as it closed, and needs a disk with room.

    `for_long` keeps a running table from changing the file meanwhile, even if its log is empty now.
    """
    # SQLite would take an empty file for a new database, and delete the log.
    if folder.size(path) < PAGE_BYTES:
        raise Damaged(path, "it is empty or cut short" if path.exists() else "it is missing")
    log = Path(f"{path}-wal")
    if _is_a_log(log):
        how = f"readonly_shm={Path(f'{path}-shm').exists():d}"
    else:
        how = f"immutable={not (for_long and log.exists()):d}"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&{how}", uri=True)) as connection:
        yield connection


def _is_a_log(path: Path) -> bool:
    """Given any other file, a reader that cannot write tries for ten seconds, and then fails."""
    with suppress(FileNotFoundError), path.open("rb") as log:
        return log.read(len(_LOG_START)) == _LOG_START and folder.size(path) > PAGE_BYTES
    return False


@contextmanager
def judging(path: Path) -> Iterator[None]:
    """Turns the errors that the file is to blame for into Damaged. Those of the disk pass."""
    try:
        yield
    except (sqlite3.Error, UnicodeError) as error:
        if error_code(error) not in _OF_THE_FILE:
            raise
        # SQLite's text can quote a row, and rows hold secrets.
        how = (
            str(error) if isinstance(error, schema.BadRow) else getattr(error, "sqlite_errorname", "bad text")
        )
        raise Damaged(path, how) from None


def is_new(data_dir: Path) -> bool:
    names = (folder.FILE_NAME, folder.LOG_NAME, folder.SPARE_NAME)
    return not (any((data_dir / name).exists() for name in names) or folder.interrupted(data_dir))


def version(connection: sqlite3.Connection, path: Path) -> int:
    # A first page of noise has a version too, but no readable list of tables.
    columns = {name for (name,) in connection.execute("SELECT name FROM pragma_table_info('settings')")}
    stated: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if stated > FORMAT and not _has_twin_in_our_format(connection, path):
        raise TooNew(path, stated)
    return 1 if stated == 1 and "checksum" not in columns else FORMAT


def _has_twin_in_our_format(connection: sqlite3.Connection, path: Path) -> bool:
    """Then its number is damaged: a newer companion would have changed its tables or counted a write."""
    for twin in (path.with_name(folder.FILE_NAME), path.with_name(folder.SPARE_NAME)):
        with suppress(Damaged), judging(twin), peek(twin) as other:
            if (
                other.execute("PRAGMA user_version").fetchone()[0] == FORMAT
                and _columns(connection) == _columns(other)
                and schema.position(connection)[0] <= schema.position(other)[0]
            ):
                return True
    return False


def refuse_newer_folder(data_dir: Path) -> None:
    """Raises TooNew where a table would as it starts, without finishing an exchange or mending damage."""
    arriving = (waiting / folder.FILE_NAME for waiting in folder.interrupted(data_dir))
    for path in (
        next(filter(Path.exists, arriving), data_dir / folder.FILE_NAME),
        data_dir / folder.SPARE_NAME,
    ):
        with suppress(Damaged), judging(path), peek(path) as connection:
            version(connection, path)


def check_rows(connection: sqlite3.Connection, tables: Iterable[str] = TABLES) -> None:
    """Given all the tables, it also checks the pages that none of them uses."""
    for scope in ["1"] if tables is TABLES else tables:
        if connection.execute(f"PRAGMA integrity_check({scope})").fetchall() != [("ok",)]:
            raise schema.BadRow("its pages do not fit together")
    for table in tables:
        for _ in schema.rows(connection, table):
            pass


def check(path: Path, *, thorough: bool = True) -> int:
    """Gives the file's format, or raises Damaged or TooNew. Unless `thorough`, past games are not read."""
    with judging(path), peek(path) as connection:
        if version(connection, path) == 1:
            if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise schema.BadRow("its pages do not fit together")
            return 1
        with closing(schema.create(":memory:")) as model:
            stated = connection.execute("PRAGMA user_version").fetchone()[0]
            if stated != FORMAT or not _columns(model) <= _columns(connection):
                raise schema.BadRow("its format or its list of tables has changed")
        check_rows(connection, TABLES if thorough else ("settings", "seats", "decks"))
        return FORMAT


def check_folder(data_dir: Path) -> int:
    """A long history must not slow the start. Its rows are checked as they are read, and all soon after."""
    path, spare = data_dir / folder.FILE_NAME, data_dir / folder.SPARE_NAME
    found = check(path, thorough=folder.size(path) <= CHECKED_AT_START_BYTES)
    if found == FORMAT:
        # The spare first, since a running table writes it last.
        reached = (0, 0)
        with suppress(Damaged, sqlite3.Error), judging(spare), peek(spare) as connection:
            version(connection, spare)
            reached = schema.position(connection)
        with judging(path), peek(path) as connection:
            if schema.position(connection) < reached:
                raise Damaged(path, "it lacks changes that the spare has")
    return found


def _columns(connection: sqlite3.Connection) -> set[object]:
    query = "SELECT t.name, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c"
    return set(connection.execute(query))
