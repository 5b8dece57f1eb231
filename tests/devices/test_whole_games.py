"""Whole games through the real rig, loop and table, from pins and serial bytes to LED bytes."""

import logging
import math
import random
import time
from contextlib import ExitStack, closing
from functools import partial

import pytest
from msgspec.structs import replace

from companion.cli.games import GAMES
from companion.config import DEFAULT_PINS
from companion.config_file import load_config
from companion.devices.fitted import Devices
from companion.devices.leds.wled import WledStrip
from companion.devices.readers import models
from companion.games.lights import SEAT_COLORS
from companion.games.processing import belt, rules
from companion.games.processing.moves import Flip, Hold, Pick, Vote
from companion.storage.store import Store
from companion.table.loop import Loop
from companion.table.table import Table
from tests.devices import wires
from tests.devices.scorer import final_scores
from tests.firmware.test_firmware import run as run_firmware
from tests.support.processing import STARTER, header, real_hands
from tests.support.served import wait_until

CARDS = [card.id for card in (*STARTER.lots, *STARTER.agendas)]
UIDS = {card: "04" + random.Random(card).randbytes(6).hex().upper() for card in CARDS}
EM4100_IDS = {card: uid[:10] for card, uid in UIDS.items()}
TRACK_LENGTHS = {"vp": 60, "mad": 30}


def firmware(*wire):
    """Each card's line, as the firmware prints it on MicroPython."""
    taps = [(uid, 200 + 107 * n, 270 + 107 * n) for n, uid in enumerate(UIDS.values())]
    _ready, *lines = run_firmware(*taps, until=taps[-1][2]).usb.splitlines(keepends=True)
    return wires.Talker(*wire, dict(zip(UIDS.values(), lines, strict=True)).get)


# The protocol, each card's tag and the far end.
READERS = {
    "gm65": (
        "lines",
        {card: card for card in CARDS},
        partial(wires.Talker, frame=models.gm65_scan, repeats=2),
    ),
    "sketch": ("lines", UIDS, partial(wires.Talker, frame=models.rc522_sketch_scan)),
    "firmware": ("lines", UIDS, firmware),
    "rdm6300": ("rdm6300", EM4100_IDS, partial(wires.Talker, frame=models.rdm6300_scan, repeats=3)),
    "id12la": (
        "rdm6300",
        EM4100_IDS,
        partial(wires.Talker, frame=partial(models.rdm6300_scan, ending=b"\r\n")),
    ),
    "pn532": ("pn532", UIDS, wires.Pn532),
}


def runs(seats, lanes):
    """For each track and seat, its pixels from 0 upwards. Lanes snake, so every other is reversed."""
    found, first = {}, 0
    for track, length in TRACK_LENGTHS.items():
        for seat in seats:
            pixels = range(first, first + length)
            found[track, seat] = pixels[::-1] if lanes and seat % 2 == 0 else pixels
            first += length if lanes or seat == seats[-1] else 0
    return found


