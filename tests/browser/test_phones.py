import gzip
import json

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    TABLET,
    answers_a_vote,
    begin_voting,
    fits,
    from_menu,
    headline,
    moves_on,
    play_for,
    shows,
    tap,
    vote,
)
from tests.support.served import wait_until


@pytest.fixture
def config():
    return None


@pytest.fixture
def server(serve, config):
    return serve(config)


def test_the_code_can_be_typed_and_a_wrong_one_is_explained(screens, server, audit):
    screens.allow("status of 401")
    page = screens.open(code=False)
    page.get_by_label("Table code").fill("WRONG")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this table’s code")
    audit(page, "phone-door")
    page.get_by_label("Table code").fill(f" {server.code.lower()} ")
    page.keyboard.press("Enter")

    name = page.get_by_label("Your name")
    name.press_sequentially("Re")
    server.ok("POST", "/api/seats", {"seat": 2, "bot": True})
    expect(page.get_by_text("Blue bot")).to_be_visible()
    page.keyboard.type("ddish")
    expect(name).to_have_value("Reddish")
    audit(page, "phone-joining")
    assert page.evaluate("isSecureContext") is False


def test_a_phone_says_when_it_is_offline_and_comes_back_by_itself(screens, server, audit):
    screens.allow("net::ERR_")
    phone = screens.phone(1)
    server.join(2, 3)
    begin_voting(server, overseer=2)
    tap(phone, "Look at your")

    server.kill()
    expect(phone.get_by_text("Offline")).to_be_visible()
    expect(phone.locator(".agenda")).to_have_count(0)
    audit(phone, "phone-offline")
    server.start()
    for seat in (2, 3):
        play_for(server, seat)
    expect(headline(phone)).to_have_text("Your vote, please.")
    expect(phone.get_by_text("Offline")).to_be_hidden()


def test_a_phone_that_has_had_no_view_yet_says_that_it_is_offline(screens, audit):
    phone = screens.phone(1)
    phone.route_web_socket("**/api/socket", lambda route: route.close())
    phone.reload()
    expect(phone.get_by_text("Offline")).to_be_visible()
    audit(phone, "phone-offline-at-once")


def test_a_vote_whose_answer_is_lost_is_sent_again_and_counts_once(screens, server):
    phone = screens.phone(1)
    server.join(2, 3)
    begin_voting(server)
    sent = []

    def lose_the_answer(route):
        table = route.connect_to_server()

        def up(frame):
            if '"vote"' not in frame:
                return table.send(frame)
            sent.append(json.loads(frame))
            server.ok("POST", "/api/moves", sent[0], server.tokens[1])
            return route.close()

        route.on_message(up)

    phone.route_web_socket("**/api/socket", lambda route: route.close() if sent else lose_the_answer(route))
    phone.reload()
    with phone.expect_response(answers_a_vote) as answer:
        vote(phone)
    assert answer.value.status == 200
    assert sent == [answer.value.request.post_data_json]
    assert sum(server.view()["game"]["players"][0]["tokens"].values()) == 8


def test_moves_that_are_sent_again_keep_their_order(screens, server):
    phone = screens.phone(1)
    server.join(2, 3)
    begin_voting(server)
    sockets, held = [], []

    def lose_moves(route):
        sockets.append(route)
        table = route.connect_to_server()
        route.on_message(lambda frame: None if '"move"' in frame else table.send(frame))

    phone.route_web_socket("**/api/socket", lambda route: route.close() if sockets else lose_moves(route))
    phone.route("**/api/moves", lambda route: held.append(route))
    phone.reload()
    vote(phone)
    sockets[0].close()
    for number, do in enumerate(("choose", "vote"), 1):
        wait_until(lambda number=number: phone.evaluate("1") and len(held) >= number, "a move to be held")
        phone.wait_for_timeout(200)
        assert [each.request.post_data_json["move"]["do"] for each in held[number - 1 :]] == [do]
        held[-1].continue_()
    wait_until(lambda: server.view()["game"]["turn"] == 2, "the vote")


def test_a_seat_moves_to_a_new_phone_only_when_another_player_allows_it(screens, server, audit):
    screens.allow("status of 401", "status of 409")
    old, neighbour = screens.phone(1), screens.phone(2)
    server.join(3)
    begin_voting(server)
    new = screens.open()
    expect(new.get_by_role("button", name="Yellow")).to_have_text("Yellow Taken")

    def ask():
        tap(new, "Red")
        tap(new, "Ask the table")
        expect(new.get_by_text("Asking the table")).to_be_visible()
        audit(new, "phone-asking")

    ask()
    audit(neighbour, "phone-claim")
    neighbour.set_viewport_size({"width": 320, "height": 568})
    neighbour.evaluate("document.documentElement.style.fontSize = '200%'")
    for answer in ("Allow", "Refuse"):
        expect(neighbour.get_by_role("button", name=answer)).to_be_in_viewport(ratio=1)
    tap(neighbour, "Refuse")
    expect(new.get_by_role("group", name="Choose a seat")).to_be_visible()
    ask()
    tap(neighbour, "Allow")
    expect(new.get_by_role("button", name="Look at your 4 agendas")).to_be_visible()
    expect(headline(old)).to_have_text("Take a seat, Earthling")


