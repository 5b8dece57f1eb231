"""Cuts off and damages copies of a data folder, and starts a table on each."""

import random
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from companion.storage import inspection, schema
from companion.storage.folder import FILE_NAME, LOG_INDEX_NAME, LOG_NAME, SPARE_NAME
from companion.storage.schema import PAGE_BYTES
from tests.stress import playing
from tests.stress.served import Figures, Served, expect, report, wait_until


@dataclass
class Evening:
    """The folder of a table that was killed in mid-game, and every position since it last started."""

    data: Path
    tokens: dict[int, str]
    positions: list[str]
    games: int
    stale_spare: bytes  # As it was at that start.


def play_evening(folder: Path, games: int, rng: random.Random) -> Evening:
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3)
        for _ in range(games):
            playing.begin(table)
            playing.play(table, rng)
        playing.begin(table)
        playing.play(table, rng, 10)
        table.stop()
        stale_spare = (table.data / SPARE_NAME).read_bytes()
        table.start()
        positions = [playing.position(table)]
        for _ in range(30):
            playing.play(table, rng, 1)
            positions.append(playing.position(table))
        wait_until(lambda: _spare_is_in_step(table.data), "the spare")
    return Evening(table.data, table.tokens, positions, games + 1, stale_spare)


def _spare_is_in_step(data: Path) -> bool:
    with inspection.peek(data / FILE_NAME) as file, inspection.peek(data / SPARE_NAME) as spare:
        return schema.position(file) == schema.position(spare)


def _cut(name: str, data: Path, rng: random.Random) -> None:
    content = (data / name).read_bytes()
    (data / name).write_bytes(content[: rng.randrange(len(content))])


def _power_cut(data: Path, rng: random.Random) -> None:
    """The log ends anywhere, perhaps in a torn write, and its index, which is never synced, is lost."""
    _cut(LOG_NAME, data, rng)
    with (data / LOG_NAME).open("ab") as log:
        log.write(rng.choice([b"", bytes(PAGE_BYTES), rng.randbytes(PAGE_BYTES)]))
    (data / LOG_INDEX_NAME).unlink()


def _zero(name: str, data: Path, _: random.Random) -> None:
    (data / name).write_bytes(bytes((data / name).stat().st_size))


def _spoil(name: str, data: Path, rng: random.Random) -> None:
    with (data / name).open("r+b") as file:
        file.seek(rng.randrange((data / name).stat().st_size // PAGE_BYTES) * PAGE_BYTES)
        file.write(rng.choice([bytes(PAGE_BYTES), rng.randbytes(PAGE_BYTES)]))


def _change_byte(name: str, data: Path, rng: random.Random) -> None:
    content = bytearray((data / name).read_bytes())
    content[rng.choice([at for at, byte in enumerate(content) if byte])] ^= 1 << rng.randrange(8)
    (data / name).write_bytes(content)


HARMS: dict[str, Callable[[Path, random.Random], object]] = {
    "power cut": _power_cut,
    "file emptied": lambda data, _: (data / FILE_NAME).write_bytes(b""),
    "file deleted": lambda data, _: (data / FILE_NAME).unlink(),
    "file zeroed": partial(_zero, FILE_NAME),
    "file cut short": partial(_cut, FILE_NAME),
    "file with a bad sector": partial(_spoil, FILE_NAME),
    "log zeroed": partial(_zero, LOG_NAME),
    "log cut short": partial(_cut, LOG_NAME),
    "log with a bad sector": partial(_spoil, LOG_NAME),
    "log deleted": lambda data, _: (data / LOG_NAME).unlink(),
    "spare zeroed": partial(_zero, SPARE_NAME),
    "a byte of the file changed": partial(_change_byte, FILE_NAME),
    "a byte of the log changed": partial(_change_byte, LOG_NAME),
    "a byte of the spare changed": partial(_change_byte, SPARE_NAME),
}


def harmed_copy(evening: Evening, data: Path, harm: str, rng: random.Random) -> dict[str, bytes]:
    """Returns the files that a table should keep aside."""
    shutil.copytree(evening.data, data)
    if harm == "power cut":
        # The spare takes a move only once the log has it safe, so it is never ahead of where the log ends.
        for path in data.glob(f"{SPARE_NAME}-*"):
            path.unlink()
        (data / SPARE_NAME).write_bytes(evening.stale_spare)
    HARMS[harm](data, rng)
    return {path.name: path.read_bytes() for path in data.glob(f"{FILE_NAME}*")}


def trial(evening: Evening, folder: Path, harm: str, rng: random.Random) -> int:
    """Returns how many moves were lost."""
    with Served(folder) as table:
        table.tokens = evening.tokens
        harmed = harmed_copy(evening, table.data, harm, rng)
        table.start()
        position = playing.position(table)
        expect(position in evening.positions, f"{harm}: the game is in a position that it was never in.")
        lost = evening.positions[::-1].index(position)
        told = "damaged" in table.notice()
        expect(not (told if harm == "power cut" else lost), f"{harm}: {lost} moves lost, and told is {told}.")
        if told:
            kept = {path.name: path.read_bytes() for path in table.data.glob(f"damaged-1/{FILE_NAME}*")}
            expect(kept == harmed, f"{harm}: the damaged files were not kept as they were.")
        games = table.ok("GET", "/api/games")["games"]
        expect(len(games) == evening.games, f"{harm}: past games are missing.")
        for game in games[1:]:
            status, _ = table.call("GET", f"/api/games/{game['id']}/record")
            expect(status == 200, f"{harm}: a past game cannot be read.")
        expect(playing.play(table, rng, 2) == 2, f"{harm}: play does not go on.")
        table.expect_no_faults()
    shutil.rmtree(folder)
    return lost


def run(folder: Path, power_cuts: int, each: int, seed: int) -> Figures:
    rng = random.Random(seed)
    evening = play_evening(folder / "evening", 5, rng)
    figures: Figures = {}
    for harm in HARMS:
        trials = power_cuts if harm == "power cut" else each
        lost = Counter(trial(evening, folder / "trial", harm, rng) for _ in range(trials))
        figures[harm] = f"{trials} valid, {lost[0]} with every move, at most {max(lost)} moves back"
    return figures


@click.command(help=__doc__)
@click.option("--power-cuts", default=100, type=click.IntRange(1, 10_000))
@click.option("--each", default=10, type=click.IntRange(1, 1000), help="Trials of each kind of damage.")
@click.option("--seed", default=1)
def main(power_cuts: int, each: int, seed: int) -> None:
    report(partial(run, power_cuts=power_cuts, each=each, seed=seed))


if __name__ == "__main__":
    main()