class Build:
    """A table put together as `companion serve` does it. Its clock moves only when the test waits."""

    def __init__(self, request, stack, buttons, reader, leds, seats, lanes):
        fixture = request.getfixturevalue
        self.rng, noise = random.Random(reader), random.Random(reader)
        self.seats = seats
        self.header = fixture(buttons)
        protocol, self.tags, far_end = READERS[reader]
        self.reader = stack.enter_context(closing(far_end(fixture("dev"), fixture("monkeypatch"), noise)))
        self.runs = runs(seats, lanes)
        config = [f'reader = {{ port = "auto", protocol = "{protocol}" }}', f'leds.driver = "{leds}"']
        if leds == "wled":
            fixture("monkeypatch").setattr(WledStrip, "fault_seconds", 0.1)
            self.strip = stack.enter_context(closing(wires.Wled(600)))
            config += [f'leds.host = "{self.strip.host}"', f"leds.port = {self.strip.port}"]
        else:
            self.strip = fixture("spidev").strip = wires.SpiLeds(getattr(wires, leds))
        if lanes:
            config.append("leds.max_milliamps = 2000")
            config += [
                f"leds.segments.{track}{seat} = "
                f"{{ first = {min(run)}, count = {len(run)}, reverse = {str(run.step < 0).lower()} }}"
                for (track, seat), run in self.runs.items()
            ]
        self.pins = DEFAULT_PINS
        if len(seats) < 6:
            names = [name for name in DEFAULT_PINS if not name.startswith("seat") or int(name[4]) in seats]
            self.pins = dict(
                zip(names, self.rng.sample(list(DEFAULT_PINS.values()), len(names)), strict=True)
            )
            config += [f"buttons.pins.{name} = {pin}" for name, pin in self.pins.items()]
        self._start(stack, fixture("tmp_path"), "\n".join(config))

    def _start(self, stack, folder, text):
        (folder / "config.toml").write_text(text)
        config = load_config(folder / "config.toml")
        # Far behind the LEDs' own clock, so that scores have always finished counting up.
        self.now = time.monotonic() - 100_000
        store = stack.enter_context(closing(Store(folder / "data")))
        self.table = Table(store, GAMES, config, lambda painter: devices.play(painter))
        self.loop = Loop(self.table, clock=lambda: self.now)
        devices = stack.enter_context(
            closing(Devices(config, self.loop, simulate=False, data_dir=folder / "data"))
        )
        stack.callback(self.loop.stop)
        self.loop.start()
        devices.start()
        wait_until(lambda: self.header.watched() == set(self.pins.values()))
        devices.watch_inputs(None)

    def do(self, work):
        return self.loop.submit(lambda table, _: work(table)).result(60)

    def begin(self, deck, rules="full"):
        for seat in self.seats:
            self.press(f"seat{seat}-free")
        self.do(lambda table: table.lifecycle.library.put("test", "processing", deck))
        self.do(
            lambda table: table.lifecycle.start({"deck": "test", "rules": rules, "overseer": self.seats[0]})
        )

    def moves(self):
        """What the table has accepted. It must have refused nothing."""
        notice = self.do(lambda table: table.notices.notice)
        assert notice is None or notice.kind != "refusal", notice.text
        moves = self.do(lambda table: table.lifecycle.match.timeline.moves)
        # A flip also notes what was scanned, which differs from reader to reader.
        return [Flip(each.card) if isinstance(each, Flip) else each for each in moves]

    def contact(self, button, *spells):
        """Each spell is whether the contact is closed, and for how many milliseconds."""
        for closed, milliseconds in spells:
            self.header.set(self.pins[button], closed)
            self.now += milliseconds / 1000

    def hold(self, button):
        self.contact(button, (True, 2), (False, 1), (True, 40), (False, 10), (True, 40))

    def release(self, button):
        self.contact(button, (False, 3), (True, 2), (False, 100))

    def press(self, button):
        self.contact(self.rng.choice(list(self.pins)), (True, 1), (False, 1))
        self.hold(button)
        self.release(button)

    def scan(self, card, holder=None, noisy=False):
        if holder:
            self.hold(f"seat{holder}-probe")
        if noisy:
            # Half of another card, which must not be taken for this one or for that.
            self.reader.make_noise(self.tags[self.rng.choice(CARDS)])
        self.reader.show(self.tags[card])
        if holder:
            self.release(f"seat{holder}-probe")
        self.now += 2

    def pull_cables(self):
        self.reader.start_to_show(self.tags[CARDS[0]])
        self.reader.unplug()
        self.strip.unplug()
        for button in self.pins:
            self.contact(button, *[(True, 3), (False, 2)] * 4)
        # Nothing comes back from an SPI strip, so its absence cannot be known.
        missed = {"reader", "leds"} if isinstance(self.strip, wires.Wled) else {"reader"}
        wait_until(lambda: self.do(lambda table: set(table.problems)) == missed)

    def replug_cables(self):
        self.reader.replug()
        self.strip.replug()
        wait_until(lambda: not self.do(lambda table: dict(table.problems)))

    def read_tracks(self, seen):
        """Adds the markers now lit, known by their hue. Those that share a pixel take turns."""
        colours = self.strip.colours()
        for (track, seat), run in self.runs.items() if colours else ():
            if lit := [score for score, pixel in enumerate(run) if seat_of(colours[pixel]) == seat]:
                seen[track][seat] = lit
        return seen


def seat_of(colour):
    if not any(colour):
        return None
    full = [255 * value / max(colour) for value in colour]
    return min(SEAT_COLORS, key=lambda seat: math.dist(full, SEAT_COLORS[seat]))


