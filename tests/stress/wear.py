"""Counts the bytes that a game makes the table write, at a pace at which the spare takes each move alone."""

import random
import re
import time
from functools import partial
from pathlib import Path

import click

from tests.stress import playing
from tests.stress.served import Figures, Served, report


def _written(table: Served) -> int:
    """As the kernel counts it: whole pages, without the file system's own journal."""
    found = re.search(r"^write_bytes: (\d+)", Path(f"/proc/{table.process.pid}/io").read_text(), re.MULTILINE)
    assert found
    return int(found[1])


def run(folder: Path, pause: float) -> Figures:
    rng, moves = random.Random(1), 0
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3, 4)
        time.sleep(1)
        before = _written(table)
        playing.begin(table)
        while playing.play(table, rng, 1):
            moves += 1
            time.sleep(pause)
        played = _written(table)
        time.sleep(6)
        return {
            "moves": moves,
            "kB": (played - before) // 1000,
            "kB in 6 idle s": (_written(table) - played) // 1000,
        }


@click.command(help=__doc__)
@click.option("--pause", default=0.55, help="Seconds between moves.")
def main(pause: float) -> None:
    report(partial(run, pause=pause))


if __name__ == "__main__":
    main()
