"""Watches the table's system calls, to see each move synced before it is acknowledged or shown."""

import random
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click

from tests.stress import playing
from tests.stress.served import Figures, Json, Screen, Served, expect, report, traced, wait_until

_CALLS = "trace=pwrite64,fsync,fdatasync,recvfrom,sendto,write,writev"
_POSTED = re.compile(r"POST /api/moves")
_PRESSED = re.compile(r"PUT /api/simulator/buttons/\S+\?vote")
_WRITTEN = re.compile(r"pwrite64\(\d+<[^>]*companion.sqlite3-wal>")
_SYNCING = re.compile(r"f(data)?sync\(\d+<[^>]*companion.sqlite3-wal>")
_SHOWN = re.compile(r"sendto\(.*data: ")
_ANSWERED = re.compile(r'sendto\(.*"HTTP/1.1 200')


def judge(trace: Iterable[str]) -> int:
    """Counts the moves, which were made one at a time, that were shown only after a write and a sync."""
    stage, posted, syncing, synced = "idle", False, "", 0
    for line in trace:
        thread = line.split()[0]
        if _POSTED.search(line):
            stage, posted = "received", True
        elif _PRESSED.search(line):
            stage, posted = "received", False
        elif _WRITTEN.search(line) and stage != "idle":
            stage = "written"
        elif stage == "written" and (_SYNCING.search(line) or thread == syncing):
            syncing = thread if line.rstrip().endswith("<unfinished ...>") else ""
            if line.rstrip().endswith("= 0"):
                stage = "synced"
        elif stage != "idle" and (_SHOWN.search(line) or (posted and _ANSWERED.search(line))):
            expect(stage == "synced", f"A move that was only {stage} was made known: {line}")
            stage, synced = "idle", synced + 1
    return synced


def record(folder: Path, moves: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3)
        screens = [Screen(table, seat) for seat in (None, 1, 2, 3)]
        with traced(table, folder / "trace", "-y", "-s", "64", "-e", _CALLS):
            for number in range(moves):
                while not (move := playing.choose(table, rng)):
                    playing.begin(table)
                if move["do"] == "vote" and number % 2:
                    _vote_by_button(table, move)
                else:
                    playing.post(table, move)
        for screen in screens:
            screen.close()
        table.expect_no_faults()
    return (folder / "trace").read_text().splitlines()


def _vote_by_button(table: Served, move: Json) -> None:
    before = table.view()
    slot = next(lot["slot"] for lot in before["game"]["belt"] if lot["card"] == move["lot"])
    table.press(f"slot-{slot.lower()}")
    wait_until(lambda: table.view()["revision"] > before["revision"], "the slot to be chosen")
    button = f"/api/simulator/buttons/seat{move['seat']}-{move['fate']}"
    table.ok("PUT", f"{button}?vote", {"down": True})  # The query marks it in the trace.
    wait_until(lambda: table.view()["prompt"] != before["prompt"], "the vote to count")
    table.ok("PUT", button, {"down": False})


def run(folder: Path, moves: int, seed: int) -> Figures:
    trace = record(folder, moves, seed)
    synced = judge(trace)
    expect(synced == moves, f"The trace shows {synced} of {moves} moves.")
    return {"moves": moves, "by button": sum(map(bool, map(_PRESSED.search, trace))), "synced first": synced}


@click.command(help=__doc__)
@click.option("--moves", default=1000, type=click.IntRange(1, 10_000))
@click.option("--seed", default=1)
def main(moves: int, seed: int) -> None:
    report(partial(run, moves=moves, seed=seed))


if __name__ == "__main__":
    main()
