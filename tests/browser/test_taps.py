"""Taps that come twice or late, Back, and other things that careless people do."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import begin_voting, from_menu, headline, play_for, shows, tap, vote
from tests.support.served import wait_until

# Chrome's translation swaps each text node for elements of its own.
TRANSLATE = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (texts.nextNode()) if (texts.currentNode.data.trim()) found.push(texts.currentNode);
    for (const text of found) {
        const font = document.createElement("font");
        font.append(text.data);
        text.replaceWith(font);
    }
    document.body.normalize();
}"""


def button(page, name):
    return page.get_by_role("button", name=name).first


def centre(control):
    control.hover()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, control, between=lambda: None):
    """The page's clock stands still, so that a busy machine cannot make it two slow taps."""
    where = centre(control)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 2"))
    page.mouse.click(*where)
    page.clock.run_for(200)
    between()
    page.mouse.click(*where)
    page.clock.resume()


def seated(server):
    return [each["seat"] for each in server.view()["table"]["seats"]]


def held_moves(phone):
    """Reloads, and from then on keeps the phone's moves back. Gives the way to let them go."""
    held, holding = [], True

    def hold(route):
        table = route.connect_to_server()
        route.on_message(
            lambda frame: held.append((table, frame)) if holding and '"move"' in frame else table.send(frame)
        )

    def let_go():
        nonlocal holding
        holding = False
        for table, frame in held:
            table.send(frame)

    phone.route_web_socket("**/api/socket", hold)
    phone.reload()
    return let_go


@pytest.fixture
def phone(screens, server):
    page = screens.phone(1)
    server.join(2, 3)
    return page


def test_a_double_tap_does_not_fall_on_what_came_next(phone, server):
    double_tap(
        phone,
        button(phone, "Add bot: Green"),
        lambda: expect(button(phone, "Remove: Green bot")).to_be_visible(),
    )
    tap(phone, "Add bot: Pink")
    wait_until(lambda: 5 in seated(server), "the second bot")
    assert seated(server) == [1, 2, 3, 4, 5]


def test_a_control_that_replaces_another_is_deaf_for_a_moment(phone, server):
    where = centre(button(phone, "Add bot: Green"))
    phone.clock.install()
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000 + 2"))
    server.ok("POST", "/api/seats", {"seat": 4, "name": "Dan", "phone": False})
    expect(button(phone, "Remove: Dan")).to_be_visible()
    phone.mouse.click(*where)
    phone.clock.resume()
    tap(phone, "Add bot: Pink")
    wait_until(lambda: 5 in seated(server), "the bot")
    assert 4 in seated(server)


def test_a_tap_means_what_was_under_the_finger_when_it_came_down(phone, screens, server):
    screens.allow("status of 409")
    phone.mouse.move(*centre(button(phone, "Add bot: Green")))
    phone.clock.install()
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000 + 2"))
    phone.mouse.down()
    server.join(4)
    phone.wait_for_timeout(100)
    phone.mouse.up()
    phone.clock.resume()
    expect(phone.get_by_text("Green sits there")).to_be_visible()


def test_a_tap_shows_before_the_answer_and_a_refused_one_goes_back_with_its_reason(phone, server):
    begin_voting(server)
    let_go = held_moves(phone)
    vote(phone)
    expect(phone.locator(".fate[data-pending]")).to_have_count(1)
    play_for(server, 1)
    let_go()
    expect(phone.get_by_text("The table has moved on")).to_be_visible()
    expect(phone.locator("[data-pending]")).to_have_count(0)


def test_five_quick_taps_on_plus_one_all_count_on_a_slow_link(phone, server):
    server.begin(game="scoreboard")
    let_go = held_moves(phone)
    where = centre(phone.locator("[data-repeat]", has_text="+").first)
    for _ in range(5):
        phone.mouse.click(*where)
    phone.wait_for_timeout(50)
    let_go()
    wait_until(lambda: phone.evaluate("1") and server.view()["game"]["players"][0]["vp"] == 5, "five points")


def test_a_second_seat_tapped_on_a_slow_link_is_not_taken_too(screens, server):
    phone, held = screens.open(), []
    phone.route("**/api/seats", lambda route: held.append(route), times=1)
    with phone.expect_request("**/api/seats"):
        tap(phone, "Red")
    tap(phone, "Blue")
    expect(phone.locator("[data-pending]")).to_contain_text(["Red"])
    expect(phone.locator("[data-pending]")).to_have_count(1)
    wait_until(lambda: phone.evaluate("1") and held, "the request to be held")
    held[0].continue_()
    expect(phone.get_by_role("banner")).to_contain_text("Red")
    assert seated(server) == [1]


