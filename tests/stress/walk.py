"""Calls every route at random, with good and bad requests, and kills the table now and then.

It checks that whatever was stored opens again, and that no step of the table's thread reads the history.
The host's routes reach a folder that stands for a Pi, and never this machine's network, power or services.
"""

import json
import random
import re
import sys
import threading
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
from websockets.exceptions import ConnectionClosed, InvalidHandshake
from werkzeug.routing import Rule

from benchmarks.features import store_games
from companion.host.key import HostKey
from companion.panel import SEATS
from companion.server.routes.host import MOST_PIECE_BYTES
from companion.storage import store as stored
from tests.host.fake_pi import FakePi
from tests.stress import playing
from tests.stress.records import invented, move_shape, with_odd_value
from tests.stress.served import GONE, PATIENCE, Answer, Figures, Json, Served, expect, report, wait_until
from tests.support.scenario import Scenario

# Several times what the longest game needs, and a fraction of what is stored before the walk begins.
MOST_WORK = {"instructions": 5000, "bytes": 150_000}

_SHEET = (resources.files("companion.games.processing") / "starter.csv").read_bytes()
# They would open this machine's real devices, and search for others.
_LEFT_OUT = ("/api/host/doctor", "/api/host/lights/controllers")
_SOCKET = Rule("/api/socket")
_CLOSINGS = {1009: 413, 4401: 401, 4429: 429}
_READY = "Phones:"
_DECKS = ("starter", "my-box", "day-job", "ours", "Zoë's", "x" * 300)
_NAMES = (*_DECKS, "processing", "scoreboard", "undo", "slot-a", "seat1-probe", "seat2-free", "1-1.2", "en")
_FITTING = {"decks": _DECKS, "lobby": ("processing", "scoreboard", "en"), "<port>": ("1-1.2", "undo")}
# A route that is not listed gets one of the others' bodies, or what it answers to GET.
_BODIES: dict[str, list[Any]] = {
    "/api/games": [
        *({**each, "abandon": True} for each in (playing.DEALT, {"game": "rat-race"}, {"deck": "my-box"})),
        {"game": "scoreboard", "title": "Hearts", "wins": "lowest", "abandon": True},
        {**playing.DEALT, "deck": "ours", "players": [], "format": 2},
    ],
    "/api/seats": [
        {"seat": seat, **more}
        for seat in SEATS
        for more in ({}, {"bot": True}, {"phone": False, "name": f"Zoë {seat}"})
    ],
    "/api/decks": [{"name": name, "source": "starter"} for name in _DECKS],
    "/api/decks/<path:name>": [_SHEET, _SHEET[:400]],
    "/api/decks/<path:name>/edits": [
        {
            "was": None,
            "now": {
                "pile": "lots",
                "card": {"id": "L90", "name": "New", "hipsters": 1, "cows": 1, "spaces": 3},
                "tags": ["AB12"],
            },
        }
    ],
    "/api/simulator/reader": [b"L01\r", b"A02\r", b"8A4CB512\r", b"\xff\x00\r"],
    "/api/hardware/wiring": [
        {"pins": {"undo": 5}},
        {"inputs": {"undo": [{"usb": "1-1.2", "key": "BTN_TRIGGER"}]}},
    ],
    "/api/hardware/tests": [{"pattern": "red"}, {"pins": True}],
    "/api/lobby/<game>": [{"lots": "dealt"}, {"deck": "my-box"}, {"title": "Hearts"}, {"deck": "ours"}],
    "/api/practice": [{"name": "Ada"}],
    "/api/coach": [{"on": True}, {"on": False}],
    "/api/seats/<int(min=1, max=6):seat>/pin": [{"pin": "4821"}, {"pin": None}],
    "/api/simulator/usb/<port>": [{"key": key, "down": True} for key in ("BTN_TRIGGER_HAPPY1", "KEY_Q")],
    "/api/hardware/scanner": [{"usb": "1-1.2"}],
    "/api/hardware/keys/pads": [{"pads": {"0": "buzz", "1": "pad"}}, {"pads": {}}],
    "/api/hardware/keys/scan": [{"keys": [["KEY_L", True], ["KEY_L", False]]}],
    # Nothing that names a device, which would make it a real one.
    "/api/host/settings": [
        {"leds": {"brightness": 0.5}},
        {"leds": {"count": 60}},
        {"reader": {"baud": 9600}},
    ],
    "/api/host/networks": [{"name": "Cafe"}, {"name": "Łódź", "password": "moo;moo:moo"}],
    "/api/host/table-card": [{}, {"hotspot": True, "paper": "letter"}],
    "/api/host/lights/preview": [{"leds": {"count": 60}, "players": 3}],
    "/api/host/backup": [b"", b"PK", _SHEET],
    "": [
        {},
        {"on": True},
        {"on": False},
        {"down": True},
        {"down": False},
        {"key": "BTN_TRIGGER", "down": True},
    ],
}


