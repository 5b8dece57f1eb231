import pytest

from companion.games.lights import BLACK, GOLD, SEAT_COLORS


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
    assert (board.lights("vp")[2], board.lights("mad")[1]) == (SEAT_COLORS[1], SEAT_COLORS[4])


def test_a_held_button_repeats_and_one_undo_takes_back_the_whole_hold(board):
    board.press("seat1-free")
    board.press("seat1-free", seconds=2)
    assert scores(board)[0] == (13, 0)
    board.press("undo")
    assert (scores(board)[0], board.notice) == ((1, 0), "Red is back on 1 VP.")


def test_holds_that_overlap_are_undone_together(board):
    board.down("seat1-free")
    board.press("seat4-free", seconds=2)
    board.up("seat1-free")
    board.press("undo")
    assert (scores(board), board.notice) == ([(1, 0), (0, 0)], "Red is back on 1 VP. Green is back on 0 VP.")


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
