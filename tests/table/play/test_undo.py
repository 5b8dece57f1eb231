"""Undo says what it takes back, and takes back no more."""

import pytest

from companion.errors import Refusal
from tests.support.processing import run_until, sit_and_begin

DEALT = {"lots": "dealt", "agendas": "dealt", "rules": "intro"}


def preview(table, seat=None):
    return table.call("GET", "/api/undo", seat=seat).json


def play(table, *seats):
    for seat in seats:
        table.post(table.view(seat)["moves"][0], seat)


def votes(table):
    return [line for line in table.record if line["do"] == "vote"]


@pytest.fixture
def picking(table):
    sit_and_begin(table, **DEALT)
    run_until(table, lambda state: state.phase == "pick")
    return table


def test_an_undo_that_would_wipe_other_peoples_picks_says_whose_and_must_be_confirmed(picking):
    play(picking, 1, 2)
    told = preview(picking, 1)
    assert "The choice made by Blue is wiped" in told["message"]
    assert (told["confirm"], told["own_choice"], preview(picking, 3)["own_choice"]) == (True, True, False)
    with pytest.raises(Refusal, match="made by Blue") as refused:
        picking.post({"do": "undo"}, 1)
    picking.press("undo")
    assert (refused.value.code, picking.game["phase"]) == ("confirm", "pick")

    picking.post({"do": "undo", "confirm": True}, 1, prompt=told["prompt"])
    assert picking.game["phase"] == "vote"


def test_an_undo_is_stale_once_it_would_do_more_than_was_said(picking):
    told = preview(picking, 1)
    assert not told["confirm"]
    play(picking, 2)
    with pytest.raises(Refusal, match="moved on"):
        picking.post({"do": "undo", "confirm": True}, 1, prompt=told["prompt"])


def test_two_people_who_undo_at_once_take_back_one_step(picking):
    cast, prompts = len(votes(picking)), [preview(picking, seat)["prompt"] for seat in (1, 2)]
    picking.post({"do": "undo"}, 1, prompt=prompts[0])
    with pytest.raises(Refusal, match="moved on"):
        picking.post({"do": "undo"}, 2, prompt=prompts[1])
    assert len(votes(picking)) == cast - 1


def test_what_undo_says_does_not_depend_on_which_card_was_picked(picking):
    said = set()
    for move in picking.view(2)["moves"][:2]:
        picking.post(move, 2)
        said.add(picking.call("GET", "/api/undo", seat=1).data)
    assert len(said) == 1


def test_undoing_a_reveal_reopens_the_picks_and_leaves_the_votes_even_after_a_restart(picking):
    cast = votes(picking)
    play(picking, 1, 2, 3)
    revealed = picking.game
    picking.post({"do": "undo", "confirm": True})
    picking.restart()
    assert (picking.game["phase"], picking.view()["details"]["awaited"]) == ("pick", [1, 2, 3])
    assert votes(picking) == cast
    picking.post({"do": "redo"})
    assert picking.game == revealed


def test_undo_goes_back_past_bots_to_a_persons_move_however_long_they_take_to_confirm(table):
    table.seat_bots(2, 3)
    sit_and_begin(table, seats=(1,), **DEALT)
    play(table, 1)
    told = preview(table, 1)
    table.wait(5)
    cast = votes(table)
    assert len(cast) == 3

    table.post({"do": "undo"}, 1, prompt=told["prompt"])
    table.wait(10)
    assert (votes(table), table.game["turn"]) == ([], 1)
    table.post({"do": "redo"})
    assert votes(table) == cast
