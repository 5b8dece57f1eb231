import shutil

import pytest

from tests.browser.firefox import launch
from tests.browser.playing import moves_on, play_for
from tests.install.tools import require


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox")
    with launch(program, tmp_path) as launched:
        yield launched


def test_a_whole_game_in_firefox(firefox, server):
    def tap(text):
        firefox.click(f"//*[self::button or self::label][not(@disabled)][contains(., '{text}')]")

    def vote():
        firefox.click("//button[@aria-disabled='false']")
        firefox.click("//button[@class='fate'][not(@disabled)]")

    def choose_agenda():
        firefox.text("//h1[contains(., 'one agenda')]")
        tap("Look at your")
        firefox.click("//input[@name='agenda']")
        firefox.click("//button[contains(@class, 'lock')][not(@disabled)]")

    site = f"http://127.0.0.1:{server.port}"
    display = firefox.open(f"{site}/display?code={server.code}", 1280, 800)
    phone = firefox.open(f"{site}/?code={server.code}", 500, 1000)
    server.join(2, 3)
    for text in ("Red", "Set up a game", "We have no cards", "Start Processing"):
        tap(text)
    firefox.text("//h1[. = 'Pass one agenda to Blue.']")

    while (view := server.view())["game"]["phase"] != "over":
        if (seat := view["details"]["awaited"][-1]) != 1:
            play_for(server, seat)
        else:
            moves_on(server, vote if view["game"]["turn"] else choose_agenda)

    for window in (phone, display):
        firefox.call("SwitchToWindow", handle=window)
        for player in view["game"]["players"]:
            row = f"//ol[@class='finals']/li[.//bdi = '{player['name']}']"
            assert firefox.text(f"{row}/*[@class='score']") == f"{player['vp']} VP"
        assert firefox.text("//h1") == view["details"]["headline"]