def script(seats, which_rules, rng):
    """A random legal game: each step's moves, with the state before it."""
    state = rules.begin(header(seats, STARTER, rules=which_rules))
    hands = real_hands(state, rng)
    while state.phase != "over":
        if state.phase == "flip":
            moves = [Flip(rng.choice(sorted(belt.next_lots(state))))]
        elif state.turn:
            moves = [rng.choice(list(rules.legal_moves(state, state.turn)))]
        else:
            seat = rng.choice([player.seat for player in state.players if not player.choice])
            card = hands[seat].pop()
            moves = [Hold(seat, card), Pick(seat, card)]
        yield state, moves
        for move in moves:
            state = rules.apply(state, move)


@pytest.fixture
def build(request, caplog):
    with ExitStack() as stack:
        yield partial(Build, request, stack)
    assert not [each for each in caplog.get_records("call") if each.exc_info or each.levelno >= logging.ERROR]


@pytest.mark.parametrize(
    ("buttons", "reader", "leds", "seats", "lanes", "which_rules"),
    [
        ("lgpio", "gm65", "ws2812", (1, 2, 3, 4, 5, 6), False, "full"),
        ("rpi_gpio", "sketch", "apa102", (1, 2, 3), True, "intro"),
        ("lgpio", "firmware", "ws2812", (2, 4, 5), True, "full"),
        ("rpi_gpio", "rdm6300", "wled", (1, 2, 3, 4, 5, 6), True, "full"),
        ("lgpio", "id12la", "apa102", (1, 2, 3, 4), False, "full"),
        ("rpi_gpio", "pn532", "wled", (1, 2, 3), False, "full"),
    ],
)
def test_a_whole_game_on_bad_wires(build, buttons, reader, leds, seats, lanes, which_rules):
    table = build(buttons, reader, leds, seats, lanes)
    table.begin(replace(STARTER, tags={tag: card for card, tag in table.tags.items()}), which_rules)
    played, scans, pulled = [], 0, False
    for state, moves in script(seats, which_rules, random.Random(reader)):
        match moves[-1]:
            case Vote(seat, lot, fate, doubled):
                if pull := state.round == 2 and not pulled:
                    table.pull_cables()
                if doubled:
                    table.press("doubler")
                table.press("slot-" + next(each.slot for each in state.belt if each.card == lot).lower())
                table.press(f"seat{seat}-{fate}")
                if pull:
                    table.replug_cables()
                    pulled = True
            case move:
                scans += 1
                table.scan(move.card, getattr(move, "seat", None), noisy=scans % 4 == 0)
        played += moves
        assert table.moves() == played

    assert pulled
    assert not table.do(lambda table: table.lifecycle.playing)
    scores = final_scores(STARTER, seats, which_rules == "full", played)
    assert all(any(track.values()) for track in scores.values())
    expected = {
        track: {seat: [score % TRACK_LENGTHS[track]] for seat, score in each.items()}
        for track, each in scores.items()
    }
    assert table.do(lambda table: table.ceremony.skip())
    # The strip loses its picture, so what is read has been sent since the game ended.
    table.strip.unplug()
    table.strip.replug()
    seen = {"vp": {}, "mad": {}}
    wait_until(lambda: table.read_tracks(seen) == expected)


@pytest.mark.parametrize("reader", ["gm65", "sketch", "rdm6300", "pn532"])
def test_a_blank_deck_learns_nothing_from_noise(build, reader):
    table = build("lgpio", reader, "ws2812", (1, 2, 3), False)
    lots, agendas = ([type(card)(f"X{card.id}") for card in pile] for pile in (STARTER.lots, STARTER.agendas))
    table.begin(replace(STARTER, lots=tuple(lots), agendas=tuple(agendas), tags={}))
    table.scan("A01", holder=1)
    for holding in (False, True):
        if holding:
            table.hold("seat2-probe")
        for card in CARDS[:5]:
            table.reader.make_noise(table.tags[card])
    table.scan("A02", holder=2)

    assert [move.seat for move in table.moves()] == [1, 2]
    assert table.do(lambda table: table.lifecycle.match.choice.question) is None
    learnt = table.do(lambda table: table.lifecycle.match.timeline.header.notes.tags)
    assert set(learnt) == {table.tags["A01"], table.tags["A02"]}
