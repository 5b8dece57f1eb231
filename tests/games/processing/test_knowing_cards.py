"""Faces, cards and tags are kept apart, from one evening to the next."""

import msgspec
import pytest
from msgspec.structs import replace

from companion.errors import Malformed, Refusal
from companion.games.labels import deck_part, label
from companion.games.processing.cards import Agenda
from companion.games.processing.titles import title
from companion.language.catalogue import words
from tests.games.processing.playing import PROBES, owned, three_rounds_by_tokens
from tests.support.processing import STARTER, sit_and_begin

COW = {"id": "new", "cows": 1, "spaces": 3}
HERD = {"id": "new", "cows": 4, "spaces": 6}


def questions(table):
    return table.view()["details"]["cards"]


def tap(table, lot, **slot):
    table.post({"do": "identify-lot", "lot": lot, **slot})


def cows_on_belt(table):
    return [table.view()["details"]["lots"][lot["card"]]["cows"] for lot in table.game["belt"]]


def again(table, **settings):
    return table.begin(**{"deck": "my-box", "abandon": True, **settings})


def known(cards):
    return [card for card in cards if not card.blank]


def hand(table, seat):
    return table.view(seat)["you"]["hand"]


def describe_own(table, seat, card, **face):
    table.post({"do": "describe-own", "seat": seat, "agenda": {"id": card, "scores": PROBES, **face}}, seat)


def log(table):
    return [entry["message"] for entry in table.call("GET", "/api/log").json["entries"]]


# Which deck


def test_a_label_of_the_owners_box_is_never_read_as_a_starter_card(table):
    table.join(1, 2, 3)
    table.begin()
    table.scan(label("my-box", "L01"))

    assert table.game["belt"] == []
    assert "my-box" in table.notice
    assert questions(table)["which_deck"] == {
        "cause": "foreign-label",
        "part": deck_part("my-box"),
        "may_keep": False,
    }
    with pytest.raises(Refusal, match="another deck"):
        table.post({"do": "keep-deck"})

    again(table)
    table.scan(label("my-box", "L01"))
    tap(table, COW)
    assert [lot.id for lot in known(owned(table).lots)] == ["L01"]


def test_an_old_label_is_read_as_a_starter_card_only_with_a_question_that_stays_until_it_is_answered(table):
    table.join(1, 2, 3)
    table.begin()
    for card in ("L01", "L02"):
        table.scan(card)
    table.restart()

    assert sum("my-box" in message for message in log(table)) == 1
    assert questions(table)["which_deck"]["cause"] == "old-label"
    table.post({"do": "keep-deck"})
    assert "which_deck" not in questions(table)
    assert [lot["card"] for lot in table.game["belt"]] == ["L01", "L02"]


@pytest.mark.parametrize(("settings", "first"), [({"box": "printed"}, "L01"), ({}, label("starter", "L01"))])
def test_printed_starter_cards_raise_no_question(table, settings, first):
    table.join(1, 2, 3)
    table.begin(**settings)
    table.scan(first)
    table.scan("L02")
    assert (len(table.game["belt"]), "which_deck" in questions(table), log(table)) == (2, False, [])


def test_an_unknown_tag_in_a_starter_game_points_to_the_owners_box_and_holds_nothing_up(table):
    table.join(1, 2, 3)
    table.begin()
    table.scan("8A4CB512")
    assert "my-box" in table.notice
    assert questions(table)["which_deck"]["cause"] == "unknown-tag"
    assert b"8A4CB512" not in table.view_bytes()

    table.scan(label("starter", "L05"))
    assert (len(table.game["belt"]), "which_deck" in questions(table)) == (1, False)


def test_a_renamed_copy_of_a_deck_can_be_played_with_its_labels(table):
    sit_and_begin(table)
    table.scan(label("Our old name", "L07"))
    assert table.game["belt"] == []
    table.post({"do": "keep-deck"})
    table.scan(label("Our old name", "L07"))
    assert table.game["belt"][0]["card"] == "L07"


def test_a_label_uses_only_keys_that_keyboard_layouts_agree_on():
    codes = {
        label(deck, card.id)
        for deck in ("starter", "Zoë’s box")
        for card in (*STARTER.lots, *STARTER.agendas)
    }
    assert len(codes) == 96
    assert set("".join(codes)) <= set("BCDEFGHIJKLNOPRSTUVX")


