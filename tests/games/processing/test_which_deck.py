"""A game reads labels only as cards of the deck that is on the table."""

import pytest

from companion.errors import Refusal
from companion.games.labels import deck_part, label
from tests.games.processing.knowing import COW, again, known, log, questions, tap
from tests.games.processing.playing import owned
from tests.support.processing import STARTER, sit_and_begin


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
