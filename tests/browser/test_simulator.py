import re

from playwright.sync_api import expect

from tests.browser.playing import choose_agenda, headline, moves_on, tap, vote
from tests.support.served import wait_until


def test_a_newcomer_plays_against_bots_with_the_simulated_hardware(screens, server, audit):
    page = screens.open("/simulator", (1440, 900), color_scheme="dark")
    page.evaluate("localStorage['companion.seat.phone'] = 'a real phone'")
    expect(page.get_by_role("button", name="Play against bots")).to_be_visible()
    audit(page, "simulator-welcome")
    tap(page, "Play with the hardware")
    phone = page.frame_locator("[title='A phone']")

    def hurried():
        server.ok("POST", "/api/bots/hurry")
        return server.view()

    choose_agenda(phone)
    wait_until(lambda: hurried()["game"]["phase"] != "draft", "the cards to be passed")
    lots = page.get_by_role("group", name="Lots").get_by_role("button")
    while (game := hurried()["game"])["turn"] != 1:
        if game["phase"] == "flip":
            expect(lots).to_have_count(server.view()["details"]["deck_left"])
            moves_on(server, lots.last.click)

    lot = server.view()["game"]["belt"][-1]
    tap(page, f"Slot {lot['slot']}")
    expect(page.get_by_text("Now press a fate at Red’s seat")).to_be_visible()
    audit(page, "simulator")
    page.get_by_role("button", name="Red free").press("Enter")
    wait_until(lambda: server.view()["game"]["players"][0]["tokens"]["free"] == 2, "the vote")
    expect(page.locator("[data-segment=seat1]").last.locator("[data-lit]")).to_have_count(2)
    assert page.evaluate("localStorage['companion.seat.phone']") == "a real phone"


def test_a_newcomer_plays_against_bots_and_starts_afresh(screens, server):
    page = screens.open("/simulator", (1366, 650))
    tap(page, "Play against bots")
    phone = page.frame_locator("[title='A phone']")
    expect(phone.locator(".lot").first).to_be_visible()
    server.ok("POST", "/api/bots/hurry")
    expect(phone.locator(".lesson")).to_contain_text("Tap a lot, then a fate")
    assert page.locator(".television").bounding_box()["width"] > 900
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    moves_on(server, lambda: vote(phone))
    tap(page, "Buttons and lights")
    expect(page.get_by_role("button", name="Red free")).to_be_visible()
    tap(page, "Start afresh")
    tap(page, "Watch a game")
    tap(page.get_by_role("dialog", name="Start afresh?"), "Start afresh")
    expect(page.get_by_role("button", name="Skip to the scoring")).to_be_visible()
    expect(headline(phone)).to_have_text("Take a seat, Earthling")


def test_the_other_games_start_in_a_click_and_looking_around_clears_a_finished_one(screens, server):
    page = screens.open("/simulator", (1440, 900))
    display = page.frame_locator("[title='The display']")
    tap(page, "Try Rat Race")
    expect(headline(display)).to_contain_text("is up for review")
    tap(page, "Start afresh")
    tap(page, "Try the scoreboard")
    tap(page.get_by_role("dialog", name="Start afresh?"), "Start afresh")
    expect(headline(display)).to_have_text("The scores, for the record")
    # What was said about the last game's seats is not news of this one.
    assert display.locator(".toast").count() == 0

    server.ok("POST", "/api/moves", {"move": {"do": "finish"}})
    expect(display.get_by_role("button", name="Play again")).to_be_visible()
    tap(page, "Start afresh")
    tap(page, "Look around")
    expect(headline(display)).to_have_text("The waiting room")


def test_a_held_button_gives_a_scanned_card_to_its_seat(screens, server):
    server.join(1, 2, 3)
    server.begin(deck="my-box")
    page = screens.open("/simulator", (1440, 900))
    with page.expect_response("**/buttons/seat2-probe"):
        tap(page, "Hold a Blue button")
    tap(page, "Unknown tag")
    wait_until(lambda: server.view(2)["you"]["hand"], "the card")
    expect(page.get_by_role("group", name="Made-up tags").get_by_role("button")).to_have_count(1)


def test_a_watched_game_skips_to_the_scoring(screens, server, audit):
    page = screens.open("/simulator", (1440, 900))
    tap(page, "Watch a game")
    display = page.frame_locator("[title='The display']")
    expect(headline(display)).to_contain_text(re.compile("choose what to pass|turn to vote"))
    tap(page, "Skip to the scoring")
    expect(display.locator(".ceremony")).to_be_visible()
    assert server.view()["game"]["round"] == 2
    audit(page, "simulator-watch")


def test_buzzers_plug_in_seat_a_player_and_light_up(screens, server, audit):
    page = screens.open("/simulator", (1440, 900))
    tap(page, "Look around")
    tap(page, "Buzz! buzzers")
    tap(page, "Buzzer 2: Next")
    expect(page.get_by_role("group", name="Buzzer 2")).to_have_attribute("data-lit", "")
    assert [each["seat"] for each in server.view()["table"]["seats"]] == [2]
    audit(page, "simulator-buzzers")
