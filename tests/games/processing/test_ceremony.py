"""The staged reveal: its order, its lights, and that it never gets in the way."""

import pytest

from companion.games.lights import GOLD, KEY_COLORS, SEAT_COLORS
from tests.games.processing.playing import vote, votes
from tests.support.processing import run_until, sit_and_begin


def beat(table):
    return table.view()["table"]["beat"]


def told(table):
    while now := beat(table):
        yield now
        table.wait(now["seconds"])


@pytest.fixture
def revealed(table):
    sit_and_begin(table, deck="starter", lots="dealt", agendas="dealt")
    run_until(table, lambda state: state.round == 2)
    return table


def test_agendas_are_told_from_the_smallest_gain_and_the_tracks_keep_pace(revealed):
    gains = {each["seat"]: each["vp"] for each in revealed.view()["details"]["reveal"]["gains"]}
    shown, names = dict.fromkeys(gains, 0), []
    while now := beat(revealed):
        names.append(now["name"])
        if now["name"] == "count":
            assert gains[now["seat"]] >= max(shown.values())
            shown[now["seat"]] = gains[now["seat"]]
        assert now["tracks"]["vp"] == {str(seat): vp for seat, vp in shown.items()}
        revealed.wait(now["seconds"] - 0.1)
        lit = {at for at, color in enumerate(revealed.lights("vp")) if color in SEAT_COLORS.values()}
        assert lit == set(shown.values())
        revealed.wait(0.1001)
    assert names == ["open", *["turn", "count"] * 3, "overseer"]
    assert shown == gains
    assert any(gains.values())


def test_the_ending_lights_the_winner_last(revealed):
    run_until(revealed, lambda state: state.phase == "over")
    players = revealed.game["players"]
    seat_of = {each["outcome"]: each["seat"] for each in players}
    names, golden, minced = [], [], []
    for now in told(revealed):
        names.append(now["name"])
        if GOLD in revealed.lights(f"seat{seat_of['winner']}") and now["name"] != "doublers":
            golden.append(now["name"])
        if KEY_COLORS["process"] in revealed.lights(f"seat{seat_of['processed']}")[1:]:
            minced.append(now["name"])
    assert names[-1:] == golden == ["winner"]
    assert minced == names[names.index("processed") :]
    assert minced[1] == "passive"
    assert now["tracks"]["vp"] == {str(each["seat"]): each["vp"] for each in players}


def test_a_vote_is_not_held_up(revealed):
    seat = revealed.game["turn"]
    revealed.post(revealed.view(seat)["moves"][0], seat)
    assert beat(revealed) is None


def test_a_slot_press_skips_it_and_begins_the_vote(revealed):
    vote(revealed, revealed.game["turn"], revealed.game["belt"][0]["slot"].lower(), "free")
    assert len(votes(revealed)) == 19


@pytest.mark.parametrize("ending", [False, True])
def test_one_press_at_any_seat_skips_it_and_does_nothing_else(revealed, ending):
    run_until(revealed, lambda state: not ending or state.phase == "over")
    before = revealed.view()
    revealed.press(f"seat{before['game']['overseer'] % 3 + 1}-free")
    assert before["table"]["beat"]
    assert revealed.view()["table"] == before["table"] | {"beat": None}


def test_a_screen_skips_it(revealed):
    assert [revealed.call("DELETE", "/api/ceremony").json["skipped"] for _ in range(2)] == [True, False]
    assert beat(revealed) is None


def test_an_undo_or_a_restart_does_not_stage_it_again(revealed):
    seat = revealed.game["turn"]
    revealed.post(revealed.view(seat)["moves"][0], seat)
    revealed.post({"do": "undo"})
    assert revealed.view()["details"]["reveal"]
    assert beat(revealed) is None
    revealed.restart()
    assert beat(revealed) is None


def test_a_reveal_can_be_read_again_after_the_next_votes(revealed):
    reveal = revealed.view()["details"]["reveal"]
    run_until(revealed, lambda state: state.votes_cast == 5)
    assert [each["reveal"] for each in revealed.call("GET", "/api/scores").json["rounds"]] == [reveal]
