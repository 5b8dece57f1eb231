"""The practice round, and when the coach is on."""

import pytest

from tests.support.processing import run_until, sit_and_begin

DEALT = {"deck": "starter", "lots": "dealt", "agendas": "dealt"}


def practise(table, seat=1, name="Newcomer"):
    answer = table.call("POST", "/api/practice", {"name": name})
    assert answer.status_code == 200, answer.json
    table.tokens[seat] = answer.json["token"]


def finish(table, seat=1):
    votes = 0
    while table.game["phase"] != "over":
        if moves := table.view(seat)["moves"]:
            table.post(moves[0], seat)
            votes += moves[0]["do"] == "vote"
        table.wait(1)
    return votes


def seated(table):
    return {each["seat"]: each["name"] for each in table.view()["table"]["seats"]}


def coached(table):
    return table.view()["table"]["coach"]


def test_a_practice_is_one_round_against_two_bots_and_leaves_others_out(table):
    table.join(1)
    practise(table, seat=2)
    assert [each["seat"] for each in table.game["players"]] == [2, 3, 4]
    assert table.view(1)["you"]["hand"] == []
    assert finish(table, 2) == 6
    assert table.game["round"] == 1
    assert seated(table) == {1: "Red", 2: "Newcomer"}
    assert "Newcomer" not in table.call("GET", "/api/leagues").text


def test_ending_it_early_sends_the_bots_away_and_its_settings_are_not_offered_again(table):
    offered = table.call("GET", "/api/lobby").json["games"][0]["settings"]
    practise(table)
    table.restart()
    table.call("DELETE", "/api/games/live")
    assert seated(table) == {1: "Newcomer"}
    assert table.call("GET", "/api/lobby").json["games"][0]["settings"] == offered


@pytest.mark.parametrize("playing", [True, False])
def test_a_busy_table_refuses_it_and_seats_nobody(table, playing):
    if playing:
        sit_and_begin(table)
    else:
        table.join(1, 2, 3, 4)
    before = table.view()
    assert table.call("POST", "/api/practice", {}).json["error"]["code"] == "not-idle"
    assert table.view() == before


def test_the_coach_is_on_until_the_table_has_finished_a_game(table):
    practise(table)
    finish(table)
    table.join(2, 3)
    table.begin(**DEALT)
    table.begin(**DEALT, abandon=True)
    assert coached(table)
    run_until(table, lambda state: state.phase == "over")
    table.begin(**DEALT)
    assert not coached(table)
    table.call("DELETE", "/api/games/live")
    practise(table, seat=4, name="Latecomer")
    assert coached(table)


def test_the_coachs_switch_lasts_for_the_game(table):
    sit_and_begin(table, **DEALT)
    table.call("PUT", "/api/coach", {"on": False})
    table.restart()
    assert not coached(table)
    table.begin(**DEALT, abandon=True)
    assert coached(table)
