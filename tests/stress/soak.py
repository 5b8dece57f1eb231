"""Plays many games in one process, and checks that its memory, threads and open files stay flat."""

import random
import time
from functools import partial
from pathlib import Path

import click

from companion.storage.folder import FILE_NAME
from tests.stress import playing
from tests.stress.served import Figures, Phone, Screen, Served, expect, report, wait_until

# SQLite's page cache fills to 2 MB, and each server thread's stack and arena is touched in its turn.
_MOST_GROWTH_KB = 6000
# The routes' pool starts a thread whenever a request comes before the last one's thread is idle again.
_MOST_NEW_THREADS = 2


def run(folder: Path, games: int, seed: int) -> Figures:
    rng = random.Random(seed)
    samples: dict[int, tuple[int, int, int]] = {}
    moves = 0
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3)
        table.ok("GET", "/api/games")
        at_rest = table.open_files()
        for game in range(1, games + 1):
            screens = [Screen(table), *(Phone(table, seat) for seat in (1, 2, 3))]
            game_id = playing.begin(table)
            moves += playing.play(table, rng)
            expect(table.call("GET", f"/api/games/{game_id}/record").status == 200, "A game has no record.")
            for screen in screens:
                screen.close()
            if game % max(games // 5, 1) == 0:
                wait_until(lambda: table.open_files() <= at_rest, "the table to close its files")
                samples[game] = table.status("VmRSS"), table.status("Threads"), table.open_files()
        table.stop()
        began = time.monotonic()
        table.start()
        start_up = time.monotonic() - began
        table.expect_no_faults()
    first, *_, last = samples.values()
    expect(last[0] - first[0] < _MOST_GROWTH_KB, f"Memory grew: {samples}")
    expect(last[1] <= first[1] + _MOST_NEW_THREADS, f"Threads grew: {samples}")
    return {
        "moves": moves,
        **{
            f"after {game} games": f"{memory / 1024:.1f} MB, {threads} threads, {files} open files"
            for game, (memory, threads, files) in samples.items()
        },
        "MB of data": round((table.data / FILE_NAME).stat().st_size / 2**20, 1),
        "seconds to start on it": round(start_up, 2),
    }


@click.command(help=__doc__)
@click.option("--games", default=500, type=click.IntRange(2, 5000))
@click.option("--seed", default=1)
def main(games: int, seed: int) -> None:
    report(partial(run, games=games, seed=seed))


if __name__ == "__main__":
    main()
