"""Remakes the manual's pictures by playing at a simulated table.

python -m tests.browser.pictures [PORT]
"""

import io
import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.conftest import HOST, Screens
from tests.browser.picker import sketch_lot, tap_number, tap_tile
from tests.browser.playing import skip_ceremony, tap
from tests.browser.test_rat_race import play_until as play_rat_race_until
from tests.stress import playing
from tests.stress.served import Served

IMAGES = Path(__file__).parents[2] / "docs/images"
CONFIG = 'table_code = "H4FBUTKD"\naddress = "192.168.1.50"\n'
NO_DEVICES = '[buttons]\ndriver = "none"\n[reader]\nport = "none"\n[leds]\ndriver = "none"\n'
PHONE, TV = (390, 768), (1366, 768)
BEZEL, GAP, INK = 10, 24, "#1d1733"


def shot(page, after_ms=700):
    page.mouse.move(0, 0)
    page.wait_for_timeout(after_ms)
    assert not page.locator(".noticeboard .refusal").count()
    return Image.open(io.BytesIO(page.screenshot()))


def save(name, *shots):
    """Side by side, each in a frame. A narrow picture gets margins, or the page would show it huge."""
    width = sum(each.width + 2 * BEZEL + GAP for each in shots) - GAP
    left = max(0, TV[0] - width) // 2
    sheet = Image.new("RGBA", (width + 2 * left, max(each.height for each in shots) + 2 * BEZEL))
    for each in shots:
        right, bottom = left + each.width + 2 * BEZEL, each.height + 2 * BEZEL
        ImageDraw.Draw(sheet).rounded_rectangle((left, 0, right - 1, bottom - 1), 2 * BEZEL, INK)
        sheet.paste(each, (left + BEZEL, BEZEL))
        left = right + GAP
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


class Photographer:
    def __init__(self, screens, table):
        self.screens, self.table, self.rng = screens, table, random.Random(1)
        self.tv = screens.display(TV)
        self.phone = screens.open(size=PHONE)

    @contextmanager
    def page(self, path, size=PHONE):
        page = self.screens.open(path, size, code="#" not in path)
        yield page
        page.context.close()

    def play_until(self, done):
        while not done(self.table.view()):
            skip_ceremony(self.table)
            move = playing.choose(self.table, self.rng)
            playing.post(self.table, move)

    def arriving(self):
        self.table.join(2, 3, 4)
        save("join", shot(self.tv), shot(self.phone))
        self.phone.get_by_role("group", name="Choose a seat").get_by_role("button").first.click()
        self.phone.get_by_role("button", name="Menu").wait_for()
        self.table.tokens[1] = self.phone.evaluate("localStorage['companion.seat.phone']")

    def first_game(self):
        table, phone = self.table, self.phone
        table.begin(**playing.DEALT, rules="intro", overseer=1)
        table.ok("PUT", "/api/coach", {"on": False})
        playing.play(table, self.rng, 16)
        phone.wait_for_timeout(5000)
        phone.locator('.lot[aria-disabled="false"]').nth(1).click()
        save("vote", shot(self.tv), shot(phone))
        tap(phone, "Look at your")
        priced = shot(phone)
        self.play_until(lambda view: view["game"]["phase"] == "pick")
        phone.reload()
        tap(phone, "Look at your")
        phone.get_by_role("radio").first.check()
        save("agendas", priced, shot(phone))
        self.play_until(lambda view: view["table"]["beat"])
        best = table.view()["details"]["reveal"]["gains"]
        seat = max(best, key=lambda gain: (gain["vp"], -gain["mad"]))["seat"]
        name = table.view()["game"]["players"][seat - 1]["name"]
        self.tv.get_by_role("heading", level=1).filter(has_text=f"{name} gains").wait_for()
        save("reveal", shot(self.tv, 300))
        playing.play(table, self.rng)
        skip_ceremony(table)
        save("ending", shot(self.tv))

    def history(self):
        for _ in range(4):
            playing.begin(self.table)
            playing.play(self.table, self.rng)
        with self.page("/history") as page:
            shots = [shot(page)]
            for fragment in ("game=1", "league"):
                page.evaluate("(fragment) => (location.hash = fragment)", fragment)
                shots.append(shot(page))
        save("history", *shots)

    def own_box(self):
        table, phone = self.table, self.phone
        table.begin(box="own", deck="my-box", rules="intro", overseer=1, lots="scanned", agendas="scanned")
        phone.reload()
        asked = shot(phone)
        tap_number(phone.locator(".first-tap"), 2, "hipster")
        sketch_lot(phone, {"cows": 1, "spaces": 5})
        described = shot(phone)
        tap_tile(phone, {"name": "A new card"})
        save("tap-in", asked, described, shot(phone))

    def scorepad(self):
        table = self.table
        table.begin(game="scoreboard", title="Hearts", shape="rounds", wins="lowest", target=100)
        for row, scores in enumerate([(4, 13, 0, 9), (17, 2, 6, 1), (0, 5, 18, 3), (None, 8, 3)], 1):
            for seat, points in enumerate(scores, 1):
                if points is not None:
                    playing.post(table, {"do": "enter", "player": seat, "row": row, "points": points})
        save("scorepad", shot(self.tv, 2000), shot(self.phone))
        playing.post(table, {"do": "finish"})

    def rat_race(self):
        table = self.table
        table.begin(game="rat-race", liaison=1)
        playing.post(table, {"do": "name-job", "seat": 2, "text": "Night porter"})
        for seat in (2, 3):
            playing.post(table, table.view(seat)["moves"][0])
        save("rat-race", shot(self.tv, 2000), shot(self.phone))
        play_rat_race_until(table, "over")

    def upkeep(self):
        with self.page(f"/host#key={(self.table.data / 'host/key').read_text()}") as page:
            office = shot(page)
            page.get_by_role("link", name="Settings").click()
            save("host", office, shot(page))
            page.evaluate("location.hash = 'lights'")
            page.get_by_label("How many LEDs").fill("256")
            page.get_by_label("Digits on a panel").check()
            page.get_by_role("heading", name="Lay them out").evaluate("(each) => each.scrollIntoView()")
            page.evaluate("scrollBy(0, -30)")
            save("lights", shot(page, 2000))
        with self.page("/decks") as page:
            shots = []
            for fragment in ("deck=starter", "deck=starter&card=L07", "deck=starter&card=A01"):
                page.evaluate("(fragment) => (location.hash = fragment)", fragment)
                shots.append(shot(page))
        save("editor", *shots)


def simulator(screens):
    page = screens.open("/simulator", (1500, 940))
    tap(page, "Watch a game")
    tap(page, "Buttons and lights")
    save("simulator", shot(page, 20_000))
    page.context.close()


def cards(folder):
    pdf = folder / "cards.pdf"
    subprocess.run([sys.executable, "-m", "companion", "deck", "cards", "starter", "--out", pdf], check=True)
    pages = [page.render(0.9).to_pil() for page in pypdfium2.PdfDocument(pdf)]
    save("cards", pages[1], pages[4])


def main(port=8080):
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"],
        )
        with Served(folder / "simulated", CONFIG) as table:
            table.start(port=int(port))
            simulator(Screens(browser, table))
        with Served(folder / "phones", CONFIG + NO_DEVICES) as table:
            table.start(port=int(port))
            photographer = Photographer(Screens(browser, table), table)
            photographer.arriving()
            photographer.first_game()
            photographer.history()
            photographer.scorepad()
            photographer.rat_race()
            photographer.upkeep()
            photographer.own_box()
            assert not photographer.screens.errors, photographer.screens.errors
        cards(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
