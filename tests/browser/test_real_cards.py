"""Games with cards on the table: by tokens, learnt as they are met, and mended."""

import pytest
from playwright.sync_api import expect

from tests.browser.picker import (
    choose_agenda_by_face,
    choose_lot,
    picker,
    sketch_agenda,
    tap_in_lot,
    tap_number,
    tiles,
)
from tests.browser.playing import (
    TABLET,
    choose_agenda,
    fits,
    from_menu,
    headline,
    moves_on,
    skip_ceremony,
    tap,
)
from tests.support.served import wait_until

COW = {"hipsters": 0, "cows": 1, "spaces": 3}
PICNIC = {"hipsters": 2, "cows": 1, "spaces": 4, "printed": ["probe"]}


@pytest.fixture
def server(serve, request):
    return serve(getattr(request, "param", None))


def wishing(fate, kind="cows"):
    return {"scores": [{"fate": fate, "kind": kind, "vp": 1}]}


def belt(server):
    view = server.view()
    return [view["details"]["lots"][lot["card"]] for lot in view["game"]["belt"]]


def test_a_game_by_tokens_is_played_to_the_end_on_screens_alone(screens, server, audit):
    display = screens.display(TABLET)
    phones = [screens.phone(seat) for seat in (1, 2, 3)]
    tap(display, "Set up a game")
    display.get_by_label("We printed the starter cards").check()
    display.get_by_text("House rules").click()
    display.get_by_label("Real lots, agendas on phones").check()
    display.get_by_label("Keep your tokens").check()
    audit(display, "tv-setup")
    tap(display, "Start Processing")
    wait_until(lambda: server.view()["game"], "the start")
    for seat in (1, 2, 3) * 2:
        server.move(server.view(seat)["moves"][0], seat)

    lots = iter(server.ok("GET", "/api/cards")["lots"])
    for round_number in (1, 2, 3):
        if round_number > 1:
            tap(display, "Noted")
        for page, fate in ((display, "Probe"), (phones[0], "Free")):
            lot = next(lots)
            tap_in_lot(page, lot)
            audit(page, f"tokens-{fate}")
            moves_on(server, lambda page=page, fate=fate: tap(page.locator(".real-tokens .fates"), fate))
            assert server.view()["game"]["tallied"][fate.lower()] == [lot["id"]]
        if round_number == 1:
            tap(display.get_by_role("group", name="Sent this round"), lot["name"])
            tap(display.get_by_role("dialog"), "Process")
            wait_until(lambda lot=lot: server.view()["game"]["tallied"]["process"] == [lot["id"]])
            audit(display, "tv-sent")
            audit(phones[0], "phone-sent")
        tap(display, "Close the round")
        if round_number == 3:
            tap(display, "Blue Still has it")
            expect(display.get_by_role("button", name="Blue Used it")).to_be_visible()
            audit(display, "tv-doublers")
            fits(display)
            tap(display, "That’s right")
        for phone in phones:
            expect(headline(phone)).to_have_text("Pick one agenda to score.")
            choose_agenda(phone)
        wait_until(lambda: server.view()["game"]["phase"] != "pick", "the reveal")
        skip_ceremony(server)

    expect(display.locator(".finals li")).to_have_count(3)
    assert [final["doubler"] for final in server.view()["details"]["finals"]] == [2, 0, 2]


def test_with_real_tokens_a_slip_is_put_right_before_it_meets_its_fate(screens, server, audit):
    server.join(2, 3)
    phone = screens.phone(1)
    server.begin(deck="my-box", voting="tokens")
    tap_in_lot(phone, COW)
    tap(phone, "Not this card")
    expect(picker(phone)).to_be_visible()
    audit(phone, "tokens-not-this-card")
    choose_lot(phone, PICNIC)
    assert [lot["hipsters"] for lot in server.ok("GET", "/api/cards")["lots"] if lot["spaces"]] == [2]

    tap(phone, "Not this card")
    tap(phone, "Back to the voting")
    expect(phone.locator(".first-tap")).to_be_visible()


def test_a_lot_with_a_name_and_big_numbers_is_described_and_a_slip_is_taken_back(screens, server, audit):
    server.join(2, 3)
    phone = screens.phone(1)
    server.begin(deck="my-box")
    tap_in_lot(phone, COW)
    tap(phone, "Not this card")
    choose_lot(phone, PICNIC)
    expect(phone.locator(".flipped")).to_contain_text("1 probe vote and 3 open spaces")

    tap(phone, "5+ hipsters")
    tap(phone, "A name, or bigger numbers")
    tap(phone, "Bigger numbers")
    for field, number in (("Hipsters", "12"), ("Spaces", "9")):
        phone.get_by_role("spinbutton", name=field).fill(number)
    phone.get_by_label("Name, if you like").fill("<b>Festival</b>")
    audit(phone, "phone-bigger-numbers")
    tap(phone, "File it")
    expect(phone.locator(".flipped")).to_contain_text("<b>Festival</b>")
    assert [
        lot["hipsters"] for lot in server.ok("GET", "/api/decks/my-box")["deck"]["lots"] if lot["spaces"]
    ] == [2, 12]


