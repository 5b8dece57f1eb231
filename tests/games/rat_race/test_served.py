"""Whole games on the real server."""

import json
import subprocess
import sys

import pytest

from tests.games.rat_race.playing import SEATS
from tests.support.served import wait_until


@pytest.mark.parametrize("skipped", [(), ("applaud", "show")])
def test_a_script_that_posts_first_moves_finishes_and_its_record_replays(server, tmp_path, skipped):
    server.join(*SEATS)
    game_id = server.ok("POST", "/api/games", {"game": "rat-race", "liaison": 1})["id"]
    while (game := server.view()["game"])["phase"] != "over":
        offered = (move for seat in SEATS[::-1] for move in server.view(seat)["moves"][:1])
        move = next(move for move in offered if move["do"] not in skipped)
        assert server.move(move, move["seat"]).status == 200

    record = tmp_path / "game.jsonl"
    record.write_bytes(server.call("GET", f"/api/games/{game_id}/record").body)
    command = [sys.executable, "-m", "companion", "replay", "--json", str(record)]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == {"game": game}


def test_a_whole_game_through_the_pins(server):
    def press(button, until):
        server.down(button)
        wait_until(lambda: until(server.view()), button)
        server.up(button)

    for seat in SEATS:
        press(f"seat{seat}-free", lambda view, seat=seat: len(view["table"]["seats"]) == seat)
    server.ok("POST", "/api/games", {"game": "rat-race", "liaison": 1})
    while (now := server.view())["game"]["phase"] != "over":
        due = now["details"]["buttons"][0]
        press(f"seat{due['seat']}-{due['key']}", lambda view, now=now: view["prompt"] != now["prompt"])

    assert [each["tokens"] for each in now["game"]["players"]] == [0, 3, 3, 1]
    wait_until(lambda: server.leds()["slot-d"][5] != "#000000", "the Liaison's Fate to light up")