def routes(folder: Path) -> list[tuple[str, Rule]]:
    with closing(Scenario(folder)) as table:
        rules = [rule for rule in table.app.url_map.iter_rules() if rule.rule not in _LEFT_OUT]
    gone = set(_BODIES) - {"", *(rule.rule for rule in rules)}
    expect(not gone, f"There are bodies for routes that no longer exist: {gone}")
    methods = ((rule, sorted((rule.methods or set()) - {"HEAD", "OPTIONS"})) for rule in rules)
    return [("GET", _SOCKET), *((method, rule) for rule, each in methods for method in each)]


def store_history(data: Path, games: int, decks: int = 10, cards: int = 2000) -> None:
    store_games(data, games)
    with closing(stored.Store(data)) as store:
        for number in range(decks):
            deck = {"lots": [{"id": f"L{each}", "name": "x" * 40} for each in range(cards)], "agendas": []}
            store.write(stored.set_deck(f"Large {number}", "processing", deck, f"{cards} lots"))


class Walker:
    """It has the table code, seats' tokens and the host key."""

    def __init__(self, table: Served, rng: random.Random) -> None:
        self.table, self.rng = table, rng
        self.answers: Counter[int] = Counter()
        self.succeeded: set[str] = set()
        self._key = HostKey(table.data, None)

    def call(self, method: str, rule: Rule) -> None:
        table, rng = self.table, self.rng
        view = table.view()
        path = re.sub(r"<(int)?[^>]*>", lambda found: self._argument(bool(found[1]), rule), rule.rule)
        seat = rng.choice([None, *table.tokens])
        body: object = None
        if rule.rule == "/api/moves" or rule is _SOCKET:
            body, seat = self._move(view, seat)
        elif method not in ("GET", "DELETE"):
            known = table.call("GET", path) if rule.rule not in _BODIES and rng.random() < 0.3 else None
            body = known.body if known else rng.choice(_BODIES.get(rule.rule, _BODIES[""]))
        if isinstance(body, dict) and body and rng.random() < 0.3:
            body = self._spoilt(body)
        as_host = path.startswith("/api/host/") and rng.random() < 0.9
        answer = self._send(method, path, body, self._key.value if as_host else table.token(seat))
        expect(answer.status < 500, f"{method} {path} {body!r:.300} gave {answer.status}: {answer.body!r}")
        self.answers[answer.status] += 1
        if answer.status < 300:
            self.succeeded.add(f"{method} {rule.rule}")
            if rule.rule == "/api/seats" and isinstance(body, dict) and "token" in answer.json:
                table.tokens[body["seat"]] = answer.json["token"]
        if answer.status == 401 and seat:
            del table.tokens[seat]

    def _send(self, method: str, path: str, body: object, secret: str | None) -> Answer:
        if path == _SOCKET.rule:
            return self._over_socket(body, secret)
        if path == "/api/events":
            with closing(self.table.connect()) as connection:
                connection.request(method, path, None, {"Authorization": self.table.authorization(secret)})
                with connection.getresponse() as stream:
                    lines = (line for line in stream if stream.status != 200 or line.startswith(b"data: "))
                    return Answer(stream.status, next(lines, b""))
        if path == "/api/host/restore" and self.rng.random() < 0.3:
            self._upload_a_backup()
        starts = self.table.printed.count(_READY)
        answer = self.table.call(method, path, body, secret)
        if answer.status == 202 and path in ("/api/host/restart", "/api/host/restore"):
            wait_until(
                lambda: self.table.printed.count(_READY) > starts or self.table.process.poll(), "the restart"
            )
        return answer

    def _over_socket(self, body: object, secret: str | None) -> Answer:
        """A move with no id gets no answer, so a refusal follows it."""
        status = 200
        with self.table.open_socket() as link:
            try:
                link.send(json.dumps({"key": secret or self.table.code, "lean": self.rng.random() < 0.5}))
                link.send(body.decode() if isinstance(body, bytes) else json.dumps(body))
                link.send(json.dumps({"move": {"do": "nothing"}, "id": "last"}))
                while (frame := json.loads(link.recv(PATIENCE))).get("id") != "last":
                    status = frame.get("status", status)
            except ConnectionClosed as closed:
                if not closed.rcvd:
                    raise ConnectionError from closed
                status = _CLOSINGS.get(closed.rcvd.code, 500)
        return Answer(status, b"")

    def _upload_a_backup(self) -> None:
        """A fresh one, so that the history stays long."""
        backup = self.table.call("GET", "/api/host/backup", secret=self._key.value).body
        for at in range(0, len(backup), MOST_PIECE_BYTES):
            piece = backup[at : at + MOST_PIECE_BYTES]
            self.table.ok("PUT", f"/api/host/backup?offset={at}", piece, self._key.value)

    def _argument(self, is_number: bool, rule: Rule) -> str:
        if "game_id" in rule.arguments:
            newest = self.table.ok("GET", "/api/games?limit=1")["games"][0]["id"]
            return str(self.rng.choice([newest, newest, newest - 1, self.rng.randrange(newest), 2**62]))
        names = next((names for word, names in _FITTING.items() if word in rule.rule), _NAMES)
        return quote(str(self.rng.choice(SEATS if is_number else names)))

    def _move(self, view: Json, seat: int | None) -> tuple[Json, int | None]:
        for each in self.rng.sample(list(self.table.tokens), len(self.table.tokens)):
            moves = self.table.call("GET", "/api/view", secret=self.table.token(each)).json.get("moves")
            if moves and self.rng.random() < 0.7:
                return {"move": self.rng.choice(moves), "id": str(self.rng.random())}, each
        return {"move": invented(move_shape(view["table"]["game"] or "processing"), self.rng)}, seat

    def _spoilt(self, body: Json) -> bytes:
        if self.rng.random() < 0.6:
            return with_odd_value(json.dumps(body).encode(), self.rng)
        # Around the depth at which Python gives up, which depends on who is reading.
        depth = self.rng.choice([20, 100, *range(960, 1000)])
        key = self.rng.choice([*body, "players", "format"])
        return json.dumps(body | {key: "DEEP"}).replace('"DEEP"', "[" * depth + "]" * depth).encode()


