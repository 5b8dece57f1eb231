"""Who plays with whom in the next game."""

import pytest

from tests.games.scoreboard.playing import start

WAYS = ["rematch", "again", "title"]


def next_sides(table, way, before, after, title="Pool", **rules):
    game_id = start(table, range(1, before + 1), title=title, **rules)
    table.post({"do": "finish"})
    table.join(*range(before + 1, after + 1))
    for seat in range(after + 1, before + 1):
        table.call("DELETE", f"/api/seats/{seat}")
    path = {"rematch": f"/{game_id}/rematch", "again": "/again", "title": ""}[way]
    body = {"game": "scoreboard", "title": title} if way == "title" else None
    assert table.call("POST", f"/api/games{path}", body).json == {"id": game_id + 1}
    return table.view()["details"]["sides"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("title", "sides"),
    [
        ("Pool", [[1, 3], [2]]),
        ("Pool", [[1, 2], [3, 4], [5]]),
        ("Cribbage", [[1, 2], [3, 4]]),
        ("Cribbage", [[1], [2], [3], [4]]),
    ],
)
def test_the_same_players_keep_their_teams(table, way, title, sides):
    count, teams = sum(map(len, sides)), [side for side in sides if len(side) > 1]
    assert next_sides(table, way, count, count, title, teams=teams) == sides


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("team", [[1, 2], [1, 3]])
def test_the_two_who_stay_are_not_one_team(table, way, team):
    assert next_sides(table, way, 3, 2, teams=[team]) == [[1], [2]]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("title", ["Cribbage", "Pool"])
def test_pairs_break_up_when_one_leaves(table, way, title):
    assert next_sides(table, way, 4, 3, title, teams=[[1, 3], [2, 4]]) == [[1], [2], [3]]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("title", ["Cribbage", "クリベッジ"])
def test_a_traditional_title_pairs_up_when_two_more_sit_down(table, way, title):
    assert next_sides(table, way, 2, 4, title) == [[1, 3], [2, 4]]


@pytest.mark.parametrize(("count", "sides"), [(5, [[1], [2], [3], [4], [5]]), (6, [[1, 3, 5], [2, 4, 6]])])
def test_another_title_is_regrouped_only_evenly(table, count, sides):
    assert next_sides(table, "again", 4, count, teams=[[1, 2], [3, 4]]) == sides
