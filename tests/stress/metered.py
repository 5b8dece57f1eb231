"""`companion serve`, printing the most that any step of the table's thread has asked of SQLite.

Work is counted and not timed, so that a busy machine gives the same figures.
"""

import sqlite3
import sys
import threading
from pathlib import Path
from typing import Any

from companion.cli.main import main
from companion.storage import schema
from companion.table.loop import Loop

_INSTRUCTIONS_AT_ONCE = 100

_step, _most = threading.local(), {"instructions": 0, "bytes": 0}
_connect, _attempt = schema.connect, Loop._attempt


def _count(what: str, amount: int) -> None:
    if hasattr(_step, "work"):
        _step.work[what] += amount


def _counted_row(_: object, row: tuple[object, ...]) -> tuple[object, ...]:
    _count("bytes", sum(len(each) for each in row if isinstance(each, str)))
    return row


def _metered_connection(path: Path) -> sqlite3.Connection:
    connection = _connect(path)
    connection.set_progress_handler(
        lambda: _count("instructions", _INSTRUCTIONS_AT_ONCE), _INSTRUCTIONS_AT_ONCE
    )
    connection.row_factory = _counted_row
    return connection


def _metered_step(*arguments: Any) -> None:
    _step.work = dict.fromkeys(_most, 0)
    _attempt(*arguments)
    for what, amount in _step.work.items():
        if amount > _most[what]:
            _most[what] = amount
            print(f"Most {what}: {amount}", flush=True)


if __name__ == "__main__":
    vars(schema)["connect"] = _metered_connection
    setattr(Loop, "_attempt", _metered_step)  # noqa: B010
    main(sys.argv[sys.argv.index("serve") :])