def test_a_start_by_buttons_follows_the_first_games_answer(table):
    answer = {"box": "own", "deck": "my-box", "lots": "scanned", "agendas": "scanned"}
    assert table.call("PUT", "/api/lobby/processing", {"box": "mine"}).status_code == 400
    assert table.call("PUT", "/api/lobby/processing", answer).status_code == 200
    table.restart()
    table.press("seat1-free", "seat2-free", "seat3-free")
    table.press("doubler", seconds=1.6)
    table.scan("L01")
    assert questions(table)["asked"]


def test_a_game_is_not_started_with_another_deck_when_its_own_has_been_deleted(table):
    sit_and_begin(table)
    table.call("DELETE", "/api/games/live")
    table.call("DELETE", "/api/decks/test")

    refused = table.call("POST", "/api/games/again")

    assert (refused.status_code, refused.json["error"]["code"]) == (409, "no-deck")
    assert table.call("GET", "/api/lobby").json["games"][0]["settings"]["deck"] is None


# Lots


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


def test_tapping_in_a_face_leaves_the_tagged_one_of_two_like_agendas_for_its_scan(table):
    reveal_two_like_agendas_and_another(table)
    deck = owned(table)
    tagged = next(card.id for card in known(deck.agendas) if card.scores[0].vp == 1)
    table.do(
        lambda table, _: table.lifecycle.library.put(
            "my-box", "processing", replace(deck, tags={"AA01": tagged})
        )
    )
    again(table)
    table.post({"do": "hold", "seat": 1, "card": tagged}, 1)
    table.scan("AA01", holding=2)
    assert [len(hand(table, seat)) for seat in (1, 2)] == [1, 1]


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


# Agendas


def reveal_two_like_agendas_and_another(table):
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.post({"do": "end-voting"})
    for seat in (1, 2, 3):
        table.post({"do": "hold-unknown", "seat": seat}, seat)
        table.post({"do": "pick", "seat": seat, "card": f"sealed-{seat}-1"}, seat)
    for seat, vp in ((1, 1), (2, 1), (3, 2)):
        face = {"id": f"sealed-{seat}-1", "scores": [PROBES[0] | {"vp": vp}]}
        table.post({"do": "describe-agenda", "agenda": face, "new": True})


def test_agendas_entered_by_hand_are_a_card_each_and_take_over_no_label(table):
    reveal_two_like_agendas_and_another(table)
    assert (len(known(owned(table).agendas)), len(owned(table).agendas)) == (3, 21)

    again(table)
    for tag in ("A01", "A02", "A21"):
        table.scan(tag, holding=1)
    assert [card["blank"] for card in hand(table, 1)] == [True] * 3


def test_two_players_can_tap_in_like_agendas(table):
    reveal_two_like_agendas_and_another(table)
    again(table)
    first = next(card.id for card in known(owned(table).agendas) if card.scores[0].vp == 1)
    for seat in (1, 2):
        table.post({"do": "hold", "seat": seat, "card": first}, seat)
    with pytest.raises(Refusal, match="already in a hand"):
        table.post({"do": "hold", "seat": 3, "card": first}, 3)


def test_a_late_description_of_a_revealed_agenda_is_refused_aloud(table):
    reveal_two_like_agendas_and_another(table)
    with pytest.raises(Refusal, match="Someone else has just described"):
        table.post({"do": "describe-agenda", "agenda": {"id": "sealed-3-1", "scores": PROBES}, "new": True})


@pytest.mark.parametrize("deleted", [False, True], ids=["edited", "made-again"])
def test_a_card_that_was_never_shown_does_not_replace_what_the_owner_has_done_since(table, deleted):
    sit_and_begin(table, Agenda("A12"), voting="tokens")
    table.scan("A12", holding=1)
    describe_own(table, 1, "A12", name="Old")
    three_rounds_by_tokens(table)
    deck = owned(table, "test")
    if deleted:
        table.call("DELETE", "/api/decks/test")
    else:
        edited = replace(deck.agendas[0], id="A12", name="Edited")
        deck = replace(deck, agendas=tuple(edited if each.id == "A12" else each for each in deck.agendas))
    table.do(lambda table, _: table.lifecycle.library.put("test", "processing", deck))

    table.call("DELETE", "/api/games/live")

    assert owned(table, "test") == deck


def test_a_private_correction_ends_with_its_hold(table):
    sit_and_begin(table, voting="tokens")
    before = owned(table, "test")
    table.scan("A02", holding=1)
    describe_own(table, 1, "A02", name="False", mark=5, scores=[PROBES[0] | {"vp": 9}])
    table.post({"do": "release", "seat": 1, "card": "A02", "keeps_face": True}, 1)

    three_rounds_by_tokens(table)
    table.call("DELETE", "/api/games/live")

    assert len({each["score"] for each in table.call("GET", "/api/games").json["games"][0]["result"]}) == 1
    assert owned(table, "test") == before


