"""Visits every page, and plays a game of each kind, without reading a word: it works in any language."""

import random
import re
from pathlib import Path

from tests.stress import playing

SCRIPT = Path(__file__).with_suffix(".js").read_text()
# In letters that no catalogue uses, so that they cannot be taken for its words.
NAMES = {1: "Άννα", 2: "Βάσω", 3: "Γιώργος"}
HOST_SUBJECTS = ("", "settings", "lights", "doctor", "card", "backup", "key", "power")


class Tour:
    """`look(page, name)` is called at each stop. `prepare(context)` comes before a page loads."""

    def __init__(self, screens, server, look, phone_size, prepare=lambda context: None, **options):
        self.screens, self.server, self._look, self.rng = screens, server, look, random.Random(1)
        self._prepare, self._options = prepare, options
        screens.allow("status of 409")
        self.phone = self._open(screens.url("/tv", code=False), phone_size)
        self.look("tv", self.phone)
        self.phone.goto(screens.url("/", code=False))
        self.look("door", self.phone)
        self.phone.goto(screens.url("/"))
        self.look("join", self.phone)
        for seat, name in NAMES.items():
            server.tokens[seat] = server.ok("POST", "/api/seats", {"seat": seat, "name": name})["token"]
        self.phone.evaluate("(token) => localStorage['companion.seat.phone'] = token", server.tokens[1])
        self.phone.reload()
        self.display = self._open(screens.url("/display"), (1280, 720))

    def _open(self, url, size):
        page = self.screens.open("/web/favicon.svg", size, script=SCRIPT, **self._options)
        self._prepare(page.context)
        page.goto(url)
        return page

    def look(self, name, *pages):
        for page in pages or (self.phone, self.display):
            page.evaluate("tour.settled()")
            self._look(page, name if page is self.phone else f"{name}-display")

    def _press(self, selector, index=0):
        self.phone.evaluate("([all, at]) => document.querySelectorAll(all)[at]?.click()", [selector, index])

    def _close_dialogs(self):
        while self.phone.locator("dialog").count():
            self.phone.keyboard.press("Escape")

    def open_each(self, name, selector, before=lambda: None):
        """Looks at whatever each of these controls opens, and closes it again."""
        before()
        for index in range(self.phone.locator(selector).count()):
            self._press(selector, index)
            self.look(f"{name}-{index}", self.phone)
            self._close_dialogs()
            before()
        self._close_dialogs()

    def menu(self, name):
        def show():
            self._press(".tools button:last-child")
            self.phone.evaluate("tour.settled()")

        self.open_each(f"{name}-menu", "dialog .choices button", show)

    def lobby(self):
        self.look("lobby")
        self._press("main .primary")
        self.look("setup", self.phone)
        for index in range(self.phone.locator("dialog fieldset").first.locator("input").count()):
            self._press("dialog fieldset input", index)
            self.look(f"setup-{index}", self.phone)
        self._close_dialogs()
        self.menu("lobby")

    def game(self, name, watch=False, **settings):
        """Stops at each new kind of moment. A ceremony is skipped, unless it is to be watched."""
        self.server.begin(**settings, abandon=True)
        seen = set()
        for _ in range(400):
            view = self.server.view(1)
            beat = view["table"]["beat"]
            moment = (
                view["game"]["phase"],
                beat and beat["name"],
                *sorted({each["do"] for each in view["moves"]}),
            )
            if moment not in seen:
                seen.add(moment)
                self.look(f"{name}-{len(seen):02}-{moment[1] or moment[0]}")
                if "vote" in moment[2:]:
                    self.open_each(f"{name}-tools", ".tools button:not(:last-child)")
                    self.menu(name)
            if beat and watch:
                self.phone.wait_for_timeout(400)
            elif beat:
                self.server.ok("DELETE", "/api/ceremony")
            elif not self._move_on(view):
                return
        raise AssertionError(f"{name} did not end.")

    def _move_on(self, view):
        moves = [(move, seat) for seat in self.server.tokens for move in self.server.view(seat)["moves"]]
        awaited = [each for each in moves if each[1] in view["details"].get("awaited", ())]
        return view["table"]["playing"] and moves and self.server.move(*self.rng.choice(awaited or moves))

    def processing(self, **more):
        self.game("processing", **playing.DEALT, overseer=1, **more)

    def real_cards(self):
        self.server.begin(game="processing", deck="starter", lots="scanned", agendas="scanned", abandon=True)
        self.look("real-cards")
        for card in ("L01", "L02", "L03", "L04"):
            self.server.move({"do": "flip", "card": card})
        self.look("real-cards-flipped")

    def rat_race(self, **more):
        self.server.ok("DELETE", "/api/games/live")
        self.server.join(4)
        self.game("rat-race", game="rat-race", **more)

    def scorepad(self):
        self.server.begin(game="scoreboard", abandon=True)
        self.server.move({"do": "score", "player": 1, "track": "vp", "by": 12})
        self.look("scorepad")

    def other_pages(self):
        key = (self.server.data / "host/key").read_text()
        paths = [f"/history#{each}" for each in ("", "game=1", "league", "replay=1")]
        paths += [
            f"/decks#{each}"
            for each in ("", "deck=starter", "deck=starter&card=L01", "deck=starter&card=A01")
        ]
        paths += ["/hardware", f"/host#key={key}", *(f"/host#{each}" for each in HOST_SUBJECTS)]
        for number, path in enumerate(paths):
            self.phone.goto(self.screens.url(path, code=False))
            self.look(f"page-{number:02}-{re.split('[=&]', path[1:])[0].replace('#', '-')}", self.phone)

    def everything(self, **more):
        self.lobby()
        self.processing(**more)
        self.real_cards()
        self.rat_race(**more)
        self.scorepad()
        self.other_pages()
