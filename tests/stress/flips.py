"""Changes one bit at a time in a copy of a real database, and opens it."""

import logging
import random
import shutil
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from companion.cli.games import GAMES
from companion.storage import store as stored
from companion.storage.folder import FILE_NAME
from companion.storage.guarded import GuardedStore
from companion.storage.schema import PAGE_BYTES, TABLES, Row
from tests.stress import cuts
from tests.stress.served import Figures, Served, expect, report

_FILE_HEADER_BYTES, _PAGE_HEADER_BYTES = 100, 12


def everything(store: GuardedStore) -> dict[str, list[Row]]:
    """Apart from the counts that mending raises."""
    rows = {table: store.rows(table) for table in TABLES}
    return rows | {"settings": [row for row in rows["settings"] if row["key"] not in ("starts", "writes")]}


def flip(path: Path, at: int, bits: int = 1) -> None:
    content = bytearray(path.read_bytes())
    content[at] ^= bits
    path.write_bytes(content)


def trial(data: Path, copy: Path, whole: object, at: int, bits: int) -> str:
    shutil.copytree(data, copy)
    flip(copy / FILE_NAME, at, bits)
    try:
        with closing(GuardedStore(copy, GAMES)) as store:
            # A table writes as it starts, and the write must reach the file.
            store.write(stored.set_setting("starts", 1000))
            expect(
                everything(store) == whole, f"With byte {at} changed by {bits}, the rows are not the same."
            )
        with closing(stored.Store(copy)) as again:
            expect(
                again.setting("starts") >= 1000, f"With byte {at} changed by {bits}, nothing can be saved."
            )
        return "mended" if store.kept_aside else "made no difference"
    finally:
        shutil.rmtree(copy)


def run(folder: Path, trials: int, seed: int) -> Figures:
    logging.disable()
    rng = random.Random(seed)
    data = cuts.play_evening(folder, 1, rng).data
    with Served(folder) as table:
        table.start()
        table.stop()
    with closing(GuardedStore(data, GAMES)) as store:
        whole = everything(store)
    content = (data / FILE_NAME).read_bytes()
    places = [(at, 1 << bit) for at in range(_FILE_HEADER_BYTES + _PAGE_HEADER_BYTES) for bit in range(8)]
    starts = [
        page + at for page in range(PAGE_BYTES, len(content), PAGE_BYTES) for at in range(_PAGE_HEADER_BYTES)
    ]
    used = rng.sample([at for at, byte in enumerate(content) if byte], trials)
    places += [(at, 1 << rng.randrange(8)) for at in (*starts, *used)]
    return {"bits": len(places), **Counter(trial(data, folder / "copy", whole, *each) for each in places)}


@click.command(help=__doc__)
@click.option("--trials", default=5000, type=click.IntRange(0, 30_000), help="Besides those in headers.")
@click.option("--seed", default=1)
def main(trials: int, seed: int) -> None:
    report(partial(run, trials=trials, seed=seed))


if __name__ == "__main__":
    main()
