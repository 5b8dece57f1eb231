"""Plays among abandoned sockets and streams, slow senders and spectators, with everyone acting at once."""

import json
import random
import resource
import socket
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import click
import msgspec

from companion.cli.games import GAMES
from companion.games.protocol import Choice
from companion.records import lines
from tests.stress import playing
from tests.stress.served import (
    CODE,
    PATIENCE,
    Figures,
    Json,
    Phone,
    Screen,
    Served,
    expect,
    report,
    wait_until,
)

SEATS = range(1, 7)
_MEMORY_CAP = 256 * 2**20  # On top of what the table has reserved when idle.


@contextmanager
def slow_senders(table: Served, count: int) -> Iterator[None]:
    """Half never finish their headers, and half never finish their body."""
    start = f"POST /api/moves HTTP/1.1\r\nAuthorization: Bearer {CODE}\r\n".encode()
    links = [
        table.dial(start + (b"X-Slow: " if number % 2 else b"Content-Length: 60000\r\n\r\n"))
        for number in range(count)
    ]
    done = threading.Event()

    def drip() -> None:
        while not done.wait(0.2):
            for link in links:
                with suppress(OSError):
                    link.send(b" ")

    dripping = threading.Thread(target=drip, daemon=True)
    dripping.start()
    try:
        yield
    finally:
        done.set()
        dripping.join()
        for link in links:
            link.close()


def expect_current(table: Served, screens: Sequence[Screen | Phone]) -> None:
    def current(screen: Screen | Phone) -> bool:
        expect(screen.live, f"The screen of {screen.seat or 'a spectator'} was cut off.")
        return screen.view == table.view(screen.seat)

    for screen in screens:
        wait_until(partial(current, screen), "a screen to catch up")


def play_in_a_crowd(
    table: Served, rng: random.Random, abandoned: int, slow: int, spectators: int, most_moves: int = 10_000
) -> Figures:
    """The spectators come first, so they are the oldest. Each seat's phone has also slept twice."""
    with ExitStack() as stack:
        phones = [Phone(table, seat) for seat in SEATS]
        kinds = cycle([Phone, partial(Phone, lean=False), Screen])
        screens = [*phones, *(kind(table) for kind in islice(kinds, spectators))]
        for screen in screens:
            stack.callback(screen.close)
        for number, seat in enumerate([*SEATS, *SEATS, *[None] * abandoned][:abandoned]):
            stack.enter_context(table.abandon_socket(seat) if number % 4 else table.abandon_stream(seat))
        stack.enter_context(slow_senders(table, slow))
        playing.begin(table)
        waits: list[float] = []
        while len(waits) < most_moves and (move := playing.choose(table, rng)):
            began = time.monotonic()
            answer = phones[move["seat"] - 1].move(move)
            expect(answer["status"] == 200, f"A move was answered with {answer}")
            waits.append(1000 * (time.monotonic() - began))
            expect_current(table, phones)
        expect_current(table, screens)
        return {
            "moves": len(waits),
            "live screens": len(screens),
            "ms to acknowledge, median": round(statistics.median(waits), 1),
            "ms to acknowledge, longest": round(max(waits), 1),
            "MB of memory": round(table.status("VmRSS") / 1024),
        }


