from pathlib import Path

from playwright.sync_api import expect

from companion.language.catalogue import words
from tests.browser.playing import TABLET, begin_voting, fits, play_for, shows, tap

FAKE = (Path(__file__).parent / "fake_sound.js").read_text()


def listening(screens):
    display = screens.display(TABLET, script=FAKE)
    tap(display, "Sound")
    expect(display.get_by_role("button", name="Mute")).to_be_visible()
    display.evaluate("async () => void (await import('/web/lib/table/sound.js'))")
    return display


def said(display):
    return [each for each in display.evaluate("heard") if isinstance(each, str)]


def says(display, text):
    display.wait_for_function("(text) => String(heard.at(-1)).includes(text)", arg=text)


def test_sound_waits_for_a_touch_and_the_mute_is_remembered(screens, server):
    server.join(1, 2, 3)
    begin_voting(server)
    display = screens.display(TABLET, script=FAKE)
    shows(display, server)
    assert not display.evaluate("performance.getEntries().some(({ name }) => name.includes('sound'))")
    tap(display, "Sound")
    says(display, "Red, your vote.")
    assert display.evaluate("heard") == [659, 880, "Red, your vote."]

    display.reload()
    expect(display.get_by_role("button", name="Tap for sound")).to_be_visible()
    assert display.evaluate("heard") == []
    display.get_by_role("heading", level=1).click()
    says(display, "Red, your vote.")

    tap(display, "Mute")
    assert not display.evaluate("speechSynthesis.speaking")
    display.reload()
    display.get_by_role("heading", level=1).click()
    play_for(server, 1)
    shows(display, server)
    expect(display.get_by_role("button", name="Sound", exact=True)).to_be_visible()
    assert display.evaluate("heard") == []


def test_processing_is_spoken_without_falling_behind_or_following_a_secret(screens, server, audit):
    server.join(1, 2, 3)
    begin_voting(server)
    display = listening(screens)
    says(display, "Red, your vote.")
    while not (view := server.view())["details"]["tallies"]:
        play_for(server, view["game"]["turn"])
    tally = " ".join(words(each["text"]) for each in view["details"]["tallies"])
    says(display, tally)

    # The tally is heard out, and of the turns that began meanwhile only the one that still stands follows.
    emptiest = max(view["game"]["belt"], key=lambda lot: lot["open"])
    play_for(server, view["game"]["turn"], lot=emptiest["card"])
    shows(display, server)
    assert said(display)[-1] == tally
    display.evaluate("finish()")
    game = server.view()["game"]
    assert said(display)[-2:] == [tally, f"{game['players'][game['turn'] - 1]['name']}, your vote."]
    server.move({"do": "undo"})
    says(display, "is undone.")

    while (view := server.view())["game"]["phase"] != "pick":
        play_for(server, view["game"]["turn"])
    shows(display, server)
    for step in ("finish()", "finish()", "heard = []"):
        display.evaluate(step)
    for move in server.view(1)["moves"]:
        assert server.move(move, 1).status == 200
    play_for(server, 2)
    shows(display, server)
    assert display.evaluate("heard") == []
    play_for(server, 3)
    for gain, name in zip(
        server.view()["details"]["reveal"]["gains"], ("Red", "Blue", "Yellow"), strict=True
    ):
        says(display, f"{name} gains {gain['vp']} VP")

    while (view := server.view())["game"]["phase"] != "over":
        play_for(server, view["details"]["awaited"][0])
    says(
        display, f"{words(view['details']['headline'])} Final scores: Red, {view['game']['players'][0]['vp']}"
    )
    assert display.evaluate("queued") == 0
    audit(display, "tv-sound")
    fits(display)


def test_rat_race_sounds_the_same_whatever_is_sealed(screens, server):
    server.join(1, 2, 3, 4)
    display = listening(screens)

    def play(suggestion):
        server.begin(game="rat-race", liaison=1)
        says(display, "Blue is up for review")
        display.evaluate("heard = []")
        while (view := server.view())["game"]["phase"] != "fate":
            sealing = {"text": suggestion} if view["game"]["phase"] == "suggest" else {}
            play_for(server, view["details"]["turn"], **sealing)
            labels = [words(each["label"]) for each in server.view()["details"]["buttons"]]
            expect(display.locator(".meaning > :last-child")).to_have_text(labels)
            display.evaluate("finish()")
        heard = display.evaluate("heard")
        for _ in range(4):
            play_for(server, 1)
        says(display, words(server.view()["details"]["endings"][-1]["verdict"]))
        display.evaluate("finish()")
        return heard

    heard = play("More soup")
    assert {"Blue tells a story", "Blue has 1 token."} <= set(heard)
    assert play("") == heard


def test_the_scoreboard_says_the_newest_score_and_the_winner(screens, server):
    server.join(1, 2)
    display = listening(screens)
    server.begin(game="scoreboard")
    expect(display.get_by_role("button", name="Finish the game")).to_be_visible()
    for _ in range(3):
        server.move({"do": "score", "player": 2, "track": "vp", "by": 1})
    says(display, "Blue, 3.")
    server.move({"do": "finish"})
    says(display, "Blue wins.")
    assert not [each for each in said(display) if "Red" in each]
    assert display.evaluate("queued") == 0
