"""Fills, freezes and stalls the table's disk while votes are pressed, and then mends it."""

import os
import random
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import click

from tests.stress import playing
from tests.stress.served import Figures, Json, Screen, Served, expect, report, traced, wait_until

_FATES = ("process", "probe", "free")
_SMALL = 1000  # Bytes: less than any page, but enough for Python to find its temporary folder.


@contextmanager
def _size_limit(table: Served) -> Iterator[None]:
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (_SMALL, resource.RLIM_INFINITY))
    yield
    _lift_size_limit(table)


def _lift_size_limit(table: Served) -> None:
    resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@contextmanager
def _size_limit_at_start(table: Served) -> Iterator[None]:
    table.kill()
    table.start(["prlimit", f"--fsize={_SMALL}:unlimited"])
    yield
    _lift_size_limit(table)


def _injected(calls: str, fault: str, table: Served) -> AbstractContextManager[None]:
    return traced(table, table.data.parent / "trace", f"-etrace={calls}", f"-einject={calls}:{fault}")


@contextmanager
def _full_at_start(table: Served) -> Iterator[None]:
    table.stop()
    filler = table.data.parent / "filler"
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        for _ in range(10_000):
            file.write(bytes(4096))
    table.start()
    yield
    filler.unlink()


@contextmanager
def _read_only_at_start(table: Served) -> Iterator[None]:
    table.kill()
    subprocess.run(["mount", "-o", "remount,ro", table.data.parent], check=True)
    table.start()
    yield
    subprocess.run(["mount", "-o", "remount,rw", table.data.parent], check=True)


Outage = Callable[[Served], AbstractContextManager[None]]

OUTAGES: dict[str, Outage] = {
    "no file may grow": _size_limit,
    "no file may grow, from the start": _size_limit_at_start,
}
TRACED_OUTAGES: dict[str, Outage] = {
    "writes say that the disk is full": partial(_injected, "pwrite64", "error=ENOSPC"),
    "writes say that the disk is read-only": partial(_injected, "pwrite64", "error=EROFS"),
    "writes land but syncs fail": partial(_injected, "fsync,fdatasync", "error=EIO"),
    "each sync stalls for two seconds": partial(_injected, "fsync,fdatasync", "delay_enter=2000000"),
}
MOUNTED_OUTAGES: dict[str, Outage] = {
    "a full file system at the start": _full_at_start,
    "a read-only file system at the start": _read_only_at_start,
}


def _three_votes(table: Served, rng: random.Random) -> tuple[str, list[Json]]:
    """A slot that three players in turn can vote on, and their votes."""
    for _ in range(100):
        playing.begin(table)
        playing.play_to_a_vote(table, rng)
        game = table.view()["game"]
        lot = game["belt"][-1]
        if lot["open"] >= 3:
            seats = [(game["turn"] + step - 1) % 3 + 1 for step in range(3)]
            return lot["slot"], [
                {"seat": seat, "lot": lot["card"], "fate": fate}
                for seat, fate in zip(seats, _FATES, strict=True)
            ]
    raise AssertionError("No lot has room for three votes.")


def trial(folder: Path, outage: Outage, seed: int = 1) -> str:
    """Returns what the players were told."""
    rng = random.Random(seed)
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3)
        slot, votes = _three_votes(table, rng)
        with outage(table):
            display = Screen(table)
            for vote in votes:
                table.press(f"slot-{slot.lower()}")
                table.press(f"seat{vote['seat']}-{vote['fate']}")
            told: str = wait_until(lambda: display.view["trouble"], "the players to be told")
            wait_until(lambda: _warning_is_lit(table), "the lights to warn")
        wait_until(lambda: display.view["trouble"] is None, "the warning to go")
        table.ok("GET", "/api/lobby")  # Queued behind the presses.
        display.close()
        before = playing.position(table)
        table.kill()
        actions = [action for entry in playing.journal(table.data) for action in entry["actions"]]
        stored = [{key: each[key] for key in votes[0]} for each in actions if each["do"] == "vote"]
        expect(stored == votes, f"Pressed {votes}, but stored {stored}.")
        table.start()
        expect(playing.position(table) == before, "The saved game is not the one that was shown.")
        expect(playing.play(table, rng, 3) == 3, "Play does not go on.")
        expect("damaged" not in table.printed, f"A bad disk was taken for damage:\n{table.printed}")
        table.expect_no_faults()
    return told


def _warning_is_lit(table: Served) -> bool:
    strip = table.ok("GET", "/api/simulator/leds")
    first, count = strip["segments"]["fates"]
    colors = set(strip["pixels"][first : first + count])
    red, green, blue = bytes.fromhex(colors.pop()[1:])
    return not colors and red > green > blue


def run(folder: Path, mounts: bool) -> Figures:
    figures: Figures = {}
    for number, (name, outage) in enumerate(
        (OUTAGES | TRACED_OUTAGES | (MOUNTED_OUTAGES if mounts else {})).items()
    ):
        place = folder / str(number)
        place.mkdir()
        with ExitStack() as stack:
            if name in MOUNTED_OUTAGES:
                subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", place], check=True)
                stack.callback(subprocess.run, ["umount", str(place)], check=True)
            figures[name] = f"3 of 3 votes, in order. Told: {trial(place, outage)}"
    return figures


@click.command(help=__doc__)
@click.option(
    "--mounts/--no-mounts",
    default=True,
    help="Also use small real file systems, which only this rig can see.",
)
@click.option("--unshared", is_flag=True, hidden=True)
def main(mounts: bool, unshared: bool) -> None:
    if mounts and not unshared:
        again = [sys.executable, "-m", "tests.stress.disks", "--mounts", "--unshared"]
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", *again])
    report(partial(run, mounts=mounts))


if __name__ == "__main__":
    main()
