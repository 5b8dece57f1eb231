from playwright.sync_api import expect

from tests.browser.playing import choose_agenda, headline, moves_on, tap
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
    page = screens.open("/simulator", (1440, 900))
    tap(page, "Play against bots")
    phone = page.frame_locator("[title='A phone']")
    expect(headline(phone)).to_have_text("Choose what to pass.")
    tap(page, "Start afresh")
    tap(page, "Watch a game")
    tap(page.get_by_role("dialog", name="Start afresh?"), "Start afresh")
    expect(page.get_by_role("button", name="Skip to the scoring")).to_be_visible()
    expect(headline(phone)).to_have_text("Take a seat, Earthling")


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
    expect(headline(display)).to_contain_text("choose what to pass")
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
