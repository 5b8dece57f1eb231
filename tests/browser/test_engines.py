"""The other tests use Chromium. These use the engines of Firefox, and of Safari and every iPhone."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.language.catalogue import words
from tests.browser import firefox, webkit
from tests.browser.playing import begin_voting, moves_on, play_for
from tests.install.tools import require
from tests.support.served import wait_until

ENGINES = {
    "Firefox": (firefox.launch, shutil.which("firefox-esr") or shutil.which("firefox")),
    "WebKit": (webkit.launch, shutil.which("Xvfb") and shutil.which("WebKitWebDriver")),
}


@pytest.fixture
def engine(request, tmp_path):
    launch, program = ENGINES[request.param]
    require(program, request.param)
    with launch(program, tmp_path) as launched:
        yield launched


@pytest.mark.parametrize("engine", ["WebKit"], indirect=True)
def test_the_last_of_several_changes_at_once_is_shown_without_waiting_for_more(engine, server):
    """A heartbeat would push out a view that was held back, so the page must be current before one comes."""
    engine.open(f"http://127.0.0.1:{server.port}/display?code={server.code}", 1280, 800)
    engine.text("//button[contains(., 'Add bot')]")
    engine.run(
        """
        window.heartbeats = 0;
        const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data").get;
        Object.defineProperty(MessageEvent.prototype, "data", {
          get() {
            heartbeats += data.call(this) === "{}";
            return data.call(this);
          },
        });
        """
    )
    seats, rounds = range(1, 5), 10
    with ThreadPoolExecutor(len(seats)) as pool:
        for turn in range(rounds):
            names = [f"Guest {turn}-{seat}" for seat in seats]
            sitters = [{"seat": seat, "name": names[seat - 1], "phone": False} for seat in seats]
            list(pool.map(lambda each: server.ok("POST", "/api/seats", each), sitters))
            shown = "return arguments[0].every((name) => document.body.textContent.includes(name))"
            wait_until(lambda names=names, shown=shown: engine.run(shown, names), "everyone to be shown")
            list(pool.map(lambda seat: server.ok("DELETE", f"/api/seats/{seat}"), seats))
    assert engine.run("return heartbeats") < rounds / 2


@pytest.mark.parametrize("engine", ENGINES, indirect=True)
def test_a_whole_game(engine, server):
    def tap(text):
        engine.click(f"//*[self::button or self::label][not(@disabled)][contains(., '{text}')]")

    def vote():
        engine.text("//h1[. = 'Your vote, please.']")
        engine.click("//button[contains(@class, 'lot')][@aria-disabled='false']")
        engine.click("//button[@class='fate'][not(@disabled)]")

    def choose_agenda():
        engine.text("//h1[contains(., 'one agenda')]")
        tap("Look at your")
        if len(server.view(1)["you"]["hand"]) > 1:
            engine.click("//label[input/@name='agenda']")
        engine.click("//button[contains(@class, 'lock')][not(@disabled)]")

    site = f"http://127.0.0.1:{server.port}"
    display = engine.open(f"{site}/display?code={server.code}", 1280, 800)
    phone = engine.open(f"{site}/?code={server.code}", 500, 1000)
    server.join(2, 3)
    tap("Red")
    engine.text("//button[contains(., 'Set up a game')]")
    server.tokens[1] = engine.run("return localStorage['companion.seat.phone']")
    begin_voting(server)

    while (view := server.view())["game"]["phase"] != "over":
        if (seat := view["details"]["awaited"][-1]) != 1:
            play_for(server, seat)
        else:
            engine.text(f"//body[@data-prompt = '{view['prompt']}']")
            moves_on(server, vote if view["game"]["turn"] else choose_agenda)

    for window in (phone, display):
        engine.call("SwitchToWindow", handle=window)
        for player in view["game"]["players"]:
            row = f"//ol[@class='finals']/li[.//bdi = '{player['name']}']"
            assert engine.text(f"{row}//*[@class='score']") == f"{player['vp']} VP"
        assert engine.text("//h1") == words(view["details"]["headline"])
