import pytest

from companion.games.lights import BLACK, GOLD, SEAT_COLORS
from tests.games.scoreboard.playing import add, cells, start, totals, winners


@pytest.fixture
def board(table):
    table.press("seat1-free", "seat4-free")
    table.begin(game="scoreboard")
    return table


def scores(table):
    return [(player["vp"], player["mad"]) for player in table.game["players"]]


def test_free_goes_up_process_goes_down_and_probe_changes_track(board):
    board.press("seat1-free", "seat1-free", "seat1-free", "seat1-process", "seat4-probe", "seat4-free")
    assert scores(board) == [(2, 0), (0, 1)]
    board.wait(1)
    assert (board.watch("vp")[2], board.lights("mad")[1]) == ({SEAT_COLORS[1], GOLD}, SEAT_COLORS[4])


def test_a_held_button_repeats_and_one_undo_takes_back_the_whole_hold(board):
    board.press("seat1-free")
    board.press("seat1-free", seconds=2)
    assert scores(board)[0] == (13, 0)
    board.press("undo")
    assert (scores(board)[0], board.notice) == ((1, 0), "Red is back on 1.")


def test_holds_that_overlap_are_undone_together(board):
    board.down("seat1-free")
    board.press("seat4-free", seconds=2)
    board.up("seat1-free")
    board.press("undo")
    assert (scores(board), board.notice) == ([(1, 0), (0, 0)], "Red is back on 1. Green is back on 0.")


def test_holding_the_doubler_ends_the_game_and_does_not_also_start_the_next(board):
    board.press("seat4-free", "seat1-process")
    board.press("doubler", seconds=4)
    board.restart()
    assert (board.game["phase"], scores(board)) == ("over", [(-1, 0), (1, 0)])
    assert (board.watch("seat1")[1], board.watch("seat4")[1]) == ({BLACK}, {GOLD, BLACK})


def test_one_player_is_enough_and_phones_can_score_at_once(table):
    table.join(2)
    table.begin(game="scoreboard")
    prompt = table.view()["prompt"]
    for _ in range(2):
        table.post({"do": "score", "player": 2, "track": "vp", "by": 5}, 2, prompt=prompt)
    assert scores(table) == [(10, 0)]


def test_buttons_alone_play_rounds_by_the_games_step(table):
    start(table, (1, 2), shape="rounds", step=5, rounds=2)
    table.press("seat1-free", "seat1-free", "seat1-probe")
    assert table.game["round"] == 1
    table.press("seat2-probe", seconds=2)
    table.press("seat2-process", "doubler")
    assert (cells(table), winners(table)) == ([[10, 0], [None, -5]], [1])


def test_buttons_alone_fill_in_and_reveal_categories(table):
    start(table, (1,), shape="categories", categories=["Birds", "Eggs"], secret=True)
    table.press("seat1-free", "seat1-probe", "seat1-free", "seat1-free", "seat1-probe")
    table.press("seat1-probe", seconds=2)
    assert totals(table) == [1]
    table.press("doubler")
    assert (totals(table), table.game["phase"]) == ([3], "over")


def test_the_track_scales_to_negative_scores_and_thousands_and_gold_marks_the_lowest(table):
    start(table, wins="lowest")
    add(table, 1, 5000)
    add(table, 2, -1000)
    add(table, 3, 2000)
    table.wait(2)

    lit = {at: colours for at, colours in enumerate(table.watch("vp")) if colours != {BLACK}}
    assert lit == {0: {SEAT_COLORS[2], GOLD}, 30: {SEAT_COLORS[3]}, 59: {SEAT_COLORS[1]}}
    assert [table.lights(f"seat{seat}")[5] == GOLD for seat in (1, 2, 3)] == [False, True, False]