def test_notices_move_nothing_and_stay_in_the_log(phone, server, audit):
    begin_voting(server, overseer=2)
    expect(headline(phone)).to_contain_text("Blue")
    before = headline(phone).bounding_box()
    claim = server.call("POST", "/api/seats", {"seat": 3}).json["claim"]
    expect(button(phone, "Allow")).to_be_visible()
    assert headline(phone).bounding_box() == before
    tap(phone, "Allow")
    expect(phone.get_by_role("img", name="1 new warning")).to_be_visible()
    server.ok("POST", "/api/seats", {"seat": 3, "claim": claim})
    play_for(server, 2)
    phone.reload()
    tap(phone, "Log")
    expect(phone.get_by_role("dialog").get_by_role("listitem")).to_contain_text("By Red")
    expect(phone.get_by_role("img", name="1 new warning")).to_have_count(0)
    audit(phone, "phone-log")


def test_undo_says_what_it_takes_back_and_offers_to_change_only_a_pick(phone, server, audit):
    begin_voting(server)
    while server.view()["game"]["phase"] == "vote":
        play_for(server, server.view()["game"]["turn"])
    for seat in (1, 2):
        play_for(server, seat)
    tap(phone, "Undo")
    expect(phone.get_by_role("dialog")).to_contain_text("The choice made by Blue is wiped")
    audit(phone, "phone-undo")
    tap(phone, "Change only my choice")
    assert server.view()["details"]["awaited"] == [3]
    tap(phone, "Undo")
    tap(phone, "Undo it")
    wait_until(lambda: server.view()["game"]["phase"] == "vote", "the undo")


@pytest.mark.parametrize(
    ("name", "file"), [("Rules", "processing/rules.html"), ("Undo", "table/undo.js"), ("Blue", "api/scores")]
)
def test_a_dialog_that_loads_after_its_game_has_gone_stays_shut(phone, server, name, file):
    begin_voting(server)
    play_for(server, 1)
    shows(phone, server)
    held, scores = [], server.ok("GET", "/api/scores")
    phone.route(f"**/{file}", lambda route: held.append(route))
    tap(phone, name)
    wait_until(lambda: phone.evaluate("1") and held, "the file to be held")
    tapped = phone.query_selector("[data-pending]")
    server.ok("DELETE", "/api/games/live")
    expect(headline(phone)).to_have_text("The waiting room")
    if file == "api/scores":
        held[0].fulfill(json=scores)
    else:
        held[0].continue_()
    phone.wait_for_function("(tapped) => !tapped.hasAttribute('data-pending')", arg=tapped)
    expect(phone.get_by_role("dialog")).to_have_count(0)
    tap(phone, "Menu")
    expect(phone.get_by_role("dialog")).to_be_visible()


def test_back_closes_a_dialog_keeps_typing_and_never_leaves_the_game(phone, server):
    tap(phone, "Add player: Green")
    phone.get_by_role("textbox").press_sequentially("Dan")
    phone.go_back()
    tap(phone.get_by_role("dialog", name="Close this?"), "Never mind")
    expect(phone.get_by_role("textbox")).to_have_value("Dan")
    phone.keyboard.press("Escape")
    begin_voting(server)
    tap(phone, "Menu")
    expect(phone.get_by_role("dialog")).to_be_visible()
    phone.go_back()
    expect(phone.get_by_role("dialog")).to_have_count(0)
    phone.go_back()
    expect(phone.get_by_text("You are still in the game")).to_be_visible()


def test_a_translated_page_keeps_up(phone, server):
    begin_voting(server)
    expect(headline(phone)).to_have_text("Your vote, please.")
    phone.evaluate(TRANSLATE)
    play_for(server, 1)
    expect(headline(phone)).to_contain_text("Blue")
    expect(headline(phone)).not_to_contain_text("Your vote")


def test_a_player_leaves_in_mid_game_and_a_claim_carries_on_after_a_reload(phone, screens, server, audit):
    screens.allow("status of 401")
    begin_voting(server, overseer=2)
    from_menu(phone, "Leave my seat", "let a bot play on")
    phone.get_by_label("Your name").fill("Dan")
    tap(phone, "Red bot")
    expect(phone.get_by_text("Asking the table")).to_be_visible()
    phone.reload()
    expect(phone.get_by_text("Asking the table")).to_be_visible()
    server.ok("POST", "/api/seats/1/claim", secret=server.tokens[2])
    expect(phone.get_by_role("banner")).to_contain_text("Dan")


def test_after_a_new_code_a_seat_opens_every_page_and_an_old_link_explains(screens, server):
    screens.allow("status of 401", "status of 429")
    phone, stranger = screens.phone(1), screens.open(code=False)
    server.ok("POST", "/api/table/code")
    phone.goto(screens.url("/history", code=False))
    expect(phone.get_by_role("heading", level=1)).not_to_have_text("Papers, please")
    for _ in range(12):
        stranger.goto(screens.url())
        expect(stranger.get_by_role("alert")).to_contain_text("no longer works")
    expect(stranger.get_by_role("alert")).to_contain_text("Wait a minute")