def test_a_revealed_agenda_is_corrected_and_scored_again(screens, server, audit):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(rules="intro", voting="tokens")
    cards = server.ok("GET", "/api/cards")
    lot = next(each for each in cards["lots"] if each["cows"])
    agendas = [each for each in cards["agendas"] if not each.get("mark")]
    for move in ({"do": "send", "card": lot["id"], "fate": "probe"}, {"do": "close-round"}):
        assert server.move(move).status == 200
    for seat, agenda in zip((1, 2, 3), agendas, strict=False):
        for step in ("hold", "pick"):
            assert server.move({"do": step, "seat": seat, "card": agenda["id"]}, seat).status == 200
    skip_ceremony(server)
    before = server.view()["game"]["players"][0]["vp"]

    from_menu(phone, "Mend the game", "Correct an agenda")
    expect(phone.locator(".gallery .tile > .chip")).to_have_text(["Red", "Blue", "Yellow"])
    audit(phone, "phone-which-agenda")
    tap(phone.get_by_role("dialog"), agendas[0]["name"])
    tap(phone, "Bigger numbers")
    points = phone.get_by_role("group", name="probed cows").get_by_label("VP")
    points.fill(str(int(points.input_value()) + 7))
    audit(phone, "phone-correct-agenda")
    tap(phone, "File it")
    expect(phone.get_by_text("has been corrected, and scored again")).to_be_visible()
    expect(phone.locator(".player").first).to_contain_text(f"{before + 7 * lot['cows']} VP")


def test_one_player_describes_a_scanned_lot_and_a_late_one_is_told(screens, server, audit):
    red, blue = screens.phone(1), screens.phone(2)
    server.join(3)
    server.begin(deck="my-box")
    server.scan("04AA01")
    tap_number(red.locator(".first-tap"), 0, "hipster")
    expect(blue.get_by_text("Red is describing the new lot.")).to_be_visible()
    audit(blue, "phone-someone-describes")

    tap(blue, "Let me do it")
    expect(picker(red)).to_have_count(0)
    expect(red.get_by_text("someone else has dealt with that card")).to_be_visible()
    choose_lot(blue, PICNIC)
    assert [lot["printed"] for lot in belt(server)] == [["probe"]]


def test_a_form_stays_with_its_agenda_while_another_is_described(screens, server, audit):
    red, blue = screens.phone(1), screens.phone(2)
    server.ok("POST", "/api/seats", {"seat": 3, "bot": True})
    server.begin(deck="my-box", rules="intro", overseer=1)
    for move in ("use-tokens", "end-voting"):
        assert server.move({"do": move}).status == 200
    for phone in (red, blue):
        tap(phone, "Tap one in")
        tap(phone, "Leave it sealed")
        tap(phone, "Lock it in")
    from_menu(red, "Enter Yellow bot’s agenda")
    choose_agenda_by_face(red, wishing("process"))

    tap(blue, "Describe it Blue")
    tap(picker(blue), "freed cows: 0 VP")
    audit(red, "phone-undescribed")
    tap(red, "Describe it Red")
    choose_agenda_by_face(red, wishing("probe"))
    tiles(blue).click()

    wait_until(lambda: server.view()["game"]["round"] == 2, "the scoring")
    agendas = {each["id"]: each["scores"] for each in server.ok("GET", "/api/cards")["agendas"]}
    assert [agendas[f"sealed-{seat}-1"][0]["fate"] for seat in (1, 2, 3)] == ["probe", "free", "process"]


def test_sealed_agendas_are_told_apart_and_a_lot_among_them_takes_one_tap(screens, server, audit):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(deck="my-box")
    tap(phone, "Scan my cards")
    expect(phone.get_by_text("The reader is yours")).to_be_visible()
    for count, tag in enumerate(("04AA01", "04AA02"), 1):
        server.scan(tag)
        wait_until(lambda count=count: len(server.view(1)["you"]["hand"]) == count)
    tap(phone, "Look at your 2 agendas")
    expect(phone.locator(".agenda h2")).to_have_text(["Sealed agenda 1", "Sealed agenda 2"])
    audit(phone, "phone-sealed")

    tap(phone.locator(".agenda").last, "That was a lot")
    tap(phone, "Cover your agendas")
    tap_in_lot(phone, COW)
    assert list(server.ok("GET", "/api/decks/my-box")["deck"]["tags"]) == ["04AA02"]


def test_a_pick_is_unlocked_without_leaving_the_hand(screens, server):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(box="printed", voting="tokens")
    server.move({"do": "end-voting"})
    tap(phone, "Tap one in")
    choose_agenda_by_face(phone, server.ok("GET", "/api/cards")["agendas"][0])
    tap(phone, "Lock it in")
    tap(phone, "Unlock")
    wait_until(lambda: server.view(1)["you"]["chosen"] is None, "the pick to be withdrawn")
    tap(phone, "Look at your 1 agenda")
    tap(phone, "Not my card")
    expect(phone.get_by_text("Choose a card from your real hand")).to_be_visible()


