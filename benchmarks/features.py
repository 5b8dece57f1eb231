"""Every other feature, through HTTP and the command line, on a usual input and a large one.

python -m benchmarks.features
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.workload import GAME, STARTER, compile_sources, random_game
from companion.decks.sheets import write_sheet
from companion.games.processing.cards import Deck
from companion.records import lines
from companion.records.journal import Entry
from companion.storage import store as stored
from tests.stress import playing
from tests.stress.served import Served, expect

Timings = defaultdict[str, list[float]]


def median_ms(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def fetch(table: Served, path: str, method: str = "GET", body: object = None) -> None:
    status, answer = table.call(method, f"/api/{path}", body)
    expect(status == 200, f"{path}: {answer!r}")


def command(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "companion", *map(str, words)], check=True, capture_output=True)


def store_games(data_dir: Path, count: int) -> None:
    rng = random.Random(count)
    played = [random_game(rng) for _ in range(20)]
    with closing(stored.Store(data_dir)) as store:
        for game_id in range(1, count + 1):
            game = played[game_id % len(played)]
            store.write(
                *stored.add_game(game_id, GAME.name, game.header.players, "starter", game.header, {}),
                *(
                    stored.append(game_id, number, Entry((move,)))
                    for number, move in enumerate(game.moves, 1)
                ),
                stored.set_result(game_id, GAME.result(game.state)),
            )


def with_stored_games(folder: Path, count: int, timings: Timings) -> None:
    with Served(folder) as table:
        store_games(table.data, count)
        table.start()
        table.join(1, 2, 3, 4, 5, 6)
        rng = random.Random(1)
        playing.begin(table)
        playing.play(table, rng)
        playing.begin(table)
        playing.play(table, rng, most=20)
        moves, undos = [], []
        for _ in range(200):
            moves.append(median_ms(partial(playing.post, table, playing.choose(table, rng) or {}), 1))
            undos.append(median_ms(partial(playing.post, table, {"do": "undo"}), 1))
        timings["post a move"].append(statistics.median(moves))
        timings["undo"].append(statistics.median(undos))
        for name, path in {
            "the lobby": "lobby",
            "history, first page": "games?limit=30",
            "history, every game": "games",
            "league table": "leagues",
            "recap": f"games/{count + 1}/recap",
            "move-by-move replay": f"games/{count + 1}/replay",
            "download a record": f"games/{count + 1}/record",
        }.items():
            timings[name].append(median_ms(partial(fetch, table, path)))

        def restart() -> None:
            table.kill()
            table.start()
            table.view()

        timings["start, and resume"].append(median_ms(restart, 7))
        backups = (folder / f"backup-{number}" for number in range(3))
        timings["`backup`"].append(
            median_ms(lambda: command("backup", next(backups), "--data", table.data), 3)
        )


def with_boxes(folder: Path, boxes: int, timings: Timings) -> None:
    deck = Deck(
        tuple(replace(lot, id=f"{lot.id}-{box}") for box in range(boxes) for lot in STARTER.lots),
        tuple(replace(each, id=f"{each.id}-{box}") for box in range(boxes) for each in STARTER.agendas),
    )
    with Served(folder) as table:
        sheet, record, pdf = folder / "deck.csv", folder / "game.jsonl", folder / "out.pdf"
        sheet.write_bytes(write_sheet(GAME.deck_format, deck))
        record.write_bytes(lines.write(random_game(random.Random(1), deck)))
        for name, words in {
            "`deck check`": ("deck", "check", sheet),
            "`deck labels`": ("deck", "labels", sheet, "--out", pdf),
            "`deck cards`": ("deck", "cards", sheet, "--out", pdf),
            "`replay`, one record a box": ("replay", *[record] * boxes),
        }.items():
            timings[name].append(median_ms(partial(command, *words), 3))
        table.start()
        timings["upload a sheet"].append(
            median_ms(partial(fetch, table, "decks/big", "PUT", sheet.read_bytes()))
        )
        timings["export a sheet"].append(median_ms(partial(fetch, table, "decks/big/sheet.csv")))
        table.join(1, 2, 3, 4)
        start = partial(fetch, table, "games", "POST", {**playing.DEALT, "deck": "big", "abandon": True})
        timings["start a game"].append(median_ms(start))
        rng = random.Random(1)
        moves = [
            median_ms(partial(playing.post, table, playing.choose(table, rng) or {}), 1) for _ in range(60)
        ]
        timings["post a move"].append(statistics.median(moves))


def with_lines(folder: Path, lines: int, timings: Timings) -> None:
    folder.mkdir()
    header = {"format": 1, "game": "scoreboard", "players": [{"seat": 1, "name": "Red"}]}
    point = {"do": "score", "player": 1, "track": "vp", "by": 1}
    (folder / "game.jsonl").write_bytes(msgspec.json.Encoder().encode_lines([header, *[point] * lines]))
    timings["`replay`"].append(median_ms(partial(command, "replay", folder / "game.jsonl"), 3))


def main() -> None:
    compile_sources()
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as scratch:
        for unit, measure, sizes in (
            ("stored games", with_stored_games, (0, 200, 2000)),
            ("boxes of 48 cards", with_boxes, (1, 10)),
            ("lines in a record", with_lines, (200, 2000, 20_000)),
        ):
            timings: Timings = defaultdict(list)
            for size in sizes:
                measure(Path(scratch, f"{unit}-{size}"), size, timings)
            print(f"| ms, by {unit} | {' | '.join(map(str, sizes))} |\n|---|{'---|' * len(sizes)}")
            for name, times in timings.items():
                cells = [f"{each:.1f}" if each < 100 else f"{each:.0f}" for each in times]
                print(f"| {name} | {' | '.join(cells)} |")
            print()


if __name__ == "__main__":
    main()
