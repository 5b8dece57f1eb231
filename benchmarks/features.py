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
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from benchmarks.workload import GAME, STARTER, compile_sources, random_game
from companion.decks.sheets import write_sheet
from companion.games.processing.cards import Deck, Lot
from companion.panel import SEATS
from companion.records import lines
from companion.records.journal import Entry
from companion.storage import store as stored
from tests.stress import playing
from tests.stress.served import HOST, Json, Served, expect

Timings = defaultdict[str, list[float]]


def median_ms(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def fetch(table: Served, path: str, method: str = "GET", body: object = None) -> None:
    key = (table.data / "host/key").read_text() if path.startswith("host/") else None
    status, answer = table.call(method, f"/api/{path}", body, key)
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
        timings["league table, first visit"].append(median_ms(partial(fetch, table, "leagues"), 1))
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
            "what an undo would take back": "undo",
            "the table log": "log",
            "the lobby": "lobby",
            "history, first page": "games?limit=30",
            "history, every game": "games",
            "league table, later visits": "leagues",
            "league sheet": "leagues/processing.csv",
            "recap": f"games/{count + 1}/recap",
            "move-by-move replay": f"games/{count + 1}/replay",
            "download a record": f"games/{count + 1}/record",
            "host page: status": "host/status",
            "host page: settings": "host/fields",
            "host page: doctor": "host/doctor",
        }.items():
            timings[name].append(median_ms(partial(fetch, table, path)))

        def restart() -> None:
            table.kill()
            table.start()
            table.view()

        timings["start, and resume"].append(median_ms(restart, 7))
        fetch(table, "games/live", "DELETE")
        ids = iter(range(count + 2, 0, -1))
        timings["delete a game"].append(median_ms(lambda: fetch(table, f"games/{next(ids)}", "DELETE"), 2))
        timings["host page: backup"].append(median_ms(partial(fetch, table, "host/backup"), 3))
        for name, words in {
            "`backup`": ("backup", folder / "backup.zip", "--data", table.data),
            "`restore`": ("restore", folder / "backup.zip", "--data", folder / "restored"),
            "`table-card`": ("table-card", folder / "card.pdf", "--address", HOST, "--data", table.data),
        }.items():
            timings[name].append(median_ms(partial(command, *words), 3))


def with_boxes(folder: Path, boxes: int, timings: Timings) -> None:
    deck = Deck(
        tuple(replace(lot, id=f"{lot.id}-{box}") for box in range(boxes) for lot in STARTER.lots),
        tuple(replace(each, id=f"{each.id}-{box}") for box in range(boxes) for each in STARTER.agendas),
    )
    with Served(folder) as table:
        sheet, record, pdf = folder / "deck.csv", folder / "game.jsonl", folder / "out.pdf"
        sheet.write_bytes(write_sheet(GAME.deck_format, deck))
        game = random_game(random.Random(1), deck)
        record.write_bytes(lines.write(game))
        for name, words in {
            "`deck check`": ("deck", "check", sheet),
            "`deck import`": ("deck", "import", sheet, "--replace", "--data", table.data),
            "`deck labels`": ("deck", "labels", sheet, "--out", pdf),
            "`deck cards`": ("deck", "cards", sheet, "--out", pdf),
            "`replay`, one record a box": ("replay", *[record] * boxes),
        }.items():
            timings[name].append(median_ms(partial(command, *words), 3))
        table.start()
        timings["upload a sheet"].append(
            median_ms(partial(fetch, table, "decks/big", "PUT", sheet.read_bytes()))
        )
        for name, path in {
            "export a sheet": "/sheet.csv",
            "open it in the editor": "",
            "download its cards": "/cards.pdf",
        }.items():
            timings[name].append(median_ms(partial(fetch, table, f"decks/big{path}"), 3))
        timings["save a card in the editor"].append(median_ms(partial(rename_a_lot, table, iter(deck.lots))))
        table.join(*SEATS)
        settings = {"game": "processing", "deck": "big", "overseer": 1, "abandon": True}
        timings["start a game"].append(median_ms(partial(fetch, table, "games", "POST", settings)))
        timings["the faces to choose from"].append(median_ms(partial(fetch, table, "cards")))
        moves = defaultdict(list)
        for move in msgspec.to_builtins(game.moves):
            moves[move["do"]].append(median_ms(partial(playing.post, table, move), 1))
        for kind in ("hold", "flip", "vote", "pick"):
            timings[f"post a `{kind}`"].append(statistics.median(moves[kind]))


def rename_a_lot(table: Served, lots: Iterator[Lot]) -> None:
    lot = next(lots)
    was, now = ({"pile": "lots", "card": each} for each in (lot, replace(lot, name="Renamed")))
    fetch(table, "decks/big/edits", "POST", msgspec.json.encode({"was": was, "now": now}))


def next_in_rat_race(table: Served) -> Json | None:
    """The move that carries the story on."""
    offered = (move for seat in table.tokens for move in table.view(seat)["moves"])
    return next((move for move in offered if move["do"] in ("draw", "defend", "suggest")), None)


def with_rat_race(folder: Path, players: int, timings: Timings) -> None:
    with Served(folder) as table:
        table.start()
        table.join(*SEATS[:players])
        start = partial(fetch, table, "games", "POST", {"game": "rat-race", "liaison": 1, "abandon": True})
        timings["start a game"].append(median_ms(start))
        moves = []
        while move := next_in_rat_race(table):
            moves.append(median_ms(partial(playing.post, table, move), 1))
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
            ("players of Rat Race", with_rat_race, (4, 6)),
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
