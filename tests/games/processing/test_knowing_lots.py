"""The faces, cards and tags of lots are kept apart, from one evening to the next."""

import pytest

from companion.errors import Malformed, Refusal
from companion.games.labels import label
from tests.games.processing.knowing import COW, HERD, again, cows_on_belt, known, questions, tap
from tests.games.processing.playing import PROBES, owned
from tests.support.processing import sit_and_begin


@pytest.mark.parametrize("new_game", [False, True])
@pytest.mark.parametrize("way", ["picker", "list", "mend"])
def test_a_lot_entered_by_hand_takes_over_no_label(table, way, new_game):
    sit_and_begin(table, deck="my-box")
    card = "L01" if way == "picker" else "L27"
    if way == "picker":
        tap(table, COW)
    elif way == "list":
        table.post({"do": "flip", "card": card})
        table.post({"do": "describe-lot", "lot": COW | {"id": card}})
    else:
        table.post({"do": "describe-lot", "lot": COW | {"id": card}, "new": True})
        table.post({"do": "flip", "card": card})
    if new_game:
        again(table)

    table.scan(card)
    tap(table, HERD)

    assert cows_on_belt(table) == [1, 4][new_game:]
    assert sorted(lot.cows for lot in known(owned(table).lots)) == [1, 4]
    assert len(owned(table).lots) == 27


def test_a_tag_is_offered_the_untagged_lots_and_makes_no_duplicate(table):
    sit_and_begin(table, deck="my-box")
    for lot in (COW, COW, HERD):
        tap(table, lot)
    again(table)
    for tag, offered, lot in (("AA01", 3, COW), ("L09", 2, HERD), ("AA02", 1, COW)):
        table.scan(tag)
        assert len(questions(table)["asked"]["among"]) == offered
        tap(table, lot)

    deck = owned(table)
    assert (len(deck.lots), len(known(deck.lots)), len(set(deck.tags.values()))) == (27, 3, 3)
    again(table)
    for tag in ("AA02", label("my-box", "L09"), "AA01"):
        table.scan(tag)
    assert cows_on_belt(table) == [1, 4, 1]


def test_a_scanned_lot_that_was_taken_for_its_twin_is_flipped_aloud_but_not_straight_after_the_tap(table):
    sit_and_begin(table, deck="my-box")
    for tag in ("L01", "L02"):
        table.scan(tag)
        tap(table, COW)
    again(table)
    tap(table, COW)
    table.scan("L01")
    assert (cows_on_belt(table), "already" in table.notice) == ([1], True)

    tap(table, HERD)
    table.scan("L01")
    assert (cows_on_belt(table), "a second card like it" in table.notice) == ([1, 4, 1], True)
    table.scan("L01")
    assert cows_on_belt(table) == [1, 4, 1]


def test_tapping_in_a_face_leaves_the_tagged_one_of_two_like_lots_for_its_scan(table):
    sit_and_begin(table, deck="my-box")
    table.scan("L01")
    tap(table, COW)
    tap(table, COW)
    again(table, voting="tokens")
    tap(table, COW | {"id": "L01"})
    table.post({"do": "send", "card": table.view()["details"]["chosen_lot"]["id"], "fate": "free"})
    table.scan("L01")
    assert table.view()["details"]["chosen_lot"]["id"] == "L01"


def test_another_spelling_of_a_tag_finds_its_card(table):
    sit_and_begin(table, deck="my-box")
    table.scan("0012345678")
    tap(table, COW)
    again(table)
    table.scan("0A00BC614E")
    assert cows_on_belt(table) == [1]


def test_a_resumed_game_uses_the_faces_that_were_learnt_meanwhile(table):
    sit_and_begin(table, deck="my-box")
    again(table)
    table.scan("L05")
    tap(table, HERD)
    table.do(lambda table, _: table.lifecycle.resume(1, abandon=True))
    table.restart()
    table.scan("L05")
    assert cows_on_belt(table) == [4]


def test_a_new_lot_that_is_undone_is_offered_again(table):
    sit_and_begin(table, deck="my-box")
    tap(table, COW)
    table.post({"do": "undo"})
    tap(table, COW)
    assert len(known(owned(table).lots)) == 1


def test_the_lot_just_flipped_is_shown_and_can_be_disowned(table):
    sit_and_begin(table, deck="my-box")
    tap(table, COW)
    tap(table, HERD)
    again(table)
    table.scan("AA01")
    tap(table, COW)
    assert questions(table)["flipped"] == "A"

    tap(table, HERD, slot="A")

    again(table)
    table.scan("AA01")
    assert cows_on_belt(table) == [4]
    assert [lot.cows for lot in known(owned(table).lots)] == [1, 4]


def test_one_player_describes_a_lot_and_the_others_see_who(table):
    sit_and_begin(table, deck="my-box")
    table.scan("AA01")
    table.post({"do": "answer", "player": 2}, 2)
    assert table.view(1)["details"]["cards"]["asked"]["by"] == 2
    table.post({"do": "answer", "player": None}, 2)
    assert table.view(1)["details"]["cards"]["asked"]["by"] is None


@pytest.mark.parametrize("deck", ["starter", "test"])
def test_correcting_a_dealt_lot_changes_only_that_game(table, deck):
    sit_and_begin(table, deck=deck, lots="dealt")
    before, card = owned(table, deck), table.game["belt"][0]["card"]
    table.post({"do": "describe-lot", "lot": HERD | {"id": card, "cows": 9}})
    assert (cows_on_belt(table)[0], owned(table, deck)) == (9, before)


def test_with_real_tokens_a_dropped_lot_is_said_and_a_sent_one_is_listed_and_changeable(table):
    sit_and_begin(table, voting="tokens")
    table.scan("L01")
    table.scan("L02")
    assert "Lot 1 was given no fate" in table.notice
    table.press("seat1-probe")
    table.post({"do": "send", "card": "L03", "fate": "process"})

    table.post({"do": "resend", "card": "L02", "fate": "free"})

    assert [(lot["id"], fate) for lot, fate in questions(table)["sent"]] == [
        ("L02", "free"),
        ("L03", "process"),
    ]
    with pytest.raises(Refusal, match="sent this round"):
        table.post({"do": "resend", "card": "L01", "fate": "free"})


@pytest.mark.parametrize(
    "move",
    [
        {"do": "identify-lot", "lot": {"id": "new", "spaces": 3}},
        {"do": "identify-lot", "lot": COW, "slot": "E"},
        {"do": "flip", "card": "L01", "tag": "AA01"},
        {"do": "hold-unknown", "seat": 1, "agenda": {"id": "new"}},
        {"do": "hold-unknown", "seat": 1, "agenda": {"id": "new", "scores": [PROBES[0] | {"vp": 60}] * 2}},
        {"do": "was-a-lot", "seat": 1, "card": "A01"},
        {"do": "answer", "player": 7},
    ],
)
def test_bad_input_changes_nothing(table, move):
    sit_and_begin(table, deck="my-box")
    before = table.view(1), owned(table)
    with pytest.raises((Refusal, Malformed)):
        table.post(move, 1)
    assert (table.view(1), owned(table)) == before
