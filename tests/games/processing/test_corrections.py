"""Correcting what was entered."""

import re

import pytest

from companion.cli.games import GAMES
from companion.errors import Refusal
from companion.games.processing.cards import FATES, KINDS
from companion.language.catalogue import words
from companion.records import lines
from tests.games.processing.playing import PROBES, lay, owned, three_rounds_by_tokens
from tests.support.processing import deck, lot, run_until, sit_and_begin


def vote(table, seat, card, fate):
    table.post({"do": "vote", "seat": seat, "lot": card, "fate": fate}, seat)


def test_releasing_a_picked_card_does_not_bring_an_earlier_pick_back(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "end-voting"})
    table.scan("A01", holding=1)
    table.scan("A02", holding=1)
    table.post({"do": "release", "seat": 1, "card": "A02"}, 1)
    assert table.view(1)["you"]["chosen"] is None
    assert table.record[1:] == [{"do": "hold", "seat": 1, "card": "A01"}]


def test_a_mistyped_lot_is_corrected_and_keeps_its_votes(table):
    sit_and_begin(table)
    lay(table, "L01", "L02", "L03", "L04")
    vote(table, 1, "L02", "free")
    table.post({"do": "describe-lot", "lot": {"id": "L02", "name": "Herd", "cows": 4, "spaces": 3}})
    assert (table.game["belt"][1]["open"], table.game["turn"]) == (2, 2)
    assert "corrected" in table.notice
    assert owned(table, "test").lots[1].cows == 4


def test_a_correction_that_would_change_a_tally_says_how_far_to_undo(table):
    sit_and_begin(table)
    lay(table, "L01", "L02", "L03", "L04")
    for seat, card in ((1, "L02"), (2, "L02"), (3, "L01")):
        vote(table, seat, card, "free")
    correction = {"do": "describe-lot", "lot": {"id": "L02", "cows": 1, "spaces": 2}}
    with pytest.raises(Refusal, match="Undo 2 steps"):
        table.post(correction)
    table.press("undo", "undo")
    table.post(correction)
    assert table.game["belt"][1]["open"] == 1


def test_a_correction_that_would_change_a_past_overseer_gives_both_ways_on(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.round == 3 and state.votes_cast)
    first = table.table.lifecycle.match.state.reveals[0]
    card = next(gain.card for gain in first.gains if gain.seat != first.overseer)
    scores = [{"kind": kind, "fate": fate, "vp": 50} for kind in KINDS for fate in FATES]
    correction = {"do": "describe-agenda", "agenda": {"id": card, "scores": scores}}

    with pytest.raises(Refusal, match="Adjust a score") as refused:
        table.post(correction)

    for _ in range(int(re.search(r"Undo (\d+) steps", refused.value.message)[1]) - 1):
        table.post({"do": "undo", "confirm": True})
    with pytest.raises(Refusal, match="Undo 1 step,"):
        table.post(correction)
    table.post({"do": "undo"})
    table.post(correction)
    assert table.table.lifecycle.match.state.overseer != first.overseer


@pytest.mark.parametrize(
    ("really", "belt"), [("L09", ["L01", "L02", "L09", "L04"]), ("L01", ["L03", "L02", "L01", "L04"])]
)
def test_a_slot_that_really_holds_another_lot_keeps_its_votes(table, really, belt):
    sit_and_begin(table)
    lay(table, "L01", "L02", "L03", "L04")
    vote(table, 1, "L03", "free")
    table.post({"do": "swap", "slot": "C", "card": really})
    table.restart()
    assert [each["card"] for each in table.game["belt"]] == belt
    assert [each["votes"]["free"] for each in table.game["belt"]] == [0, 0, 1, 0]


def test_an_adjustment_is_shown_with_its_reason_and_outlives_an_undo(table):
    sit_and_begin(table)
    lay(table, "L01")
    table.post({"do": "adjust", "player": 2, "vp": 3, "reason": "Brought snacks"})
    table.press("undo")
    assert table.game["players"][1]["vp"] == 3
    assert words(table.view(3)["details"]["adjustments"]) == "Blue gets +3 VP: Brought snacks"
    with pytest.raises(Refusal, match="below zero"):
        table.post({"do": "adjust", "player": 2, "vp": -4, "reason": "Ate them"})