def scramble(table: Served, seed: int) -> Figures:
    """Six seats press, scan, tap and post at once, from one game's first lot to its end."""
    lots = [lot["id"] for lot in table.ok("GET", "/api/decks/starter")["deck"]["lots"]]
    game_id = table.begin(agendas="dealt")
    deadline = time.monotonic() + 5 * PATIENCE

    def act(phone: Phone) -> list[str]:
        seat = phone.seat
        rng = random.Random(f"{seed} {seat}")
        accepted: list[str] = []
        while (view := phone.view)["table"]["playing"]:
            expect(time.monotonic() < deadline, "The game does not end.")
            luck = rng.random()
            if luck < 0.03:
                table.press(f"slot-{rng.choice('abcde')}")
                table.press(f"seat{seat}-{rng.choice(['process', 'probe', 'free'])}")
            elif luck < 0.15:
                table.ok("POST", "/api/simulator/reader", f"{rng.choice(lots)}\r".encode())
            elif not view["moves"] and view["game"]["phase"] != "flip":
                time.sleep(0.005)
            else:
                move = rng.choice(view["moves"] or [{"do": "flip", "card": rng.choice(lots)}])
                request = f"{seat}-{len(accepted)}"
                if luck < 0.3:
                    status = table.move(move, seat, id=request).status
                else:
                    status = phone.move(move, id=request)["status"]
                expect(status in (200, 409), f"A move was answered with {status}.")
                accepted += [request] * (status == 200)
        return accepted

    with ExitStack() as stack, ThreadPoolExecutor(len(SEATS)) as pool:
        phones = [stack.enter_context(closing(Phone(table, seat))) for seat in SEATS]
        accepted = [request for each in pool.map(act, phones) for request in each]
        expect_current(table, phones)
    timeline, stop = lines.replay(GAMES, table.call("GET", f"/api/games/{game_id}/record").body)
    expect(stop is None, f"The history is not legal: {stop}")
    shown: Json = table.view()["game"]
    replayed = timeline.game.public(timeline.state, Choice()).game
    expect(json.loads(msgspec.json.encode(replayed)) == shown, "The history is not the game that was shown.")
    table.stop()
    entries = playing.journal(table.data, game_id)
    stored = [entry["request"][1] for entry in entries if "request" in entry]
    expect(sorted(stored) == sorted(accepted), "The moves stored are not those that were accepted.")
    return {"posted": len(stored), "pressed or scanned": len(entries) - len(stored) - 1}


def refuse_excess(table: Served) -> Figures:
    reserved = table.status("VmSize") * 1024
    resource.prlimit(table.process.pid, resource.RLIMIT_AS, (reserved + _MEMORY_CAP, resource.RLIM_INFINITY))

    def sent(method: str, path: str, body: bytes) -> int:
        status, answer = table.call(method, path, body)
        expect(json.loads(answer)["error"]["message"], "A refusal gave no reason.")
        return status

    def announced(length: int) -> int:
        with table.dial(b"PUT /api/decks/big HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % length) as link:
            return int(link.recv(12, socket.MSG_WAITALL).split()[1])

    move, sheet = partial(sent, "POST", "/api/moves"), partial(sent, "PUT", "/api/decks/big")
    excesses: dict[str, Callable[[], int]] = {
        "a move of 1 MB": partial(move, b'{"move": "%b"}' % (b"x" * 10**6)),
        "a move nested 30,000 deep": partial(
            move, b'{"move": {"do": %b%b}}' % (b"[" * 30_000, b"]" * 30_000)
        ),
        "a number of 60,000 digits": partial(move, b'{"move": {"seat": %b}}' % (b"9" * 60_000)),
        "settings nested 900 deep": partial(
            sent, "POST", "/api/games", b'{"abandon": true, "rules": %b%b}' % (b"[" * 900, b"]" * 900)
        ),
        "a sheet of 5 MB": partial(sheet, b"lot,x\n" * (5 * 10**6 // 6)),
        "a sheet of 400,000 columns": partial(sheet, b"type,id" + b"," * 400_000),
        "a body of 10 GB": partial(announced, 10**10),
    }
    figures: Figures = {}
    for name, excess in excesses.items():
        began = time.monotonic()
        status = excess()
        expect(status in (400, 413), f"{name} was answered with {status}.")
        figures[name] = f"{status} in {1000 * (time.monotonic() - began):.0f} ms"
    table.ok("GET", "/api/games")
    return figures


def run(folder: Path, abandoned: int, slow: int, spectators: int, seed: int) -> Figures:
    rng = random.Random(seed)
    with Served(folder) as table:
        table.start()
        table.join(*SEATS)
        figures: Figures = {
            "alone": play_in_a_crowd(table, rng, 0, 0, 0),
            "in the crowd": play_in_a_crowd(table, rng, abandoned, slow, spectators),
            **refuse_excess(table),
            "all at once": scramble(table, seed),
        }
        table.expect_no_faults()
    return figures


@click.command(help=__doc__)
@click.option("--abandoned", default=200, type=click.IntRange(0, 700))
@click.option("--slow", default=40, type=click.IntRange(0, 700))
@click.option("--spectators", default=20, type=click.IntRange(0, 200))
@click.option("--seed", default=1)
def main(abandoned: int, slow: int, spectators: int, seed: int) -> None:
    report(partial(run, abandoned=abandoned, slow=slow, spectators=spectators, seed=seed))


if __name__ == "__main__":
    main()