def test_the_menu_teaches_and_stands_in_for_others(screens, server, audit):
    phone = screens.phone(1)
    server.join(2, 3)
    begin_voting(server, overseer=2)
    tap(phone, "Got it")
    phone.reload()
    expect(headline(phone)).to_have_text("It is Blue's turn to vote.")
    expect(phone.get_by_text("First day?")).to_have_count(0)
    tap(phone, "Rules")
    expect(phone.get_by_role("dialog")).to_contain_text("Passive Aggressive Points")
    audit(phone, "phone-rules")
    phone.keyboard.press("Escape")

    from_menu(phone, "Vote for Blue")
    moves_on(server, lambda: vote(phone))
    expect(phone.get_by_text("A screen made Blue's move for them.")).to_be_visible()
    from_menu(phone, "Change who plays a seat", "Let a bot play for Red")
    expect(phone.get_by_role("button", name="I’m back")).to_be_visible()
    audit(phone, "phone-bot")
    play_for(server, 3)
    wait_until(lambda: server.view()["details"]["last_vote"]["seat"] == 1, "the bot's vote")
    tap(phone, "I’m back")
    expect(phone.get_by_text("Red is playing again")).to_be_visible()
    for seat in (2, 3):
        play_for(server, seat)
    moves_on(server, lambda: vote(phone))
    assert not server.view()["table"]["seats"][0].get("bot")
    tap(phone, "Menu")
    expect(phone.get_by_role("link", name="Decks")).to_be_visible()
    audit(phone, "phone-menu")
    tap(phone, "Put the game away")
    audit(phone, "phone-confirm")
    tap(phone.get_by_role("dialog", name="Put the game away?"), "Put the game away")
    expect(headline(phone)).to_have_text("The waiting room")
    audit(phone, "phone-lobby")
    tap(phone, "Invite a friend")
    expect(phone.get_by_role("img", name="QR code")).to_be_visible()
    audit(phone, "phone-invite")


def test_votes_are_doubled_on_a_phone_and_made_on_the_display(screens, server, audit):
    phone, display = screens.phone(1), screens.display(TABLET)
    server.join(2, 3)
    begin_voting(server, rules="full")
    for seat in (1, 2, 3) * 2:
        play_for(server, seat)

    for seat, page in ((1, phone), (2, display)):
        shows(display, server)
        page.locator('.lot[aria-disabled="false"]').nth(seat).click()
        tap(page, "Doubler")
        expect(page.get_by_text("Two votes on")).to_be_visible()
        audit(page, f"doubling-{seat}")
        moves_on(server, lambda page=page: tap(page.get_by_role("group", name="Vote"), "Free"))
        expect(page.get_by_text("voted free twice")).to_be_visible()
    fits(display)
    moves_on(server, lambda: vote(display))
    assert [player["doubler"] for player in server.view()["game"]["players"]] == [False, False, True]
    expect(headline(phone)).to_have_text("Your vote, please.")
    expect(phone.get_by_role("button", name="Doubler")).to_have_count(0)


@pytest.mark.parametrize("config", ['shutdown_command = ["true"]'])
def test_the_table_is_shut_down_from_the_menu(screens, config):
    phone, display = screens.phone(1), screens.display(TABLET)
    from_menu(phone, "Shut down")
    tap(phone.get_by_role("dialog", name="Shut down?"), "Shut down")
    for page in (phone, display):
        expect(page.get_by_text("Shutting down. Everything is saved.")).to_be_visible()


@pytest.mark.parametrize("config", ['[buttons]\ndriver = "none"'])
def test_a_laptop_with_no_buttons_speaks_of_none_and_can_be_played_on(screens, server, config):
    server.ok("POST", "/api/seats", {"seat": 2, "bot": True})
    display = screens.display()
    with display.context.expect_page() as opened:
        display.get_by_role("link", name="No phone? Play in this browser").click()
    expect(display.locator("main")).not_to_contain_text("button")
    tap(opened.value, "Red")

    tap(display, "Set up a game")
    display.get_by_label("Scoreboard").check()
    tap(display, "Remove the bots")
    tap(display, "Start Scoreboard")
    expect(display.get_by_text("Tap a total")).to_have_text("Tap a total to add any number.")


