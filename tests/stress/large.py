"""Times moves on a table with a very long history and very large decks, while those are being used."""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from companion.storage.folder import FILE_NAME, SPARE_NAME
from tests.stress import playing, walk
from tests.stress.served import Figures, Served, expect, report


def _moves_during(table: Served, work: Callable[[], object]) -> str:
    rng, took = random.Random(1), []
    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        while not working.done() or len(took) < 50:
            if move := playing.choose(table, rng):
                began = time.perf_counter()
                playing.post(table, move)
                took.append(1000 * (time.perf_counter() - began))
            else:
                playing.begin(table)
        working.result()
    return f"{len(took)} moves, median {statistics.median(took):.1f} ms, slowest {max(took):.0f} ms"


def _fetch(table: Served, path: str) -> None:
    """Decoding megabytes here would stop the thread that times the moves, and count against the table."""
    status = table.call("GET", path).status
    expect(status == 200, f"GET {path} gave {status}")


def _delete_until_there_is_a_spare(table: Served) -> None:
    game_id = 0
    while not (table.data / SPARE_NAME).exists():
        table.ok("DELETE", f"/api/games/{(game_id := game_id + 1)}")
        time.sleep(0.5)


def _lose_the_database(table: Served) -> None:
    (table.data / FILE_NAME).unlink()
    while not (table.data / FILE_NAME).exists():
        time.sleep(0.1)


def run(folder: Path, games: int) -> Figures:
    with Served(folder) as table:
        walk.store_history(table.data, games, decks=30, cards=30_000)
        figures: Figures = {"MB": (table.data / FILE_NAME).stat().st_size // 10**6}
        began = time.monotonic()
        table.start()
        figures["seconds to start"] = round(time.monotonic() - began, 2)
        table.join(1, 2, 3)
        playing.begin(table)
        figures["deleting while the spare is made"] = _moves_during(
            table, partial(_delete_until_there_is_a_spare, table)
        )
        figures["seconds until there was a spare"] = round(time.monotonic() - began)
        for path in ("/api/lobby", "/api/decks", "/api/leagues", "/api/games"):
            figures[f"during GET {path}"] = _moves_during(table, partial(_fetch, table, path))
        began = time.monotonic()
        figures["while a deleted database is rebuilt"] = _moves_during(
            table, partial(_lose_the_database, table)
        )
        figures["seconds to rebuild it"] = round(time.monotonic() - began)
        expect(table.call("GET", f"/api/games/{games}/record").status == 200, "The history is not whole.")
        table.expect_no_faults()
    return figures


@click.command(help=__doc__)
@click.option("--games", default=20_000, type=click.IntRange(100, 100_000))
def main(games: int) -> None:
    report(partial(run, games=games))


if __name__ == "__main__":
    main()