def _kept(table: Served) -> object:
    """What neither a bot nor a timer changes."""
    games = table.ok("GET", "/api/games?limit=20")["games"]
    return (
        [each["id"] for each in games],
        table.ok("GET", "/api/decks")["decks"],
        table.view()["table"]["game_id"],
    )


def _check_start(table: Served, pi: FakePi) -> None:
    table.start(["env", f"COMPANION_ROOT={pi.root}", sys.executable, "-m", "tests.stress.metered"])
    notice = table.view()["table"]["notice"]
    expect(
        not re.search("damaged|could not be", table.printed + json.dumps(notice)),
        f"{notice}\n{table.printed}",
    )
    table.ok("GET", "/api/lobby")
    table.ok("GET", "/api/leagues")
    for game in table.ok("GET", "/api/games?limit=5")["games"]:
        if game["result"]:
            table.ok("GET", f"/api/games/{game['id']}/replay")


def run(folder: Path, kills: int, games: int, seed: int) -> Figures:
    rng, every = random.Random(seed), routes(folder / "routes")
    # Between the others, so that they meet games at every stage, and the lobby.
    often = {"POST /api/moves": 30, "POST /api/games": 2, "DELETE /api/games/live": 2}
    weights = [often.get(f"{method} {rule.rule}", 0) for method, rule in every]
    with FakePi() as pi, Served(folder) as table:
        store_history(table.data, games)
        walker = Walker(table, rng)
        _check_start(table, pi)
        table.join(1, 2, 3, 4)
        for kill in range(kills):
            for route in rng.sample(every, len(every)):
                for each in (route, *rng.choices(every, weights, k=2)):
                    walker.call(*each)
            before = _kept(table)
            # Every other kill lands among requests.
            if among_requests := kill % 2:
                killer = threading.Timer(rng.uniform(0, 0.05), table.process.kill)
                killer.start()
                with suppress(*GONE, InvalidHandshake):
                    while True:
                        walker.call(*random.Random(walker.answers.total()).choice(every))
                killer.join()
            table.kill()
            table.expect_no_faults()
            _check_start(table, pi)
            expect(among_requests or _kept(table) == before, "The games and decks are not as they were.")
        table.expect_no_faults()
    most = {what: max(map(int, re.findall(rf"Most {what}: (\d+)", table.printed))) for what in MOST_WORK}
    expect(all(most[what] <= MOST_WORK[what] for what in most), f"A step of the table's thread took {most}.")
    return {
        "routes": len(every),
        "requests": walker.answers.total(),
        "by status": dict(sorted(walker.answers.items())),
        "never succeeded": sorted({f"{method} {rule.rule}" for method, rule in every} - walker.succeeded),
        "kills": kills,
        "most in one step": most,
    }


@click.command(help=__doc__)
@click.option(
    "--kills", default=40, type=click.IntRange(1, 10_000), help="Every route is called before each."
)
@click.option("--games", default=1000, type=click.IntRange(1, 100_000), help="Stored beforehand.")
@click.option("--seed", default=1)
def main(kills: int, games: int, seed: int) -> None:
    report(partial(run, kills=kills, games=games, seed=seed))


if __name__ == "__main__":
    main()
