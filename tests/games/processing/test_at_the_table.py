"""Voting and undoing with the buttons."""

import pytest

from companion.games.lights import RED
from tests.games.processing.playing import ready_to_vote, vote, votes
from tests.support.processing import lot, run_until, sit_and_begin


@pytest.mark.parametrize(
    ("presses", "flashes", "says"),
    [
        (["slot-a", "seat2-free"], "seat2", "It is Red's turn"),
        (["seat1-free"], "seat1", "Choose a lot first"),
        (["seat5-free"], "seat5", "not in this game"),
        (["slot-a", "slot-e"], "fates", "Slot E is empty"),
        (["slot-a", "slot-e", "seat1-free"], "seat1", "Choose a lot first"),
        (["doubler", "slot-b", "seat1-free"], "seat1", "a doubled vote needs two"),
    ],
)
def test_a_refused_press_flashes_says_why_and_changes_nothing(table, presses, flashes, says):
    ready_to_vote(table, lot(2, spaces=1))
    table.press(*presses)
    assert all(RED in colors for colors in table.watch(flashes, 0.4))
    assert says in table.notice
    assert votes(table) == []


def test_a_press_out_of_turn_does_not_spoil_the_voters_choice(table):
    ready_to_vote(table)
    table.press("slot-c", "seat2-free", "seat1-probe")
    assert votes(table) == [{"do": "vote", "seat": 1, "lot": "L03", "fate": "probe", "doubled": False}]


def test_a_vote_or_an_undo_clears_the_slot_and_the_doubler(table):
    ready_to_vote(table)
    table.press("doubler", "slot-a", "seat1-free", "seat2-free")
    table.press("doubler", "slot-b", "undo", "seat1-free")
    assert votes(table) == []
    vote(table, 1, "c", "free")
    assert not votes(table)[0]["doubled"]


def test_undo_says_which_cards_to_move_back(table):
    ready_to_vote(table, lot(4, spaces=1))
    vote(table, 1, "d", "probe")
    table.press("undo")
    assert table.notice == "Red's probe vote on Lot 4 is undone. Put Lot 4 back in slot D."
    table.press("undo")
    assert table.notice == "Put Lot 4 back on top of the deck."


def test_going_back_past_a_reveal_takes_a_long_press_and_holds_stay(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.round == 2)
    holds = [line for line in table.record if line["do"] == "hold"]
    table.press("undo")
    assert (table.game["round"], "Hold Undo" in table.notice) == (2, True)

    table.press("undo", seconds=1.6)

    assert (table.game["round"], table.game["phase"]) == (1, "pick")
    assert "everyone has now seen" in table.notice
    assert [line for line in table.record if line["do"] in ("hold", "pick")] == holds


def test_undoing_a_deal_says_that_the_lot_was_seen(table):
    sit_and_begin(table, lots="dealt")
    run_until(table, lambda state: state.votes_cast == 3)
    table.press("undo")
    assert "has been seen" in table.notice


def test_the_laps_of_votes_are_counted_from_one(table):
    ready_to_vote(table)
    laps = []
    for seat in (1, 2, 3):
        laps.append(table.view()["details"]["lap"])
        vote(table, seat, "a", "free")
    assert [*laps, table.view()["details"]["lap"]] == [1, 1, 1, 2]
