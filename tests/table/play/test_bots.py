import random

import pytest

from benchmarks.bots import play
from companion.errors import Forbidden, Refusal
from tests.support.processing import run_until, sit_and_begin


def votes(table):
    return sum(line["do"] == "vote" for line in table.record)


@pytest.fixture
def watched(table):
    table.seat_bots(1, 2, 3)
    table.begin(lots="dealt", agendas="dealt", rules="intro")
    return table


def test_bots_move_at_a_pace_that_can_be_followed_and_finish_the_game(watched):
    watched.wait(5)
    assert votes(watched) == 5
    watched.wait(150)
    assert watched.game["phase"] == "over"


@pytest.mark.parametrize(
    ("players", "mini_races"), [(3, None), (4, "extra-card"), (5, "six-player"), (6, None)]
)
def test_bots_alone_get_through_every_draft(table, players, mini_races):
    table.seat_bots(*range(1, players + 1))
    table.begin(lots="dealt", agendas="dealt", rules="full", mini_races=mini_races)
    table.wait(10)
    assert table.game["phase"] == "vote"


def test_hurrying_skips_to_the_next_reveal_and_stops_there(watched):
    watched.do(lambda table, now: table.bots.hurry(now))
    watched.wait(3)
    assert watched.view()["details"]["reveal"]["round"] == 1
    assert votes(watched) == 18


def test_bots_leave_time_to_undo_again_and_the_saved_game_is_the_live_one(watched):
    watched.wait(3)
    watched.press("undo")
    watched.wait(2)
    watched.press("undo")
    assert votes(watched) == 1
    watched.wait(5)
    live = watched.record
    watched.restart()
    assert watched.record == live


def test_a_bot_plays_real_cards_that_a_neighbour_scans_for_it(table):
    table.seat_bots(1, 2, 3)
    table.begin(lots="dealt")
    table.wait(60)
    assert (table.game["phase"], table.loop.deadline) == ("pick", float("inf"))
    assert "Scan Red bot's" in table.view()["table"]["problems"]["bots"]

    table.down("seat1-free")
    for card in ("A01", "A02", "A03", "A04"):
        table.scan(card)
    assert not [line for line in table.record if line["do"] == "pick"]
    table.up("seat1-free")
    table.scan("A05", holding=2)
    table.scan("A06", holding=3)

    assert table.game["round"] == 2
    assert table.view()["details"]["reveal"]["gains"][0]["agenda"]


def test_a_bot_keeps_a_seat_and_hands_it_back(table):
    sit_and_begin(table, lots="dealt")
    table.do(lambda table, _: table.joining.stand_in(1, True))
    assert table.notice == "A bot is keeping Red's seat."
    table.wait(2)
    assert table.game["turn"] == 2
    table.do(lambda table, _: table.joining.stand_in(1, False))
    run_until(table, lambda state: state.turn.seat == 1)
    table.wait(10)
    assert table.view(1)["moves"]


def test_the_bot_beats_random_players():
    rng = random.Random(7)
    assert sum(play(rng, []) for _ in range(100)) >= 60


def test_with_no_reader_a_player_enters_the_card_that_a_bot_is_waiting_for(table):
    table.seat_bots(3)
    sit_and_begin(table, seats=(1, 2), rules="intro")
    hold = {"do": "hold", "seat": 3, "card": "A09"}
    with pytest.raises(Forbidden):
        table.post(hold, 1)
    run_until(table, lambda state: state.phase == "pick", holding=False)
    for caller, seat in ((None, 3), (1, 2)):
        with pytest.raises(Forbidden):
            table.post(hold | {"seat": seat}, caller)

    table.post(hold, 1)

    assert "Yellow bot's move" in table.notice
    table.wait(2)
    assert table.view()["details"]["awaited"] == [1, 2]


def test_a_wrong_card_is_taken_back_from_a_bot_and_probing_through_it_names_the_prober(table):
    table.seat_bots(3)
    sit_and_begin(table, seats=(1, 2), rules="intro")
    run_until(table, lambda state: state.phase == "pick", holding=False)
    table.post({"do": "hold", "seat": 2, "card": "A02"}, 2)
    table.post({"do": "hold", "seat": 3, "card": "A09"}, 1)
    table.wait(2)
    with pytest.raises(Forbidden):
        table.post({"do": "empty-hand", "seat": 2}, 1)

    table.post({"do": "empty-hand", "seat": 3}, 1)

    assert table.view()["details"]["awaited"] == [1, 2, 3]
    with pytest.raises(Refusal):
        table.post({"do": "hold", "seat": 3, "card": "A02"}, 1)
    assert table.notice == "Red offered a card that is already in a hand."
