"""Whose a scan is, and which scans count."""

import pytest

from companion.devices.readers.lines import LinesParser
from companion.games.lights import BLACK
from companion.games.processing.cards import FATES, Deck, Lot
from tests.games.processing.playing import ready_to_vote
from tests.support.processing import agenda, deck, run_until, sit_and_begin


def hand(table, seat):
    return [card["card"] for card in table.view(seat)["you"]["hand"]]


def test_rescanning_a_lot_on_the_belt_is_harmless(table):
    sit_and_begin(table)
    table.scan("L01")
    before = table.view()
    table.scan("L01")
    assert table.view() == before


@pytest.mark.parametrize(
    ("tag", "says"), [("A07", "Hold down one of your own"), ("8A4CB512", "not in this deck")]
)
def test_a_wrong_card_is_refused_without_being_named(table, tag, says):
    sit_and_begin(table)
    table.scan(tag)
    assert says in table.notice
    assert tag.encode() not in table.view_bytes()
    assert table.record == []


def test_an_agenda_scanned_with_a_button_held_joins_that_hand_and_can_be_taken_back(table):
    ready_to_vote(table)
    table.scan("A07", holding=2)
    table.scan("A08", holding=2)
    assert (hand(table, 2), table.notice) == (["A07", "A08"], "")

    table.down("seat2-free")
    table.scan("A07", holding=2)
    table.press("undo")
    table.up("seat2-free")

    assert hand(table, 2) == ["A08"]
    assert [line["card"] for line in table.record] == ["L01", "L02", "L03", "A08"]


def test_an_agenda_left_on_the_reader_is_taken_once_a_button_is_held(table):
    sit_and_begin(table)
    table.loop.scan("A07")
    table.down("seat2-free")
    table.loop.scan("A07")
    table.up("seat2-free")
    assert hand(table, 2) == ["A07"]


def test_with_two_seats_holding_an_agenda_goes_to_neither(table):
    sit_and_begin(table)
    table.down("seat1-free")
    table.scan("A07", holding=2)
    assert "Two seats" in table.notice
    assert hand(table, 1) == hand(table, 2) == []


def test_a_button_still_down_from_a_vote_does_not_claim_a_scan(table):
    ready_to_vote(table)
    table.press("slot-a")
    table.down("seat1-free")
    table.scan("A07", holding=2)
    assert (hand(table, 1), hand(table, 2)) == ([], ["A07"])


def test_a_phone_can_borrow_the_reader_for_a_while(table):
    sit_and_begin(table)
    table.do(lambda table, now: table.controls.lend_reader(3, True, now))
    table.scan("A07")
    table.scan("A08", holding=1)
    table.wait(31)
    table.scan("A09")
    assert (hand(table, 1), hand(table, 3)) == (["A08"], ["A07"])


def test_only_its_holder_hears_why_an_agenda_was_refused(table):
    sit_and_begin(table)
    table.scan("A16", holding=2)
    assert "that mark" in table.view(2)["aside"]
    assert b"that mark" not in table.view_bytes() + table.view_bytes(1)


def test_scanning_another_players_agenda_is_announced_without_naming_its_holder(table):
    sit_and_begin(table)
    table.scan("A07", holding=1)
    table.scan("A07", holding=2)
    assert table.notice == "Blue offered a card that is already in a hand."


def test_picking_by_scan_needs_no_hand_and_the_tracks_count_up(table):
    sit_and_begin(
        table, *(agenda(number, likes=[("hipsters", fate) for fate in FATES]) for number in (1, 2, 3))
    )
    run_until(table, lambda state: state.phase == "pick", holding=False)
    table.scan("A01", holding=1)
    table.scan("A02", holding=2)
    assert [len(table.watch(f"seat{seat}")[0]) for seat in (1, 2, 3)] == [1, 1, 2]

    table.down("seat3-free")
    table.loop.scan("A03")
    visited = [position for position, colors in enumerate(table.watch("vp", 15)) if colors != {BLACK}]

    vp = table.game["players"][0]["vp"]
    assert vp > 1
    assert visited == list(range(vp + 1))


def test_scans_that_follow_a_press_or_a_release_at_once_go_to_the_right_hands(table):
    sit_and_begin(table)
    for seat in (1, 2, 3):
        table.loop.edge(f"seat{seat}-free", True)
        table.loop.scan(f"A0{seat}")
        table.wait(0.002)
        table.loop.edge(f"seat{seat}-free", False)
    assert [hand(table, seat) for seat in (1, 2, 3)] == [["A01"], ["A02"], ["A03"]]


@pytest.mark.parametrize(
    ("sent", "flipped"),
    [
        (b"LOT 1\r\n", ["Lot 1"]),
        (b"#1\r\n", ["#1"]),
        (b"L1!\r", ["L1!"]),
        (b"L02", ["L02"]),
        (b"7", []),
        (b"\x02L03\r\n\x03", ["L03"]),
        (b"LOT 1", []),
        (b"Card SAK: 08\r\n", []),
    ],
)
def test_text_that_could_be_chatter_or_half_a_code_counts_only_if_it_can_be_only_one_card(
    table, sent, flipped
):
    odd = Deck(
        tuple(Lot(card, card, 1, 1, 4) for card in ("Lot 1", "Lot 12", "#1", "L1!", "L02", "L03", "7")),
        deck().agendas,
    )
    table.do(lambda table, _: table.lifecycle.library.put("odd", "processing", odd))
    sit_and_begin(table, deck="odd")
    parser = LinesParser()
    assert parser.feed(b"8A4CB512\r\n", 0) + parser.feed(b"", 0.5) == ["8A4CB512"]

    assert parser.feed(sent, 1) + parser.feed(b"", 2) == []
    for doubt in parser.doubtful:
        table.loop.doubtful_scan(*doubt)
    table.wait(0.1)

    assert ([lot["card"] for lot in table.game["belt"]], table.notice) == (flipped, "")
