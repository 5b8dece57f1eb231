"""Kills the table at random moments, and checks that no move is lost or made twice."""

import random
import shutil
import sqlite3
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import click

from companion.cli.games import GAMES
from companion.storage import schema
from companion.storage.folder import BEHIND_NAME, FILE_NAME, SPARE_NAME, is_exchanging, set_aside
from companion.storage.guarded import GuardedStore
from companion.storage.inspection import Damaged, peek
from tests.stress import playing
from tests.stress.served import GONE, Figures, Json, Served, expect, report, wait_until


class Party:
    """Remembers what it was told, as the players would."""

    def __init__(self, table: Served, rng: random.Random) -> None:
        self.table, self.rng = table, rng
        self.acknowledged: list[tuple[str, Json]] = []
        self.unanswered: tuple[str, Json] | None = None
        self.took = [0.01]
        self.seen: str | None = None  # The position, unless something has been sent since.

    def take_turn(self, sending: Callable[[], None] = lambda: None) -> None:
        self.seen = playing.position(self.table)
        move = playing.choose(self.table, self.rng)
        if move and self.rng.random() < 0.05 and self.table.view()["table"]["can_undo"]:
            move = {"do": "undo", "confirm": True}
        sending()
        if move:
            self.unanswered = f"move-{len(self.acknowledged)}", move
            self.send()
        else:
            self.seen = None
            playing.begin(self.table)

    def send(self) -> None:
        assert self.unanswered
        request, move = self.unanswered
        began = time.monotonic()
        playing.post(self.table, move, request)
        self.took.append(time.monotonic() - began)
        self.acknowledged.append(self.unanswered)
        self.unanswered = self.seen = None

    def audit(self, data: Path | None = None) -> bool:
        """Returns whether the unanswered move was stored."""
        stored = [
            entry["request"][1] for entry in playing.journal(data or self.table.data) if "request" in entry
        ]
        told = [request for request, _ in self.acknowledged]
        landed = self.unanswered is not None and stored == [*told, self.unanswered[0]]
        expect(landed or stored == told, f"Acknowledged {told[-3:]}, but stored {stored[-3:]}.")
        return landed

    def come_back(self, landed: bool) -> None:
        position = playing.position(self.table)
        expect(landed or self.seen in (None, position), "The game is not where it was.")
        if self.table.view()["table"]["playing"]:
            expect("back where it was" in self.table.notice(), "The display does not say what to lay out.")
        if self.unanswered:
            self.send()
            expect(not landed or playing.position(self.table) == position, "A move was made twice.")


def run(folder: Path, kills: int, seed: int) -> Figures:
    rng = random.Random(seed)
    moments: Counter[str] = Counter()
    with Served(folder) as table:
        began = time.monotonic()
        table.start()
        start_up = time.monotonic() - began
        table.join(1, 2, 3, 4)
        party = Party(table, rng)
        while moments.total() < kills:
            for _ in range(rng.randint(1, 3)):
                party.take_turn()
            # Timed by the moves themselves, so that on any machine most kills land inside one.
            killer = threading.Timer(rng.uniform(0, 1.5) * statistics.median(party.took), table.process.kill)
            with suppress(*GONE):
                party.take_turn(killer.start)
                while True:
                    party.take_turn()
            killer.join()
            table.kill()
            landed = party.audit()
            moments["with a move stored but not answered" if landed else _moment(party)] += 1
            if rng.random() < 0.1 and moments.total() < kills:
                table.launch()
                time.sleep(rng.uniform(0.6, 1.0) * start_up)
                table.kill()
                moments["around start-up"] += 1
            began = time.monotonic()
            table.start()
            start_up = time.monotonic() - began
            party.come_back(landed)
            expect("damaged" not in table.printed, "A kill was taken for damage.")
        games = len(table.ok("GET", "/api/games")["games"])
        table.stop()
        party.audit()
        table.expect_no_faults()
    return {"kills": moments.total(), **moments, "moves": len(party.acknowledged), "games": games}


def run_mending(folder: Path, kills: int, seed: int) -> Figures:
    rng = random.Random(seed)
    moments: Counter[str] = Counter()
    with Served(folder) as table:

        def kill_once_mending(mended: int, delay: float) -> None:
            try:
                wait_until(lambda: is_exchanging(table.data) or len(set_aside(table.data)) > mended)
                time.sleep(delay)
            finally:
                table.process.kill()

        table.start()
        table.join(1, 2, 3, 4)
        party = Party(table, rng)
        for _ in range(kills):
            party.take_turn()
            # Until then, to delete the database and then kill the table is to destroy the only copy.
            wait_until(partial(_spare_is_in_step, table.data))
            when = len(set_aside(table.data)), rng.uniform(0, 0.02)
            killer = threading.Thread(target=kill_once_mending, args=when)
            (table.data / FILE_NAME).unlink()
            killer.start()
            with suppress(*GONE):
                while True:
                    party.take_turn()
            killer.join()
            table.kill()
            moments["during the mending" if is_exchanging(table.data) else "just after it"] += 1
            # A copy, so that the table itself has the mending to finish.
            with closing(GuardedStore(shutil.copytree(table.data, folder / "copy"), GAMES)) as copy:
                pass
            landed = party.audit(copy.data_dir)
            shutil.rmtree(copy.data_dir)
            table.start()
            if party.unanswered:
                party.send()
            else:
                expect(landed or party.seen in (None, playing.position(table)), "The game has changed.")
        table.stop()
        party.audit()
        table.expect_no_faults()
    return {"kills": kills, **moments, "moves": len(party.acknowledged)}


def _spare_is_in_step(data: Path) -> bool:
    with (
        suppress(Damaged, sqlite3.Error),
        peek(data / FILE_NAME) as file,
        peek(data / SPARE_NAME) as spare,
    ):
        return schema.position(file) == schema.position(spare) and not (data / BEHIND_NAME).exists()
    return False


def _moment(party: Party) -> str:
    return "with a move sent but not stored" if party.unanswered else "between moves"


@click.command(help=__doc__)
@click.option("--kills", default=1000, type=click.IntRange(1, 10_000))
@click.option("--seed", default=1)
@click.option("--mending", is_flag=True, help="Delete the database in play, and kill as that is mended.")
def main(kills: int, seed: int, mending: bool) -> None:
    report(partial(run_mending if mending else run, kills=kills, seed=seed))


if __name__ == "__main__":
    main()
