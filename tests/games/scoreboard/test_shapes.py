"""Running totals, rounds and categories, and the rules that end them."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.cli.games import GAMES
from companion.errors import Malformed, Refusal
from companion.games.scoreboard import moves as m
from companion.games.scoreboard.rows import Row, Rows
from companion.records import lines
from companion.records.timeline import advance
from tests.games.scoreboard.playing import add, cells, enter, start, totals, winners
from tests.support.scenario import Scenario
from tests.support.secrets import seen_by

BIRDS = {"shape": "categories", "categories": ["Birds", "Eggs"]}


def undo(table, confirm=False):
    table.post({"do": "undo", "confirm": confirm})


def test_steps_in_a_row_are_one_entry_and_any_entry_can_be_corrected(table):
    start(table)
    for player, by in [(1, 1), (1, 1), (2, 1250), (1, -1)]:
        add(table, player, by)
    assert cells(table) == [[2, None, None], [None, 1250, None], [-1, None, None]]

    enter(table, 2, None, 125)
    assert totals(table) == [1, 125, 0]
    undo(table)
    assert (totals(table), table.notice) == ([1, 1250, 0], "Blue is back on 1250.")


def test_a_round_ends_when_every_score_is_in_and_the_deal_moves_on(table):
    start(table, shape="rounds", deals="left", dealer=3)
    enter(table, 1, 13, 0)
    assert (table.game["round"], table.game["dealer"]) == (1, 3)
    enter(table, 1, None, None, 13)
    assert (table.game["round"], table.game["dealer"]) == (2, 1)

    enter(table, 1, 3)
    assert (table.game["round"], totals(table)) == (2, [3, 0, 13])
    undo(table)
    undo(table)
    assert (table.game["round"], table.game["dealer"]) == (1, 3)
    assert table.notice == "Undone: The score for Yellow in round 1."


def test_two_people_who_end_a_round_end_one(table):
    start(table, shape="rounds")
    table.post({"do": "end-round", "round": 1})
    with pytest.raises(Refusal, match="Round 1 is not being played"):
        table.post({"do": "end-round", "round": 1})
    assert table.game["round"] == 2


@pytest.mark.parametrize("shape", ["total", "rounds"])
@pytest.mark.parametrize(
    ("deals", "wins", "dealer"), [("winner", "highest", 3), ("winner", "lowest", 2), ("loser", "highest", 2)]
)
def test_the_last_round_says_who_deals(table, shape, deals, wins, dealer):
    start(table, shape=shape, deals=deals, wins=wins)
    for number, points in enumerate([(50, 40, 2), (5, 2, 9)], 1):
        for player, by in enumerate(points, 1):
            add(table, player, by)
        table.post({"do": "end-round", "round": number})
    assert table.game["dealer"] == dealer


def test_a_target_ends_rounds_only_once_the_round_is_played_out(table):
    start(table, shape="rounds", wins="lowest", target=100)
    enter(table, 1, 104, 20)
    assert table.game["phase"] == "play"
    enter(table, 1, None, None, 7)
    assert (table.game["phase"], winners(table)) == ("over", [3])
    undo(table)
    assert (table.game["phase"], totals(table)) == ("play", [104, 20, 0])


@pytest.mark.parametrize(
    ("rules", "by"), [({"target": 121}, 61), ({"start": 501, "target": 0, "wins": "lowest"}, -251)]
)
def test_a_running_total_ends_as_soon_as_it_reaches_its_target(table, rules, by):
    start(table, **rules)
    add(table, 2, by)
    assert table.game["phase"] == "play"
    add(table, 2, by)
    assert winners(table) == [2]


def test_the_last_round_ends_the_game_and_a_tie_is_shared(table):
    start(table, shape="rounds", rounds=2, wins="lowest")
    enter(table, 1, -2, 5, 0)
    enter(table, 2, 2, 5, 0)
    assert winners(table) == [1, 3]


def test_a_tie_that_is_broken_waits_for_the_table(table):
    start(table, ties="broken")
    add(table, 3, -4)
    table.post({"do": "finish"})
    assert (table.game["phase"], table.game["leaders"]) == ("tie", [1, 2])
    with pytest.raises(Refusal, match="tied for the win"):
        table.post({"do": "break-tie", "player": 3})
    table.press("seat2-free")
    table.press("seat2-probe", seconds=2)
    assert winners(table) == [2]


def test_a_team_shares_its_cells_and_its_win(table):
    start(table, (1, 2, 3, 4), shape="rounds", teams=[[1, 3], [2, 4]], rounds=1)
    enter(table, 1, None, None, 60, 40)
    assert (totals(table), winners(table)) == ([60, 40, 60, 40], [1, 3])


def test_secret_categories_count_once_revealed_and_the_last_ends_the_game(table):
    start(table, (1, 2), secret=True, **BIRDS)
    enter(table, 1, 30, 20)
    enter(table, 2, 1, 15)
    assert (totals(table), table.view(2)["you"]["secrets"]) == ([0, 0], {"1": 20, "2": 15})
    table.post({"do": "reveal", "row": 1})
    assert (totals(table), cells(table)) == ([30, 20], [[30, 20], [None, None]])
    with pytest.raises(Refusal, match="reveal"):
        undo(table)
    table.press("doubler")
    assert (totals(table), winners(table)) == ([31, 35], [2])


def test_writing_over_a_secret_score_is_logged_with_who_did_it_and_no_number(table):
    start(table, (1, 2), secret=True, **BIRDS)
    table.post({"do": "enter", "player": 1, "row": 1, "points": 30}, 1)
    assert table.call("GET", "/api/log").json["entries"] == []

    table.post({"do": "enter", "player": 1, "row": 1, "points": 2}, 2)

    (entry,) = table.call("GET", "/api/log").json["entries"]
    first, second = (each["name"] for each in table.game["players"])
    assert entry["message"] == f"The secret score for {first} in {BIRDS['categories'][0]} has been changed."
    assert entry["by"] == second


def test_two_games_that_differ_in_a_secret_look_the_same_to_everyone_else(tmp_path):
    def seen(points):
        table = Scenario(tmp_path / str(points))
        start(table, secret=True, **BIRDS)
        shown = []
        for move in (
            {"do": "enter", "player": 1, "row": 1, "points": points},
            {"do": "score", "player": 1, "track": "vp", "by": points},
            {"do": "undo"},
            {"do": "redo"},
        ):
            table.post(move, 1)
            shown += [
                seen_by(table, [2, 3]),
                table.table.cards(),
                table.call("GET", "/api/log").data.count(b"999"),
            ]
        table.close()
        return shown

    assert seen(0) == seen(9_999_999)


@pytest.mark.parametrize("by", [10_000_000, -(10**30), 1.5, "12+7", None, True])
def test_what_is_too_big_or_not_a_number_changes_nothing(table, by):
    start(table)
    before = table.view_bytes()
    with pytest.raises(Malformed, match="by"):
        add(table, 1, by)
    assert table.view_bytes() == before


@pytest.mark.parametrize(
    ("by", "said"),
    [
        (10**30, "“by” is too big. It can be at most 9999999."),
        (-(10**7), "“by” is too small. It must be at least -9999999."),
    ],
)
def test_a_number_past_the_limit_is_refused_in_our_own_words(table, by, said):
    start(table)
    with pytest.raises(Malformed) as refused:
        add(table, 1, by)
    assert refused.value.message == said


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"teams": [[1, 2], [2, 3]]}, "another team"),
        ({"teams": [[1, 6]]}, "empty"),
        ({"dealer": 6}, "first dealer"),
        ({"target": 0}, "starts on"),
        ({"shape": "categories"}, "at least one category"),
        ({"shape": "categories", "categories": ["Eggs", " eggs"]}, "name of its own"),
        ({"title": "a\nb"}, "title"),
        ({"title": 7}, "title"),
        ({"wins": "most"}, "wins"),
        ({"target": 10**7}, "“target” is too big. It can be at most 9999999."),
        ({"title": "x" * 61}, "“title” is too long. The limit is 60."),
        ({"step": 0}, "“step” is too small. It must be at least 1."),
        ({"categories": list("x" * 25)}, "“categories” is too long. The limit is 24."),
    ],
)
def test_rules_that_make_no_sense_are_refused_by_name(table, rules, cause):
    with pytest.raises(Malformed, match=cause):
        start(table, **rules)


def test_a_game_with_no_second_track_refuses_one(table):
    start(table, second=None)
    with pytest.raises(Refusal, match="no second track"):
        add(table, 1, 1, "mad")


def test_a_traditional_title_comes_with_its_rules_until_they_are_changed(table):
    def rules(**asked):
        start(table, (1, 2, 3, 4), abandon=True, **asked)
        return table.view()["details"]["rules"]

    hearts = rules(title=" HEARTS")
    assert (hearts["shape"], hearts["wins"], hearts["target"]) == ("rounds", "lowest", 100)
    assert rules(title="Spades")["teams"] == [[1, 3], [2, 4]]
    assert rules(title="Hearts", target=50)["target"] == rules(title="Hearts")["target"] == 50


def test_rules_are_remembered_under_their_title_and_suit_those_seated(table):
    start(table, (1, 2, 3, 4), title="Spades", wins="lowest", target=500, teams=[[1, 2], [3, 4]])
    start(table, title="Other", abandon=True)
    table.restart()
    start(table, (5, 6), title=" SPADES", target=300, abandon=True)

    rules = table.view()["details"]["rules"]
    assert (rules["wins"], rules["target"], rules["teams"]) == ("lowest", 300, [[1, 4], [2, 5], [3, 6]])
    offer = next(
        each for each in table.call("GET", "/api/lobby").json["games"] if each["name"] == "scoreboard"
    )
    assert [each["title"] for each in offer["saved"]] == [" SPADES", "Other"]


@pytest.mark.parametrize("shape", ["total", "rounds"])
def test_a_move_and_its_view_are_no_bigger_after_2000_entries_than_after_20(shape):
    players = [{"seat": 1, "name": "Red"}]
    header = json.dumps({"format": 1, "game": "scoreboard", "players": players, "shape": shape})

    def cost(entries):
        timeline, _ = lines.replay(GAMES, header.encode())
        for row in range(1, entries + 1):
            timeline = advance(timeline, m.Score(1, "vp", 7) if shape == "total" else m.Enter(1, row, 7))
        tracemalloc.start()
        corrected = advance(timeline, m.Enter(1, 1, 8))
        view = corrected.game.public(corrected.state, None)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert view.game.players[0].vp == 7 * entries + 1
        return peak

    assert cost(2000) < 1.5 * cost(20)


@given(st.lists(st.integers(0, 2000), max_size=30))
def test_rows_behave_as_a_list_and_leave_earlier_versions_alone(changes):
    first, model = Rows(), [Row((at,)) for at in range(1100)]
    for at, row in enumerate(model):
        first = first.put(at, row)
    rows = first
    for at in (min(each, len(model)) for each in changes):
        rows, model[at : at + 1] = rows.put(at, Row((-at,))), [Row((-at,))]
    assert [rows[at] for at in range(rows.count)] == model
    assert all(first[at].cells == (at,) for at in range(first.count))