@pytest.mark.parametrize("tag", ["AA01", "A05"])
def test_an_unknown_agendas_next_holder_is_offered_its_face_and_is_not_scored_by_it_unseen(table, tag):
    sit_and_begin(table, deck="my-box", voting="tokens")
    table.scan(tag, holding=1)
    describe_own(table, 1, hand(table, 1)[0]["card"], name="Envoys")
    table.post({"do": "release", "seat": 1, "card": hand(table, 1)[0]["card"]}, 1)
    table.scan(tag, holding=2)

    [held] = hand(table, 2)
    offer = table.view(2)["you"]["unknown"][held["card"]]["offer"]
    assert (held["blank"], offer["name"], known(owned(table).agendas)) == (True, "Envoys", [])
    assert b"Envoys" not in table.view_bytes(3)

    table.post({"do": "describe-own", "seat": 2, "agenda": offer}, 2)
    table.post({"do": "end-voting"})
    for seat, card in ((1, "BB01"), (2, tag), (3, "BB03")):
        table.scan(card, holding=seat)
    assert [each.name for each in known(owned(table).agendas)] == ["Envoys"]


def test_one_move_says_that_a_sealed_agenda_was_a_lot(table):
    sit_and_begin(table, deck="my-box")
    table.do(lambda table, now: table.controls.lend_reader(1, True, now))
    table.scan("AA01")
    table.post({"do": "was-a-lot", "seat": 1, "card": "sealed-1-1"}, 1)
    tap(table, COW)
    assert (hand(table, 1), cows_on_belt(table), list(owned(table).tags)) == ([], [1], ["AA01"])


def test_a_neighbours_agenda_scanned_as_a_pick_is_asked_about(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "end-voting"})
    table.scan("A02", holding=1)
    table.scan("A01", holding=1)
    assert table.view(1)["you"]["doubted"] == "A02"
    assert "give it back" in table.notice

    table.post({"do": "release", "seat": 1, "card": "A02"}, 1)
    table.scan("A02", holding=2)
    assert [table.view(seat)["you"]["chosen"] for seat in (1, 2)] == ["A01", "A02"]


def test_a_generated_name_follows_the_face_and_a_typed_one_stays(table):
    sit_and_begin(table, deck="my-box")
    table.scan("AA01", holding=1)
    for name, called in (("", "Agenda for freed cows"), ("Envoys", "Envoys")):
        describe_own(table, 1, "sealed-1-1", name=name)
        shown = hand(table, 1)[0]
        describe_own(
            table, 1, "sealed-1-1", name=shown["name"], scores=[{"kind": "cows", "fate": "free", "vp": 1}]
        )
        assert words(title(msgspec.convert(hand(table, 1)[0] | {"id": "any"}, Agenda))) == called


def test_describing_a_sealed_agenda_does_not_tell_whether_a_card_like_it_is_held(table):
    seen = []
    for held in ("A01", "A02"):
        table.join(*({1, 2, 3} - set(table.tokens)))
        table.begin(box="printed", abandon=True)
        table.scan(held, holding=2)
        table.scan("AA01", holding=1)
        scores = msgspec.to_builtins(STARTER.agendas[0].scores)
        describe_own(table, 1, "sealed-1-1", scores=scores)
        seen.append(table.view(1)["you"])
    assert seen[0] == seen[1]


@pytest.mark.parametrize("source", ["dealt", "scanned"])
def test_a_lot_added_in_the_editor_does_not_join_a_game_that_has_begun(table, source):
    sit_and_begin(table, lots=source)
    before = table.table.cards()
    added = {"pile": "lots", "card": COW | {"id": "L28"}}
    assert table.call("POST", "/api/decks/test/edits", {"was": None, "now": added}).status_code == 200
    assert table.table.cards() == before


def test_a_blank_that_is_described_in_the_editor_is_not_asked_about_in_the_live_game(table):
    sit_and_begin(table, deck="my-box")
    blank = {"pile": "lots", "card": msgspec.json.decode(msgspec.json.encode(owned(table).lots[4]))}
    edit = {"was": blank, "now": {"pile": "lots", "card": HERD | {"id": "L05"}}}
    assert table.call("POST", "/api/decks/my-box/edits", edit).status_code == 200
    table.scan("L05")
    assert cows_on_belt(table) == [4]
