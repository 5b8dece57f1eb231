"""Voting with real tokens, from the start or after a switch."""

import pytest

from companion.errors import Refusal
from companion.games.lights import BLACK, GOLD
from companion.language.catalogue import words
from tests.games.processing.playing import ready_to_vote
from tests.support.processing import run_until, sit_and_begin


def test_a_game_with_real_tokens_is_played_to_the_end_by_buttons(table):
    sit_and_begin(table, voting="tokens")
    for round_index in range(3):
        table.scan(f"L0{round_index + 1}")
        table.press("seat2-probe")
        table.scan(f"L0{round_index + 1}")
        assert "already been sent this round" in table.notice
        table.press("doubler", seconds=1.6)
        if round_index == 2:
            assert words(table.view()["details"]["headline"]) == "Who still has a doubler?"
            table.press("seat1-free", "seat3-free", "seat3-free")
            assert [table.lights(f"seat{seat}")[1] for seat in (1, 3)] == [BLACK, GOLD]
            table.press("doubler", seconds=1.6)
        for seat in (1, 2, 3):
            table.scan(f"A0{3 * round_index + seat}", holding=seat)
    assert [(each["vp"], each["outcome"]) for each in table.game["players"]] == [
        (3, "probed"),
        (5, "winner"),
        (5, "winner"),
    ]


def test_a_refereed_game_drops_to_tokens_keeping_hands_and_scores(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.round == 2 and state.votes_cast == 4)
    before = table.view(1)
    table.post({"do": "use-tokens"})
    assert "real tokens. With printed votes," in table.notice
    assert (table.view(1)["you"], table.game["players"]) == (before["you"], before["game"]["players"])

    on_belt = before["game"]["belt"][0]["card"]
    table.post({"do": "send", "card": on_belt, "fate": "free"})
    assert table.game["tallied"]["free"][-1] == on_belt


def test_undo_drops_the_question_about_doublers_and_keeps_the_answers(table):
    sit_and_begin(table, voting="tokens")
    for first in (1, 4):
        table.post({"do": "end-voting"})
        for seat in (1, 2, 3):
            table.scan(f"A0{first + seat - 1}", holding=seat)
    table.post({"do": "send", "card": "L01", "fate": "free"})
    table.post({"do": "close-round"})
    table.press("seat2-free", "undo")
    assert (table.game["tallied"]["free"], "asking_doublers" in table.view()["details"]) == (["L01"], False)
    table.press("undo")
    assert table.game["tallied"]["free"] == []
    assert [player["doubler"] for player in table.game["players"]] == [True, False, True]


def test_undo_never_reopens_a_draft(table):
    sit_and_begin(table, agendas="dealt")
    table.post({"do": "use-tokens"})
    run_until(table, lambda state: state.phase != "draft")
    assert not table.view()["table"]["can_undo"]


def test_with_real_tokens_the_briefing_goes_at_the_first_lot_and_each_step_has_its_own_prompt(table):
    sit_and_begin(table)
    views = [table.view()]
    sent = {"do": "send", "card": "L02", "fate": "free"}
    for move in ({"do": "flip", "card": "L01"}, {"do": "use-tokens"}, sent, {"do": "end-voting"}):
        table.post(move)
        views.append(table.view())
    assert ["briefing" in view["details"] for view in views] == [True, True, True, False, False]
    assert len({view["prompt"] for view in views}) == 5


def test_the_briefing_goes_at_the_picks_even_if_no_lot_met_a_fate(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "end-voting"})
    assert "briefing" not in table.view()["details"]


def test_undoing_the_switch_to_tokens_drops_what_was_said_about_doublers(table):
    ready_to_vote(table)
    table.post({"do": "use-tokens"})
    table.post({"do": "doubler", "player": 1, "kept": False})
    table.press("undo")
    assert (table.game["turn"], table.game["players"][0]["doubler"]) == (1, True)


def test_a_known_lot_that_waits_for_its_fate_is_not_asked_about(table):
    sit_and_begin(table, voting="tokens")
    table.scan("L01")
    details = table.view()["details"]
    assert (details["chosen_lot"]["id"], "describe" in details) == ("L01", False)


def test_dealt_lots_cannot_be_voted_on_with_real_tokens(table):
    sit_and_begin(table, lots="dealt")
    with pytest.raises(Refusal, match="need real lots"):
        table.post({"do": "use-tokens"})


def test_undo_first_drops_a_lot_that_waits_for_its_fate(table):
    sit_and_begin(table, voting="tokens")
    table.post({"do": "send", "card": "L01", "fate": "free"})
    table.scan("L02")
    table.press("undo")
    assert ("chosen_lot" in table.view()["details"], len(table.record)) == (False, 1)