def test_a_game_is_mended_from_a_phone(screens, server, audit):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(overseer=1, box="printed")
    lots = server.ok("GET", "/api/cards")["lots"]
    for lot in lots[:4]:
        server.move({"do": "flip", "card": lot["id"]})
    expect(headline(phone)).to_have_text("Your vote, please.")

    from_menu(phone, "Mend the game", "A slot holds another lot", "Slot B")
    choose_lot(phone, lots[9])
    expect(phone.locator(".lot").nth(1)).to_contain_text(lots[9]["name"])

    from_menu(phone, "Mend the game", "Correct a lot")
    expect(phone.locator(".gallery .tile > .chip").first).to_have_text("Slot A")
    audit(phone, "phone-which-lot")
    tap(phone.get_by_role("dialog"), "Slot A")
    phone.get_by_role("group", name="Cows").get_by_label("5").check()
    tap(phone, "File it")
    expect(phone.locator(".lot").first).to_contain_text("5 cows")

    from_menu(phone, "Mend the game", "A lot is missing")
    choose_lot(phone, lots[10])
    expect(phone.get_by_text(f"{lots[10]['name']} is missing").first).to_be_visible()

    from_menu(phone, "Mend the game", "Adjust a score")
    phone.get_by_label("Player", exact=False).last.select_option(label="Blue")
    phone.get_by_label("VP to add").fill("3")
    phone.get_by_label("Reason").fill("<i>Brought snacks</i>")
    audit(phone, "phone-adjust")
    tap(phone, "Adjust the score")
    expect(phone.get_by_text("Blue gets +3 VP: <i>Brought snacks</i>").first).to_be_visible()

    from_menu(phone, "Switch to real tokens")
    tap(phone, "Switch", exact=True)
    expect(phone.get_by_text("A lot has met its fate")).to_be_visible()


def test_a_whole_hand_is_tapped_in_at_one_go_and_a_private_face_is_offered_for_checking(screens, server):
    phone = screens.phone(1)
    server.join(2, 3)
    server.begin(deck="my-box", voting="tokens")
    tap(phone, "Tap one in")
    for left, fate in ((4, "probe"), (3, "probe"), (2, "free"), (1, "process")):
        expect(picker(phone)).to_contain_text(f"{left} agenda")
        sketch_agenda(phone, wishing(fate))
        tiles(phone).click()
        expect(tiles(phone).filter(has_text="A new card")).to_have_count(0)
    expect(picker(phone)).to_have_count(0)

    server.move({"do": "end-voting"})
    for seat in (2, 3):
        server.move({"do": "hold-unknown", "seat": seat, "agenda": {"id": "new", **wishing("free")}}, seat)
    for seat in (1, 2, 3):
        server.move(server.view(seat)["moves"][0], seat)
    skip_ceremony(server)
    tap(phone, "Check against the cards")
    expect(phone.locator(".gallery .tile > .chip")).to_have_text(["Red", "Blue", "Yellow"])


@pytest.mark.parametrize("server", ['reader.port = "none"\nbuttons.driver = "none"'], indirect=True)
def test_on_a_short_phone_with_no_reader_each_step_to_the_first_vote_is_in_sight(screens, server):
    phone = screens.phone(1, size=(390, 664))
    server.join(2, 3)
    tap(phone, "Set up a game")
    phone.get_by_label("We own the boxed game").focus()
    expect(phone.get_by_text("Check the buttons first")).to_have_count(0)
    for key in ("ArrowDown", "ArrowUp"):
        phone.keyboard.press(key)
        expect(phone.get_by_role("button", name="Start Processing")).to_be_disabled()
    phone.keyboard.press("Space")
    expect(phone.get_by_label("Buttons and phones")).to_be_in_viewport()
    phone.get_by_label("Red").check()
    tap(phone, "Start Processing")

    expect(headline(phone)).to_have_text("Flip a lot and tap it in.")
    for cows in (1, 2, 3, 4):
        tap_in_lot(phone, COW | {"cows": cows})
        expect(phone.locator(".lot")).to_have_count(cows)
        wrong = phone.get_by_role("button", name="Not this card").bounding_box()
        assert wrong["y"] + wrong["height"] <= phone.locator(".noticeboard").bounding_box()["y"]
    expect(headline(phone)).to_have_text("Your vote, please.")


def test_the_setup_form_asks_for_a_deck_when_the_last_one_has_been_deleted(screens, server):
    phone = screens.phone(1)
    server.join(2, 3)
    server.ok("POST", "/api/decks", {"name": "Ours", "source": "my-box"})
    server.ok("PUT", "/api/lobby/processing", {"box": "own", "deck": "Ours"})
    server.ok("DELETE", "/api/decks/Ours")
    tap(phone, "Set up a game")
    expect(phone.get_by_label("my-box")).not_to_be_checked()
    expect(phone.get_by_role("button", name="Start Processing")).to_be_disabled()
    phone.get_by_label("my-box").check()
    tap(phone, "Start Processing")
    expect(phone.locator(".first-tap")).to_be_visible()
