"""Kills the table at random moments, and checks that no move is lost or made twice."""

import random
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from tests.stress import playing
from tests.stress.served import GONE, Figures, Json, Served, expect, report

_LONGEST_LIFE = 20  # In looks at the position, so that there is time for a few moves on any machine.


class Party:
    """Remembers what it was told, as the players would."""

    def __init__(self, table: Served, rng: random.Random) -> None:
        self.table, self.rng = table, rng
        self.acknowledged: list[tuple[str, Json]] = []
        self.unanswered: tuple[str, Json] | None = None
        self.seen: str | None = None  # The position, unless something has been sent since.

    def play(self) -> None:
        while True:
            self.seen = playing.position(self.table)
            move = playing.choose(self.table, self.rng)
            if move is None:
                self.seen = None
                playing.begin(self.table)
                continue
            if self.rng.random() < 0.05 and self.table.view()["table"]["can_undo"]:
                move = {"do": "undo", "confirm": True}
            self.unanswered = f"move-{len(self.acknowledged)}", move
            self.send()

    def send(self) -> None:
        assert self.unanswered
        request, move = self.unanswered
        playing.post(self.table, move, request)
        self.acknowledged.append(self.unanswered)
        self.unanswered = self.seen = None

    def audit(self) -> bool:
        """Returns whether the unanswered move was stored."""
        stored = [entry["request"][1] for entry in playing.journal(self.table.data) if "request" in entry]
        told = [request for request, _ in self.acknowledged]
        landed = self.unanswered is not None and stored == [*told, self.unanswered[0]]
        expect(landed or stored == told, f"Acknowledged {told[-3:]}, but stored {stored[-3:]}.")
        return landed

    def come_back(self, landed: bool) -> None:
        position = playing.position(self.table)
        expect(landed or self.seen in (None, position), "The game is not where it was.")
        if self.table.view()["table"]["playing"]:
            expect("back where it was" in self.table.notice(), "The display does not say what to lay out.")
        expect("damaged" not in self.table.printed, "A kill was taken for damage.")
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
            began = time.monotonic()
            playing.position(table)
            life = rng.uniform(0, _LONGEST_LIFE) * (time.monotonic() - began)
            killer = threading.Timer(life, table.process.kill)
            killer.start()
            with suppress(*GONE):
                party.play()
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
        games = len(table.ok("GET", "/api/games")["games"])
        table.stop()
        party.audit()
        table.expect_no_faults()
    return {"kills": moments.total(), **moments, "moves": len(party.acknowledged), "games": games}


def _moment(party: Party) -> str:
    return "with a move sent but not stored" if party.unanswered else "between moves"


@click.command(help=__doc__)
@click.option("--kills", default=1000, type=click.IntRange(1, 10_000))
@click.option("--seed", default=1)
def main(kills: int, seed: int) -> None:
    report(partial(run, kills=kills, seed=seed))


if __name__ == "__main__":
    main()
