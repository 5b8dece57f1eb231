"""The faces, cards and tags of agendas are kept apart, from one evening to the next."""

import msgspec
import pytest
from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.processing.cards import Agenda
from companion.games.processing.titles import title
from companion.language.catalogue import words
from tests.games.processing.knowing import (
    COW,
    HERD,
    again,
    cows_on_belt,
    describe_own,
    hand,
    known,
    tap,
)
from tests.games.processing.playing import PROBES, owned, three_rounds_by_tokens
from tests.support.processing import STARTER, sit_and_begin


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


def test_a_held_agenda_that_another_game_has_learnt_is_still_known_after_it_is_given_up(table):
    sit_and_begin(table, deck="my-box")
    table.scan("AA01", holding=1)
    again(table, voting="tokens")
    table.post({"do": "end-voting"})
    for seat in (1, 2, 3):
        table.scan(f"AA0{seat}", holding=seat)
    table.post({"do": "describe-agenda", "agenda": {"id": "sealed-1-1", "scores": PROBES}, "new": True})
    table.do(lambda table, _: table.lifecycle.resume(1, abandon=True))

    table.post({"do": "release", "seat": 1, "card": "sealed-1-1"}, 1)
    table.scan("AA01", holding=2)

    assert [card["blank"] for card in hand(table, 2)] == [False]


def test_a_label_goes_on_the_unnamed_twin_of_a_named_agenda_that_has_one(table):
    reveal_two_like_agendas_and_another(table)
    deck = owned(table)
    named, twin = (card for card in known(deck.agendas) if card.scores[0].vp == 1)
    agendas = tuple(replace(card, name="Envoys") if card == named else card for card in deck.agendas)
    deck = replace(deck, agendas=agendas, tags={"A01": named.id})
    table.do(lambda table, _: table.lifecycle.library.put("my-box", "processing", deck))
    again(table, voting="tokens")
    table.post({"do": "end-voting"})
    for seat, tag in ((1, "A02"), (2, "BB02"), (3, "BB03")):
        table.scan(tag, holding=seat)

    face = {"id": "A02", "name": "Envoys", "scores": PROBES}
    table.post({"do": "describe-agenda", "agenda": face, "new": True, "known": True})

    assert (len(known(owned(table).agendas)), owned(table).tags.get("A02")) == (3, twin.id)
