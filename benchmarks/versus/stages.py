"""`companion serve`, saying on standard error where the time of a phone's move goes."""

import statistics
import sys
import time
from collections import defaultdict
from typing import Any

from companion.cli.serve import serve
from companion.server.sockets import Socket
from companion.server.streams import Stream
from companion.storage.guarded import GuardedStore
from companion.table.loop import Loop
from companion.table.play.moves import Moves
from companion.table.screens.subscribers import Screens
from companion.table.table import Table

MOVES = 300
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
_spent: defaultdict[str, list[float]] = defaultdict(list)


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


def _add_move() -> None:
    for (stage, *_), began, ended in zip(STAGES, _marks, _marks[1:], strict=False):
        _spent[stage].append(1000 * (ended - began))
        if len(_spent[stage]) == MOVES:
            print(f"| {stage} | {statistics.median(_spent[stage][MOVES // 2 :]):.3f} |", file=sys.stderr)


if __name__ == "__main__":
    for number, (_, watched, called) in enumerate(STAGES):
        _watch(number, watched, called)
    serve()
