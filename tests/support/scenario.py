"""A whole table on a virtual clock, with no threads: press, scan, wait and look."""

import json
import random

from companion.cli.games import GAMES
from companion.config import Config
from companion.devices.fitted import Devices
from companion.games.lights import BLACK
from companion.host.machine import HostMachine
from companion.host.settings import Settings
from companion.records import lines
from companion.server.app import create_app
from companion.server.auth import Auth
from companion.storage.store import Store
from companion.table.loop import Loop
from companion.table.play.moves import Posted
from companion.table.seats.seating import Asker, digest
from companion.table.table import Table, code_key


class ThreadlessLoop(Loop):
    def call(self, work):
        future = self.submit(work)
        self.catch_up()
        return future.result(0)


class Scenario:
    def __init__(self, folder, config=None, seed=1):
        self.folder, self.seed = folder, seed
        self.config = config or Config(table_code="TESTCODE")
        self.now = 1000.0
        self.tokens = {}
        self.powered_off = 0
        self._open()

    def _open(self):
        self.table = Table(
            Store(self.folder), GAMES, self.config, self._play, self._power_off, random.Random(self.seed)
        )
        self.loop = ThreadlessLoop(self.table, clock=lambda: self.now)
        self.do(lambda *_: None)
        self.host = HostMachine(Settings(None, self.folder, simulate=False), self.folder, None)
        self._app = None

    def _play(self, painter):
        self.painter = painter

    def _power_off(self):
        self.powered_off += 1

    def close(self):
        self.table.store.close()
        if self._app:
            self.devices.close()

    def restart(self):
        self.close()
        self._open()

    def do(self, work):
        """Runs `work(table, now)` as a route would, and raises what it raises."""
        return self.loop.call(work)

    def wait(self, seconds):
        end = self.now + seconds
        self.loop.catch_up()
        while self.now < end:
            self.now = min(end, max(self.loop.deadline, self.now + 0.001))
            self.loop.catch_up()

    # Screens

    def join(self, *seats):
        for seat in seats:
            self.tokens[seat] = self.do(
                lambda table, now, seat=seat: table.joining.join(seat, None, Asker(), now)
            ).token

    def seat_bots(self, *seats):
        for seat in seats:
            self.do(lambda table, _, seat=seat: table.joining.sit(seat, bot=True))

    def begin(self, **settings):
        return self.do(lambda table, _: table.lifecycle.start(settings))

    def post(self, move, seat=None, **more):
        self.do(lambda table, _: table.moves.post(seat, Posted(move, **more)))

    @property
    def app(self):
        """The real routes, with devices that are never started."""
        if self._app is None:
            self.devices = Devices(self.config, self.loop, simulate=False, data_dir=self.folder)
            auth = Auth(self.table.screens)
            self._app = create_app(
                self.loop, auth, self.devices, self.config, self.host, lambda: "http://table.test"
            )
        return self._app

    def call(self, method, path, body=None, seat=None, secret=None, **more):
        secret = secret or (self.tokens[seat] if seat else self.table.code)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Authorization": f"Bearer {secret}"}
        return self.app.test_client().open(path, method=method, data=data, headers=headers, **more)

    def view_bytes(self, seat=None):
        return self.table.screens.audience(
            digest(self.tokens[seat]) if seat else code_key(self.table.code)
        ).view

    def view(self, seat=None):
        return json.loads(self.view_bytes(seat))

    @property
    def game(self):
        return self.view()["game"]

    @property
    def notice(self):
        return (self.view()["table"]["notice"] or {"text": ""})["text"]

    @property
    def record(self):
        """The lines of the live game's record, without the header, whether or not it is over."""
        return [
            json.loads(line) for line in lines.write(self.table.lifecycle.match.timeline).splitlines()[1:]
        ]

    # Devices

    def down(self, button):
        self.loop.edge(button, True)
        self.wait(0.01)

    def up(self, button):
        self.loop.edge(button, False)
        self.wait(0.04)

    def press(self, *buttons, seconds=0.05):
        for button in buttons:
            self.down(button)
            self.wait(seconds)
            self.up(button)

    def scan(self, tag, holding=None):
        """Shows a card, and takes it away for long enough that it can be scanned again."""
        if holding:
            self.down(f"seat{holding}-probe")
        self.loop.scan(tag)
        self.wait(0.01)
        if holding:
            self.up(f"seat{holding}-probe")
        self.wait(1.6)

    def lights(self, segment):
        """The segment's colours now."""
        frame, _ = self.painter(self.now)
        where = self.config.leds.layout()[segment]
        return [tuple(frame[3 * at : 3 * at + 3]) for at in range(where.first, where.first + where.count)]

    def watch(self, segment, seconds=1.0):
        """For each position, every colour that it shows in that time."""
        frames = []
        for _ in range(round(seconds / 0.05)):
            frames.append(self.lights(segment))
            self.wait(0.05)
        return [set(colors) for colors in zip(*frames, strict=True)]

    def is_dark(self, segment):
        return all(colors == {BLACK} for colors in self.watch(segment))
