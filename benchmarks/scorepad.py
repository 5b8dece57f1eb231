"""The scorepad after 20 entries and after 2,000, and the league after each new game, through HTTP.

python -m benchmarks.scorepad
"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.features import fetch, median_ms, store_games
from tests.stress import playing
from tests.stress.served import Served

SEATS = (1, 2, 3, 4)


def entry(shape: str, number: int) -> dict[str, object]:
    row, at = divmod(number, len(SEATS))
    if shape == "total":
        return {"do": "score", "player": SEATS[at], "track": "vp", "by": 7}
    return {"do": "enter", "player": SEATS[at], "row": row + 1, "points": 7}


def after_entries(table: Served, shape: str, count: int) -> str:
    fetch(table, "games", "POST", {"game": "scoreboard", "shape": shape, "abandon": True})
    for number in range(count):
        playing.post(table, entry(shape, number))
    post, undo = partial(playing.post, table), {"do": "undo"}
    steps = {
        "move": partial(post, entry(shape, count)),
        "undo": partial(post, undo),
        "correct the first": partial(post, {"do": "enter", "player": 1, "row": 1, "points": 8}),
        "undo that": partial(post, undo),
        "view": partial(fetch, table, "view"),
    }
    rounds = [[median_ms(step, 1) for step in steps.values()] for _ in range(100)]
    medians = map(statistics.median, zip(*rounds, strict=True))
    return ", ".join(f"{name} {ms:.2f} ms" for name, ms in zip(steps, medians, strict=True))


def league_visits(table: Served) -> str:
    visit = partial(fetch, table, "leagues")
    first, after_a_game = median_ms(visit, 1), []
    for _ in range(9):
        fetch(table, "games", "POST", {"game": "scoreboard", "abandon": True})
        playing.post(table, {"do": "finish"})
        after_a_game.append(median_ms(visit, 1))
    again = median_ms(visit, 9)
    return (
        f"first {first:.1f} ms, after a game {statistics.median(after_a_game):.1f} ms, again {again:.1f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Served(Path(scratch)) as table:
        store_games(table.data, 2000)
        table.start()
        table.join(*SEATS)
        print(f"league of 2,000 games: {league_visits(table)}")
        for shape in ("total", "rounds"):
            for count in (20, 2000):
                print(f"{shape}, {count} entries: {after_entries(table, shape, count)}")


if __name__ == "__main__":
    main()