def test_a_renewed_code_keeps_the_seat_and_shuts_out_the_display(screens, audit):
    screens.allow("status of 401")
    phone, display = screens.phone(1), screens.display(TABLET)
    expect(display.get_by_role("img", name="QR code")).to_be_visible()
    audit(display, "tv-lobby")
    tap(display, "Add player: Blue")
    expect(display.get_by_role("textbox")).to_be_focused()
    display.keyboard.type("Navy")
    audit(display, "tv-add-player")
    tap(display, "Seat them")
    expect(phone.get_by_role("listitem").filter(has_text="Navy")).to_contain_text("No phone")

    from_menu(phone, "Renew the table code")
    tap(phone.get_by_role("dialog", name="Renew the table code?"), "Renew")
    expect(headline(display)).to_have_text("Papers, please")
    from_menu(phone, "Leave my seat")
    tap(phone.get_by_role("dialog", name="Leave my seat?"), "Leave")
    expect(headline(phone)).to_have_text("Take a seat, Earthling")


def test_a_phone_that_keeps_being_replaced_waits_for_a_touch(screens):
    phone = screens.phone(1)
    closes = []
    phone.route_web_socket(
        "**/api/socket", lambda route: route.close(code=closes.pop()) if closes else route.connect_to_server()
    )
    phone.reload()
    expect(phone.get_by_role("button", name="Menu")).to_be_visible()
    closes += [4409, 4409]
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    notice = phone.get_by_text("Not live")
    notice.click()
    expect(phone.locator("body")).not_to_have_class("stale")
    expect(notice).to_be_hidden()


def test_a_phone_fetches_the_games_files_while_it_waits_for_other_things(screens, server):
    server.join(2, 3, 4)
    begin_voting(server, overseer=2)
    fetched = "() => performance.getEntries().some(({ name }) => name.endsWith('/processing/hand.js'))"
    phone = screens.open()
    phone.wait_for_function(fetched)
    tap(phone, "Red")
    expect(phone.get_by_role("button", name="Menu")).to_be_visible()
    phone.route_web_socket("**/api/socket", lambda route: None)
    phone.reload()
    phone.wait_for_function(fetched)


def test_a_part_of_the_game_that_is_lost_on_the_way_is_fetched_again(screens, server):
    screens.allow("ERR_FAILED")
    phone = screens.phone(1)
    server.join(2, 3)
    phone.route("**/processing/game.html", lambda route: route.abort(), times=1)
    with phone.expect_event("requestfailed"):
        begin_voting(server)
    expect(headline(phone)).to_have_text("Your vote, please.")


def test_words_that_are_lost_on_the_way_are_fetched_again(screens, server):
    screens.allow("ERR_FAILED")
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(deck="starter", lots="scanned", agendas="dealt", voting="tokens", rules="intro")
    phone.route("**/words/en/real-belt.json", lambda route: route.abort())
    phone.reload()
    phone.wait_for_load_state("networkidle")
    phone.unroute("**/words/en/real-belt.json")
    expect(headline(phone)).to_have_text("Vote with your tokens.")


@pytest.mark.parametrize("file", ["words/en/page.json", "web/lib/ui.css", "web/lib/board.js"])
def test_a_page_starts_although_one_of_its_files_is_lost_on_the_way(screens, file):
    screens.allow("ERR_FAILED")
    phone = screens.phone(1)
    phone.route(f"**/{file}", lambda route: route.abort(), times=1)
    with phone.expect_event("requestfailed"):
        phone.reload()
    expect(headline(phone)).to_have_text("The waiting room")


def test_a_dialog_opens_although_some_of_its_words_never_come(screens):
    phone = screens.phone(1)
    phone.route("**/words/en/rat-race.json", lambda route: None)
    tap(phone, "Set up a game")
    expect(phone.get_by_label("We own the boxed game")).to_be_visible()


def test_a_tap_whose_file_is_lost_on_the_way_says_so(screens):
    screens.allow("ERR_FAILED", "Failed to fetch")
    phone = screens.phone(1)
    phone.route("**/table/menu.html", lambda route: route.abort(), times=1)
    tap(phone, "Menu")
    expect(phone.get_by_text("Part of this page did not load")).to_be_visible()
    tap(phone, "Menu")
    expect(phone.get_by_role("dialog")).to_be_visible()


def test_a_phone_joining_a_game_loads_under_50_kb(screens, server):
    server.join(2, 3)
    phone = screens.phone(1)
    begin_voting(server)
    phone.reload()
    expect(phone.locator(".lesson")).to_be_visible()
    paths = phone.evaluate(
        "performance.getEntriesByType('resource').map(each => new URL(each.name).pathname)"
    )
    files = {"/", *(path for path in paths if path.startswith(("/web/", "/words/")))}
    assert "/web/games/processing/game.js" in files
    assert sum(len(gzip.compress(server.call("GET", path).body)) for path in files) < 50_000
