"""Stores a sample of today's data format for the tests. Once a format is released, its sample is final."""

import json
import random
import subprocess
import sys
from importlib import resources
from pathlib import Path

from companion.storage.schema import FORMAT
from tests.stress import playing
from tests.stress.served import Figures, Json, Served, report

SAMPLES = Path(__file__).parent / "samples"


def facts(table: Served) -> Json:
    """What must still be there, however the views grow."""
    view = table.view()
    return {
        "seats": [each["name"] for each in view["table"]["seats"]],
        "hands": [[each["card"] for each in table.view(seat)["you"]["hand"]] for seat in table.tokens],
        "belt": [[lot["card"], lot["slot"], lot["votes"]] for lot in view["game"]["belt"]],
        "turn": view["game"]["turn"],
        "games": [[each["id"], each["result"]] for each in table.ok("GET", "/api/games")["games"]],
        "moves": table.call("GET", "/api/games/1/record").body.decode().splitlines()[1:],
        "lots": [lot["name"] for lot in table.ok("GET", "/api/decks/ours")["deck"]["lots"]],
    }


def run(folder: Path) -> Figures:
    rng = random.Random(1)
    backup = SAMPLES / f"format-{FORMAT}.zip"
    SAMPLES.mkdir(exist_ok=True)
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3)
        sheet = resources.files("companion.games.processing") / "starter.csv"
        table.ok("PUT", "/api/decks/ours", sheet.read_bytes())
        playing.begin(table)
        playing.play(table, rng)
        playing.begin(table)
        playing.play(table, rng, 12)
        playing.post(table, playing.play_to_a_vote(table, rng), "kept")
        playing.post(table, playing.play_to_a_vote(table, rng))
        playing.post(table, {"do": "undo"})
        known = {"tokens": table.tokens, "facts": facts(table)}
        subprocess.run(
            [sys.executable, "-m", "companion", "backup", backup, "--data", table.data], check=True
        )
    backup.chmod(0o644)
    backup.with_suffix(".json").write_text(json.dumps(known) + "\n")
    return {"sample": backup}


if __name__ == "__main__":
    report(run)