def test_editing_a_deck_never_changes_a_finished_game(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.phase == "over")
    finished = table.game
    edited = deck(*(lot(number, hipsters=9) for number in range(1, 28)))
    table.do(lambda table, _: table.lifecycle.library.put("test", "processing", edited))
    table.restart()
    assert table.game == finished


def test_taking_a_card_back_does_not_show_in_what_can_be_redone(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "end-voting"})
    table.scan("A01", holding=1)
    table.press("undo", seconds=1.6)
    table.post({"do": "release", "seat": 1, "card": "A01"}, 1)
    assert table.view(2)["table"]["can_redo"]
    assert table.notice == "Red took an agenda back out of a hand."
    table.post({"do": "redo"})
    assert table.record == [{"do": "end-voting"}]


def test_an_adjustment_outlives_the_undoing_of_the_score_that_it_was_taken_from(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "send", "card": "L01", "fate": "probe"})
    table.post({"do": "end-voting"})
    for seat in (1, 2, 3):
        table.scan(f"A0{seat}", holding=seat)
    table.post({"do": "adjust", "player": 3, "vp": -1, "reason": "Peeked"})
    table.post({"do": "undo", "confirm": True})
    table.post({"do": "redo"})
    assert [player["vp"] for player in table.game["players"]] == [1, 1, 0]


def test_adjustments_add_mad_cao_too_and_the_last_three_are_shown(table):
    sit_and_begin(table)
    for mad in (1, 2, 3, 4):
        table.post({"do": "adjust", "player": 1, "mad": mad, "reason": f"Moo {mad}"})
    assert table.game["players"][0]["mad"] == 10
    assert [words(each)[-5:] for each in table.view()["details"]["adjustments"]] == [
        "Moo 2",
        "Moo 3",
        "Moo 4",
    ]


def test_a_slot_that_really_holds_a_lot_from_an_earlier_round_leaves_that_round_alone(table):
    sit_and_begin(table, *(lot(number, spaces=1) for number in range(1, 28)))
    run_until(table, lambda state: state.shuffles and state.phase == "vote")
    state, before = table.table.lifecycle.match.state, table.record
    newest, really = state.belt[-1], min(state.face_down)
    table.post({"do": "swap", "slot": newest.slot, "card": really})
    changed = [new for old, new in zip(before, table.record, strict=True) if old != new]
    assert changed == [{"do": "flip", "card": really}]


@pytest.mark.parametrize(
    ("correction", "scores"),
    [
        ({"do": "adjust", "player": 2, "vp": 2, "reason": "Miscounted"}, [5, 7, 5]),
        ({"do": "describe-agenda", "agenda": {"id": "A08", "scores": [PROBES[0] | {"vp": 9}]}}, [5, 13, 5]),
        ({"do": "describe-lot", "lot": {"id": "L07", "hipsters": 3, "spaces": 6}}, [7, 7, 7]),
    ],
)
def test_a_finished_game_can_be_corrected_until_it_is_final(table, correction, scores):
    sit_and_begin(table, voting="tokens")
    three_rounds_by_tokens(table)

    table.post(correction)

    assert "scored again" in table.notice or "Miscounted" in table.notice
    table.restart()
    result = table.call("GET", "/api/games").json["games"][0]["result"]
    assert [(each["score"], each["won"]) for each in result] == [(vp, vp == max(scores)) for vp in scores]
    timeline, stop = lines.replay(GAMES, table.call("GET", "/api/games/1/record").data)
    assert ([each.vp for each in timeline.state.finals], stop) == (scores, None)
    with pytest.raises(Refusal, match="final"):
        table.post(correction)


def test_an_adjustment_after_the_end_cannot_spend_the_doubler(table):
    sit_and_begin(table, voting="tokens")
    three_rounds_by_tokens(table)
    with pytest.raises(Refusal, match="below zero"):
        table.post({"do": "adjust", "player": 1, "vp": -4, "reason": "Peeked"})
