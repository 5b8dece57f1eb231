"""Stores a sample of a checkout's data for the tests. Once a format is released, its sample is final."""

import json
import os
import random
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import click

from tests.stress import playing
from tests.stress.served import Figures, Json, Served, report, wait_until

SAMPLES = Path(__file__).parent / "samples"
WIRING = '{"undo": 5}'

_SCORES = [
    {"kind": "cows", "fate": "free", "vp": 1, "mad": 0},
    {"kind": "hipsters", "fate": "probe", "vp": 0, "mad": 1},
]


def live_facts(table: Served) -> Json:
    """What must still be so, however the views grow."""
    view = table.view()
    return {
        "game": view["game"],
        "hands": [sorted(each["card"] for each in table.view(seat)["you"]["hand"]) for seat in table.tokens],
        "can": [view["table"]["can_undo"], view["table"]["can_redo"]],
    }


def stored_facts(table: Served) -> Json:
    games = table.ok("GET", "/api/games")["games"]
    return {
        "code": table.code,
        "seats": [each["name"] for each in table.view()["table"]["seats"]],
        "games": [
            {key: each[key] for key in ("id", "game", "started", "deck", "players", "result")}
            for each in games
        ],
        "moves": [_record(table, each["id"]).splitlines()[1:] for each in games if each["result"]],
        "sheets": [
            table.call("GET", f"/api/decks/{name}/sheet.csv").body.decode() for name in ("ours", "my-box")
        ],
    }


def _record(table: Served, game_id: int) -> str:
    return table.call("GET", f"/api/games/{game_id}/record").body.decode()


def _finished_games(table: Served, rng: random.Random) -> None:
    playing.begin(table)
    while table.view()["game"]["round"] == 1:
        playing.play(table, rng, 1)
    for move in ({"do": "undo", "confirm": True}, {"do": "redo"}, {"do": "undo", "confirm": True}):
        playing.post(table, move)
    playing.play(table, rng)

    table.begin(game="rat-race")
    while table.view()["table"]["playing"]:
        move = next(moves[0] for seat in table.tokens if (moves := table.view(seat)["moves"]))
        playing.post(table, move | ({"text": "Say “yes”\nto everything"} if move["do"] == "suggest" else {}))

    table.begin(game="scoreboard")
    for seat, track, by in ((1, "vp", 7), (2, "mad", 3), (3, "vp", -2), (4, "vp", 9)):
        playing.post(table, {"do": "score", "player": seat, "track": track, "by": by})
    playing.post(table, {"do": "undo"})
    playing.post(table, {"do": "finish"})


def _game_that_learns_cards(table: Served, rng: random.Random) -> None:
    table.begin(deck="my-box", abandon=True)
    for seat in table.tokens:
        playing.post(table, {"do": "hold", "seat": seat, "card": f"A0{seat}"})
    playing.post(table, {"do": "hold-unknown", "seat": 2})
    playing.post(
        table, {"do": "describe-own", "seat": 1, "agenda": {"id": "A01", "name": "Secret", "scores": _SCORES}}
    )
    for number in range(1, 10):
        if table.view()["game"]["phase"] == "flip":
            lot = {
                "id": f"L0{number}",
                "name": f"Löt {number}",
                "hipsters": 1,
                "cows": number % 3,
                "spaces": 5,
            }
            before = table.view()["prompt"]
            table.scan(f"L0{number}")
            wait_until(lambda: table.view()["prompt"] != before, "the question")  # noqa: B023
            playing.post(table, {"do": "describe-lot", "lot": lot})
    for number in range(3):
        playing.post(table, playing.play_to_a_vote(table, rng), f"vote-{number}")
    playing.post(table, {"do": "undo"})


def run(folder: Path, checkout: Path) -> Figures:
    rng = random.Random(1)
    os.chdir(checkout)
    os.environ["PYTHONPATH"] = str(checkout)
    companion = [sys.executable, "-m", "companion"]
    with Served(folder, config="") as table:
        table.start()
        for seat, name in enumerate(("Zoë", "O'Neil", "美咲", "Green"), 1):
            table.tokens[seat] = table.ok("POST", "/api/seats", {"seat": seat, "name": name})["token"]
        table.ok("PUT", "/api/decks/ours", Path("companion/games/processing/starter.csv").read_bytes())
        _finished_games(table, rng)
        drafting = table.begin(**playing.DEALT, deck="ours")
        playing.play(table, rng, 6)
        put_away = {"id": drafting, **live_facts(table)}
        # So that the spare is out of date, and the latest game is only in the log.
        table.stop()
        table.start()
        _game_that_learns_cards(table, rng)
        (table.data / "button-pins.json").write_text(WIRING)
        known = {
            "tokens": table.tokens,
            "put_away": put_away,
            "stored": stored_facts(table),
            "live": live_facts(table),
        }
        records = [_record(table, game_id) for game_id in (1, 2, 3)]
        name = SAMPLES / f"format-{json.loads(records[0].splitlines()[0])['format']}"
        subprocess.run([*companion, "backup", f"{name}.zip", "--data", table.data], check=True)
        with zipfile.ZipFile(f"{name}-folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in table.data.glob("*.*"):
                archive.write(path, path.name)
        playing.post(table, {"do": "redo"})
        known["redone"] = live_facts(table)
    replay = partial(subprocess.check_output, [*companion, "replay", "--json", "/dev/stdin"], text=True)
    known["records"] = [[record, json.loads(replay(input=record))] for record in records]
    Path(f"{name}.zip").chmod(0o644)
    name.with_suffix(".json").write_text(json.dumps(known) + "\n")
    return {"sample": name}


@click.command(help=__doc__)
@click.argument("checkout", default=".", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(checkout: Path) -> None:
    report(partial(run, checkout=checkout))


if __name__ == "__main__":
    main()
