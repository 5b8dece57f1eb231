"""A table of careless people: a seeded random walk in real browsers, with three phones and a display.

It checks that no gesture makes two moves, that the screens agree with the table, that no secret shows in the
wrong page, and that every state has a way on. A seed fixes the choices and the shuffles, but not the timing.
"""

import math
import random
import re
import time
from collections import Counter
from pathlib import Path

from companion.language.catalogue import words
from companion.server.auth import GUESS_SECONDS
from tests.browser.careless.checks import Checks
from tests.browser.careless.phones import Phone, pin_of
from tests.browser.playing import TABLET, tap
from tests.support.served import wait_until

GAMES = {
    "processing": {"lots": "dealt", "agendas": "dealt"},
    "rat-race": {},
    "scoreboard": {},
}
NAMES = {1: "Ann", 2: "Bo", 3: "Cy", 4: "Dee"}
SCRIPTED = 4  # Rat Race takes four, so a script holds that seat's token.
# These end the evening, or need what the walk does not have.
AVOIDED = re.compile(r"Renew|Shut down|Language|Put the game away|Remove|Add |Practi|Take me off|TV|[Ss]ound")
DOUBLE_TAP_MS = 450
# A page tries its PIN again as its loan ends, which counts as a guess, and these phones share one address.
LOANS_A_MINUTE = 4
SPY = Path(__file__).with_name("spy.js").read_text()


