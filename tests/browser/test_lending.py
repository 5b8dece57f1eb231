"""A seat on a borrowed phone."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    answers_a_vote,
    begin_voting,
    from_menu,
    headline,
    moves_on,
    play_for,
    tap,
    vote,
)

PIN, OWNERS_PIN = "4821", "7350"
LOCKED = "Who is holding this phone?"
KEPT = "JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])"
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def key_in(phone, pin):
    expect(phone.get_by_text("0 of 4 digits")).to_be_attached()
    for digit in pin:
        tap(phone.get_by_role("group", name="PIN"), digit, exact=True)


def strip(phone):
    return phone.get_by_role("region", name="Shared phone")


def choose_pin(phone, name, pin):
    expect(headline(phone)).to_have_text(f"{name}, choose a PIN")
    key_in(phone, pin)
    key_in(phone, pin)


def begin_loan(phone, guest, owner="Red"):
    from_menu(phone, "Lend this phone", guest)
    choose_pin(phone, owner, OWNERS_PIN)
    choose_pin(phone, guest, PIN)


def lend(phone, server, seat, name):
    begin_loan(phone, name)
    expect(strip(phone)).to_contain_text(f"Guest: {name}’s view")
    token = json.loads(phone.evaluate("localStorage['companion.guests.phone']"))[str(seat)]
    server.tokens |= {seat: f"{token}.{PIN}", 1: f"{server.tokens[1]}.{OWNERS_PIN}"}
    return token


def unlock(phone, name, pin=PIN):
    tap(phone, f"I’m {name}")
    key_in(phone, pin)
    expect(strip(phone)).to_contain_text(f"{name}’s view")


@pytest.fixture
def phone(screens, server):
    page = screens.phone(1)
    server.join(2, 3)
    return page


def test_two_players_share_a_phone_and_neither_sees_the_others_hand(phone, screens, server, audit):
    screens.allow("status of 401")
    begin_voting(server)
    hands = {seat: [card["name"] for card in server.view(seat)["you"]["hand"]] for seat in (1, 2)}

    def seen():
        return [seat for seat, hand in hands.items() if any(name in phone.content() for name in hand)]

    tap(phone, "Look at your")
    assert seen() == [1]
    owners, dead_phone = server.tokens[1], server.tokens[2]
    token = lend(phone, server, 2, "Blue")
    assert seen() == []
    assert {server.call("GET", "/api/view", secret=each).status for each in (owners, dead_phone, token)} == {
        401
    }
    assert server.call("GET", "/api/view", secret=f"{owners}-watching").json["you"] is None
    assert PIN not in phone.evaluate(KEPT).replace(token, "")
    tap(phone, "Look at your")
    assert seen() == [2]
    expect(strip(phone).get_by_role("status")).to_have_text("Waiting for Red.")
    audit(phone, "lending-guest")

    tap(phone, "Hand back")
    expect(headline(phone)).to_have_text(LOCKED)
    expect(headline(phone)).to_be_focused()
    assert seen() == []
    audit(phone, "lending-lock")
    tap(phone, "I’m Red")
    key_in(phone, PIN)
    expect(phone.get_by_role("alert")).to_contain_text("That is not the PIN")
    assert seen() == []
    key_in(phone, OWNERS_PIN)
    moves_on(server, lambda: vote(phone))
    expect(strip(phone).get_by_role("status")).to_have_text("Waiting for Blue.")
    audit(phone, "lending-owner")

    tap(phone, "Pass to Blue")
    key_in(phone, "1111")
    expect(phone.get_by_role("alert")).to_contain_text("That is not the PIN")
    audit(phone, "lending-wrong")
    phone.keyboard.type(PIN)
    moves_on(server, lambda: vote(phone))
    assert server.view()["details"]["last_vote"]["seat"] == 2


def test_a_guests_view_locks_when_hidden_idle_or_reloaded(phone, server):
    begin_voting(server)
    phone.clock.install()
    lend(phone, server, 2, "Blue")
    tap(phone, "Menu")
    expect(phone.get_by_role("dialog")).not_to_contain_text("Lend this phone")
    phone.evaluate(HIDE, True)
    expect(headline(phone)).to_have_text(LOCKED)
    expect(phone.get_by_role("dialog")).to_have_count(0)
    phone.evaluate(HIDE, False)

    unlock(phone, "Blue")
    for _ in range(2):
        phone.keyboard.press("Shift")
        phone.clock.fast_forward(25_000)
        expect(strip(phone)).to_be_visible()
    phone.clock.fast_forward(25_000)
    expect(headline(phone)).to_have_text(LOCKED)

    unlock(phone, "Blue")
    phone.reload()
    expect(headline(phone)).to_have_text(LOCKED)


def test_a_dialog_that_loads_after_the_phone_is_locked_stays_shut(phone, server):
    begin_voting(server)
    moves_on(server, lambda: vote(phone))
    lend(phone, server, 2, "Blue")
    held = []
    phone.route("**/api/undo", lambda route: held.append(route))
    with phone.expect_request("**/api/undo"):
        tap(phone, "Undo")
    undo = phone.query_selector("[data-pending]")
    phone.evaluate(HIDE, True)
    phone.evaluate(HIDE, False)
    expect(headline(phone)).to_have_text(LOCKED)
    held[0].continue_()
    phone.wait_for_function("(undo) => !undo.hasAttribute('data-pending')", arg=undo)
    expect(phone.get_by_role("dialog")).to_have_count(0)
    unlock(phone, "Blue")


def test_a_vote_that_is_still_on_its_way_when_the_phone_is_handed_back_counts(phone, server):
    def lose_moves(route):
        table = route.connect_to_server()
        route.on_message(lambda frame: None if '"move"' in frame else table.send(frame))

    begin_voting(server, overseer=2)
    phone.route_web_socket("**/api/socket", lose_moves)
    phone.reload()
    lend(phone, server, 2, "Blue")
    with phone.expect_response(answers_a_vote) as answer:
        vote(phone)
        tap(phone, "Hand back")
    assert answer.value.status == 200
    assert server.view()["details"]["last_vote"]["seat"] == 2


def test_a_phone_that_is_handed_back_while_offline_says_so(phone, screens, server):
    screens.allow("ERR_FAILED")
    lend(phone, server, 2, "Blue")
    phone.route("**/api/table", lambda route: route.abort())
    tap(phone, "Hand back")
    expect(phone.get_by_text("Offline")).to_be_visible()
    phone.unroute("**/api/table")
    expect(headline(phone)).to_have_text(LOCKED)
    expect(phone.get_by_text("Offline")).to_be_hidden()


def test_a_forgotten_pin_is_replaced_and_a_charged_phone_takes_the_seat_back(phone, screens, server, audit):
    screens.allow("status of 401")
    begin_voting(server)
    lend(phone, server, 2, "Blue")
    tap(phone, "Hand back")
    tap(phone, "I’m Blue")
    key_in(phone, "0000")
    tap(phone, "Choose a new PIN")
    expect(headline(phone)).to_have_text("Blue, choose a PIN")
    audit(phone, "lending-choose")
    key_in(phone, "1234")
    key_in(phone, "1243")
    expect(phone.get_by_role("alert")).to_contain_text("different")
    key_in(phone, "1234")
    key_in(phone, "1234")
    expect(phone.get_by_role("alert")).to_contain_text("Asking the table")
    server.ok("POST", "/api/seats/2/claim", secret=server.tokens[3])
    expect(strip(phone)).to_contain_text("Blue’s view")

    charged = screens.open()
    tap(charged, "Blue")
    tap(charged, "Ask the table")
    tap(phone, "Allow")
    expect(charged.get_by_role("button", name="Look at your 4 agendas")).to_be_visible()
    expect(headline(phone)).to_have_text(LOCKED)
    expect(phone.get_by_role("button", name="I’m Blue")).to_have_count(0)
    tap(phone, "I’m Red")
    key_in(phone, OWNERS_PIN)
    expect(headline(phone)).to_have_text("Your vote, please.")
    expect(strip(phone)).to_have_count(0)
    assert phone.evaluate("localStorage['companion.guests.phone']") is None


def test_an_owner_who_is_only_watching_must_ask_the_table(screens, server, audit):
    screens.allow("status of 403")
    server.join(1, 2, 3)
    begin_voting(server)
    phone = screens.phone(4)
    begin_loan(phone, "Blue", owner="Green")
    expect(phone.get_by_role("alert")).to_contain_text("Asking the table")
    audit(phone, "lending-asking")
    server.ok("POST", "/api/seats/2/claim", secret=server.tokens[3])
    expect(phone.get_by_role("button", name="Look at your 4 agendas")).to_be_visible()


def test_a_guests_half_typed_suggestion_outlasts_a_lock_but_is_never_stored(phone, server):
    server.join(4)
    server.begin(game="rat-race", liaison=1)
    while (view := server.view())["game"]["phase"] != "suggest":
        play_for(server, view["details"]["turn"])
    lend(phone, server, 3, "Yellow")
    phone.get_by_label("Your Suggestion").fill("More soup")
    assert "soup" not in phone.evaluate(KEPT)
    tap(phone, "Hand back")
    expect(phone.get_by_role("button", name="I’m Yellow")).to_contain_text("Your move")
    unlock(phone, "Yellow")
    expect(phone.get_by_label("Your Suggestion")).to_have_value("More soup")


def test_a_loan_ends_under_its_owners_eyes_when_the_guest_moves_to_another_phone(phone, screens, server):
    screens.allow("status of 401")
    begin_voting(server)
    plain = server.tokens[1]
    lend(phone, server, 2, "Blue")
    tap(phone, "Hand back")
    unlock(phone, "Red", OWNERS_PIN)
    server.call("POST", "/api/seats", {"seat": 2})
    tap(phone, "Allow")
    expect(phone.get_by_text("This phone is no longer shared")).to_be_visible()
    expect(headline(phone)).to_have_text("Your vote, please.")
    expect(strip(phone)).to_have_count(0)
    assert server.call("GET", "/api/view", secret=plain).json["you"]["seat"] == 1
