"""`companion serve`, saying on standard error where the time of a phone's move goes."""

import statistics
import sys
import threading
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

from companion.cli.serve import serve
from companion.server.sockets import Socket
from companion.server.streams import Stream
from companion.storage.guarded import GuardedStore
from companion.table.loop import Loop
from companion.table.play.moves import Moves
from companion.table.screens.subscribers import Screens
from companion.table.table import Table

WARM_UP = 30
MOVES = 120  # All within one game, so that the CPU is that of moves alone.
# Each stage lasts from the call of its method to the call of the next one.
STAGES = (
    ("reading the frame", Stream, "_read"),
    ("decoding the move", Socket, "_move"),
    ("waking the table's thread", Loop, "ask"),
    ("the rules", Moves, "post"),
    ("the write and its sync", GuardedStore, "write"),
    ("building seven views", Table, "publish"),
    ("encoding the shared part", Screens, "publish"),
    ("finding what has changed in it", Socket, "send"),
    ("the seats' own parts, and seven sends", Socket, "_say"),
    ("afterwards: the lights", Table, "_light_up"),
    ("", Socket, "_settled"),
)

_marks: list[float] = []
_moves: list[list[float]] = []
_cpu_before: Counter[str] = Counter()


def _watch(index: int, owner: type, name: str) -> None:
    method = getattr(owner, name)

    def marked(*arguments: Any, **named: Any) -> Any:
        if index == 0:
            _marks.clear()
        if len(_marks) == index:
            _marks.append(time.perf_counter())
            if len(_marks) == len(STAGES):
                _add_move()
        return method(*arguments, **named)

    setattr(owner, name, marked)


def _cpu() -> Counter[str]:
    """Microseconds so far, by thread."""
    spent: Counter[str] = Counter()
    for thread in threading.enumerate():
        nanoseconds = Path(f"/proc/self/task/{thread.native_id}/schedstat").read_text().split()[0]
        spent[thread.name.partition("_")[0]] += int(nanoseconds) // 1000
    return spent


def _add_move() -> None:
    _moves.append([1000 * (ended - began) for began, ended in pairwise(_marks)])
    if len(_moves) == WARM_UP:
        _cpu_before.update(_cpu())
    elif len(_moves) == WARM_UP + MOVES:
        for (stage, *_), times in zip(STAGES, zip(*_moves[WARM_UP:], strict=True), strict=False):
            print(f"| {stage} | {statistics.median(times):.2f} |", file=sys.stderr)
        for thread, spent in (_cpu() - _cpu_before).most_common():
            print(f"| CPU in {thread} | {spent / MOVES / 1000:.2f} |", file=sys.stderr)


if __name__ == "__main__":
    for number, (_, watched, called) in enumerate(STAGES):
        _watch(number, watched, called)
    serve()
