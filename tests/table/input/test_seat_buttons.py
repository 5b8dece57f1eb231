"""Playing with no buttons in the middle of the table."""

from tests.games.processing.playing import ready_to_vote, vote, votes
from tests.support.processing import lot, run_until, sit_and_begin


def chosen(table):
    details = table.view()["details"]
    return details.get("chosen_slot"), details.get("chosen_double", False)


def hold_both(table, seat, seconds):
    table.down(f"seat{seat}-next")
    table.press(f"seat{seat}-doubler", seconds=seconds)
    table.up(f"seat{seat}-next")


def test_next_steps_along_the_belt_and_round_again(table):
    ready_to_vote(table)
    slots = [each["slot"] for each in table.game["belt"]]
    seen = []
    for _ in range(len(slots) + 1):
        table.press("seat1-next")
        seen.append(chosen(table)[0])
    assert seen == [*slots, slots[0]]


def test_a_doubled_vote_takes_only_the_seats_own_buttons(table):
    ready_to_vote(table)
    table.press("seat1-next", "seat1-next", "seat1-doubler", "seat1-probe")
    assert votes(table) == [{"do": "vote", "seat": 1, "lot": "L02", "fate": "probe", "doubled": True}]


def test_another_seat_cannot_move_the_voters_choice(table):
    ready_to_vote(table)
    table.press("seat1-next", "seat2-next", "seat2-doubler")
    assert chosen(table) == ("A", False)
    assert "turn" in table.notice


def test_buttons_and_screens_share_one_choice(table):
    ready_to_vote(table)
    table.press("doubler")
    table.post({"do": "choose", "slot": "C"})
    assert chosen(table) == ("C", True)
    table.post({"do": "choose", "doubled": False})
    table.press("seat1-free")
    assert votes(table) == [{"do": "vote", "seat": 1, "lot": "L03", "fate": "free", "doubled": False}]
    assert all(line["do"] != "choose" for line in table.record)


def test_holding_both_extra_keys_undoes_once_however_long(table):
    ready_to_vote(table)
    vote(table, 1, "a", "free")
    vote(table, 2, "b", "free")
    hold_both(table, 3, seconds=6)
    assert [each["seat"] for each in votes(table)] == [1]
    assert chosen(table) == (None, False)


def test_rolling_from_one_extra_key_to_the_other_is_two_presses(table):
    ready_to_vote(table)
    vote(table, 1, "a", "free")
    hold_both(table, 2, seconds=0.1)
    assert (len(votes(table)), chosen(table)) == (1, ("A", True))


def test_undoing_a_reveal_takes_a_longer_hold(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.round == 2)
    hold_both(table, 1, seconds=2)
    assert table.game["round"] == 2
    hold_both(table, 1, seconds=3.5)
    assert table.game["round"] == 1


def test_a_seat_that_is_not_playing_cannot_undo(table):
    ready_to_vote(table, lot(2))
    vote(table, 1, "a", "free")
    hold_both(table, 5, seconds=1)
    assert len(votes(table)) == 1


def test_players_sit_and_start_with_their_own_keys(table):
    table.press("seat1-next", "seat2-doubler", "seat3-free", "seat4-next", "seat4-next", "seat2-doubler")
    assert "Hold" in table.notice
    table.press("seat2-doubler", seconds=1.6)
    assert [each["seat"] for each in table.game["players"]] == [1, 2, 3]


def test_the_big_button_is_held_to_scan_even_on_ones_own_turn(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.phase == "vote")
    seat = table.game["turn"]
    table.down(f"seat{seat}-next")
    assert table.table.controls.holding == {seat}


def test_the_scoreboard_is_scored_undone_and_finished_from_a_seat(table):
    table.press("seat1-next", "seat2-next")
    table.begin(game="scoreboard")
    table.press("seat2-free", "seat2-free")
    hold_both(table, 1, seconds=2)
    assert ([each["vp"] for each in table.game["players"]], table.game["phase"]) == ([0, 1], "play")
    table.press("seat1-doubler", seconds=1.6)
    assert table.game["phase"] == "over"


def test_a_seats_undo_works_in_rat_race_too(table):
    table.press("seat1-next", "seat2-next", "seat3-next", "seat4-next")
    table.begin(game="rat-race")
    start = table.record
    button = table.view()["details"]["buttons"][0]
    table.press(f"seat{button['seat']}-{button['key']}", seconds=1.6 * button.get("hold", 0) + 0.05)
    assert table.record != start
    hold_both(table, button["seat"], seconds=1)
    assert table.record == start


def together(table, *keys, seat=1):
    for key in keys:
        table.down(f"seat{seat}-{key}")
    for key in keys:
        table.up(f"seat{seat}-{key}")


def test_three_buttons_are_enough_to_choose_double_and_vote(table):
    ready_to_vote(table)
    together(table, "process", "probe")
    together(table, "probe", "process")
    together(table, "free", "probe")
    together(table, "process", "probe", seat=2)
    assert (chosen(table), votes(table)) == (("B", True), [])
    table.press("seat1-probe")
    assert votes(table) == [{"do": "vote", "seat": 1, "lot": "L02", "fate": "probe", "doubled": True}]


def test_one_of_a_pair_may_stay_down_while_the_other_steps(table):
    ready_to_vote(table)
    table.down("seat1-probe")
    table.press("seat1-process", "seat1-process", "seat1-process")
    table.up("seat1-probe")
    assert (chosen(table), votes(table)) == (("C", False), [])


def test_a_pair_in_one_game_changes_no_press_in_the_next(table):
    ready_to_vote(table)
    together(table, "process", "probe")
    table.call("POST", "/api/games", {"game": "scoreboard", "shape": "rounds", "abandon": True})
    table.down("seat1-free")
    table.press("seat1-probe")
    table.up("seat1-free")
    assert [move["do"] for move in table.record] == ["score", "confirm"]


def test_a_pair_that_is_held_for_a_scan_neither_steps_nor_votes(table):
    ready_to_vote(table)
    together(table, "process", "probe")
    table.down("seat1-process")
    table.scan("A01", holding=1)
    table.up("seat1-process")
    assert (chosen(table), votes(table)) == (("A", False), [])


def test_a_pair_does_not_give_the_seat_to_a_phone_that_asks_for_it(table):
    ready_to_vote(table)
    table.call("POST", "/api/seats", {"seat": 1})
    together(table, "process", "probe")
    together(table, "probe", "process")
    assert table.view()["table"]["seats"][0]["claimed"]
    assert (chosen(table), votes(table)) == (("B", False), [])