class CarelessTable:
    def __init__(self, screens, server, seed):
        self.server, self.rng = server, random.Random(seed)
        self.phones = [
            Phone(screens.phone(seat, NAMES[seat], script=SPY), seat, server) for seat in (1, 2, 3)
        ]
        self.display = screens.display(TABLET, script=SPY)
        self.scripts_token = server.ok("POST", "/api/seats", {"seat": SCRIPTED, "name": NAMES[SCRIPTED]})[
            "token"
        ]
        self.done, self.story = Counter(), []
        self.checks = Checks(screens, server, self.phones, self.display, self.scripts_token)
        self._loans = [-math.inf] * LOANS_A_MINUTE
        screens.allow(*(f"status of {status}" for status in (400, 401, 403, 409)))

    def play(self, game, steps):
        gestures = {self.tap: 8, self.double_tap: 7, self.tap_during_change: 3, self.move_on: 7, self.undo: 2}
        gestures |= {self.reload: 1, self.go_back: 2, self.lend: 1, self.claim: 1, self.type: 1}
        # Each comes at least once, however short the walk.
        walk = [
            *gestures,
            *self.rng.choices([*gestures], [*gestures.values()], k=max(steps - len(gestures), 0)),
        ]
        self.rng.shuffle(walk)
        if game == "processing":
            # Random taps seldom find a control that makes a move and stays, or uncover a hand.
            walk = [self.look_and_lend, self.double_tap_a_lot, *walk]
        self._start(game)
        for gesture in walk:
            if not self.server.view()["table"]["playing"] and self.rng.random() < 0.3:
                self._start(game)
            phone = self.rng.choice(self.phones)
            self.story.append(f"{gesture.__name__} at seat {phone.seat}")
            self._get_back_in(phone)
            gesture(phone)
            self.done[gesture.__name__] += 1
            self.checks.check()
        self._finish()

    # Gestures

    def tap(self, phone, act=None):
        page = self.display if self.rng.random() < 0.15 else phone.page
        controls = [
            each
            for each in enumerate(page.evaluate("careless.controls()"))
            if not AVOIDED.search(each[1]["label"])
        ]
        if not controls:
            return
        index, control = self.rng.choices(controls, [4 if each["inGame"] else 1 for _, each in controls])[0]
        self.story.append(f"  {control['label'][:60]!r}{' on the display' if page is self.display else ''}")
        where = page.evaluate("(index) => careless.aimAt(index)", index)
        (act or page.mouse.__class__.click)(page.mouse, *where)
        self._check_moves(page, control["repeats"])

    def _check_moves(self, page, repeats=False):
        page.wait_for_timeout(60)
        moves, downs = page.evaluate("[[...careless.moves.values()], careless.downs]")
        # A busy machine can make two slow taps of a double one.
        taps = len(downs) if repeats or downs[-1] - downs[0] > DOUBLE_TAP_MS else 1
        # The draft's one choice is sent as a move for each side.
        sides = Counter(move.get("to") for move in moves)
        assert max(sides.values(), default=0) <= taps, f"One gesture made these moves: {moves}"
        self.done["moves by tap"] += len(moves)

    def double_tap(self, phone):
        def twice(mouse, x, y):
            mouse.click(x, y)
            phone.page.wait_for_timeout(self.rng.choice((0, 60, 150, 300)))
            mouse.click(x + self.rng.randint(-6, 6), y + self.rng.randint(-6, 6))

        self.tap(phone, twice)

    def double_tap_a_lot(self, _):
        while self.server.view()["game"]["phase"] == "draft":
            self._make_a_move()
        self.checks.check()
        lot = self.display.locator('.lot[aria-disabled="false"]:not([data-deaf])').first
        box = lot.bounding_box()
        self.display.evaluate("careless.forget()")
        self.display.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=30)
        self._check_moves(self.display)

    def tap_during_change(self, phone):
        def slowly(mouse, x, y):
            mouse.move(x, y)
            mouse.down()
            self._make_a_move()
            mouse.up()

        self.tap(phone, slowly)

    def move_on(self, _):
        for _ in range(self.rng.choice((1, 1, 3, 12))):
            self._make_a_move()

    def undo(self, phone):
        self._close_dialogs(phone.page)
        if self._press(phone.page, "Undo"):
            wait_until(
                lambda: phone.has("dialog, .toast") or not phone.has('[aria-label="Undo"]'),
                "an answer to Undo",
            )
            self._press(phone.page, "Undo it")

    def reload(self, phone):
        phone.page.reload()
        phone.unlocked = None

    def go_back(self, phone):
        address = phone.page.url
        if phone.has("dialog") or self.server.view()["table"]["playing"]:
            playing = self.server.view()["table"]["playing"]
            phone.page.go_back()
            assert phone.page.url == address or not playing, "Back left the game."
            if phone.page.url != address:
                phone.page.goto(address)

    def type(self, phone):
        box = phone.page.locator("main textarea:visible")
        if box.count() and not phone.has("dialog"):
            text = f"secret-{len(self.story)}-x"
            self.checks.typed[text] = phone.seat_shown(".bar")
            box.first.fill(text)

    def lend(self, phone):
        self._close_dialogs(phone.page)
        guests = [each for each in self.phones if each is not phone and not each.kept("guests")]
        if guests and phone.seat_shown(".bar") == phone.seat:
            time.sleep(max(0, self._loans[0] + GUESS_SECONDS - time.monotonic()))
            self._loans = [*self._loans[1:], time.monotonic()]
            tap(phone.page, "Menu")
            tap(phone.page, "Lend this phone")
            phone.page.locator(f'dialog button:has([icon="seat{self.rng.choice(guests).seat}"])').click()
            phone.page.locator(".pin-pad").wait_for()
            self._get_back_in(phone)

    def look_and_lend(self, phone):
        """What the owner has just looked at must be gone when the guest has the phone."""
        tap(phone.page, "Look at your")
        phone.page.locator(".agenda").first.wait_for()
        self.checks.check()
        self.lend(phone)

    def claim(self, phone):
        """The phone loses what it knew, and reloads while it asks for its seat again."""
        phone.page.evaluate(
            "['seat', 'guests'].forEach((name) => localStorage.removeItem(`companion.${name}.phone`))"
        )
        phone.page.reload()
        self._get_back_in(phone, reloading=True)

    # Ways on

    def _make_a_move(self):
        moves = [
            (move, seat) for seat, view in sorted(self.checks.seats_views().items()) for move in view["moves"]
        ]
        view = self.server.view()
        awaited = [each for each in moves if each[1] in (view["details"] or {}).get("awaited", ())]
        if view["table"]["game"] == "scoreboard":
            self.server.move({"do": "score", "player": self.rng.randint(1, 4), "track": "vp", "by": 1})
        elif moves:
            self.server.move(*self.rng.choice(awaited or moves))
        self.checks.secrets()

    def _press(self, page, label):
        """Taps it if it is there, once it can hear."""
        script = """(label) => {
            const index = careless.controls().findIndex((each) => each.label.startsWith(label));
            if (index < 0) return "gone";
            const where = careless.aimAt(index);
            return careless.found[index].contains(document.elementFromPoint(...where)) && where;
        }"""
        where = page.wait_for_function(script, arg=label, polling=30).json_value()
        return where != "gone" and not page.mouse.click(*where)

    def _close_dialogs(self, page):
        while page.locator("dialog").count():
            page.keyboard.press("Escape")

    def _get_back_in(self, phone, reloading=False):
        """From wherever the phone has got to, its holder can reach a seat by what is on the screen."""
        page = phone.page

        def step():
            nonlocal reloading
            if phone.has(".tools"):
                return True
            if phone.has(".pin-pad"):
                self._key_in(phone)
            elif phone.has(".holders"):
                self._close_dialogs(page)
                self._press(
                    page, self.rng.choice(page.locator(".holders button").all_text_contents() or ["I’m"])[:6]
                )
            elif phone.has("dialog"):
                self._press(page, "Ask the table") or self._close_dialogs(page)
            elif phone.has(".seat-picker") and not phone.has("[data-pending]"):
                self._press(page, words({"say": f"common.seat-{phone.seat}"}))
            elif reloading and phone.kept("claim"):
                reloading = page.reload() and False
            self._allow_claims()
            return False

        wait_until(step, f"seat {phone.seat}'s phone to find a way on")

    def _key_in(self, phone):
        seat = phone.seat_shown("h1")
        if seat and not phone.has(".dots [data-full]"):
            phone.unlocked = seat
            phone.page.keyboard.type(pin_of(seat))

    def _allow_claims(self):
        for each in self.server.view()["table"]["seats"]:
            if each.get("claimed"):
                self.server.call("POST", f"/api/seats/{each['seat']}/claim", secret=self.scripts_token)

    def _everyone_back(self):
        """Each player on their own phone, and no bots."""
        for _ in range(2):
            for phone in self.phones:
                self._close_dialogs(phone.page)
                self._get_back_in(phone)
        for seat in NAMES:
            self.server.call("PUT", f"/api/seats/{seat}/bot", {"on": False})

    def _start(self, game):
        self._everyone_back()
        self.server.begin(game=game, abandon=True, **GAMES[game])
        self.checks.forget_secrets()

    def _finish(self):
        """Whatever the walk did, the game can still be played to its end."""
        self.story.append("finish")
        self._everyone_back()
        if self.server.view()["table"]["game"] == "scoreboard":
            self.server.move({"do": "finish"})
        for _ in range(2000):
            if not self.server.view()["table"]["playing"]:
                return self.checks.check()
            self._make_a_move()
        raise AssertionError("The game cannot be finished.")


def walk(screens, server, seed, steps):
    table = CarelessTable(screens, server, seed)
    try:
        for game in GAMES:
            table.play(game, steps)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}, after:", *table.story[-14:]]))
        error.add_note("\n".join(f"--- {page.inner_text('body')[:700]!r}" for page in table.checks.pages))
        raise
    return table.done + Counter({"own secrets seen": table.checks.own_secrets_seen})
