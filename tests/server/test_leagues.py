"""Leagues: titles, ranks, personal bests, and counts that are kept between visits."""

from hypothesis import given, settings
from hypothesis import strategies as st

from companion.cli.games import GAMES
from companion.games.protocol import Listing
from companion.history.league import Leagues
from companion.storage import store as stored
from tests.server.test_history import get, places, score
from tests.support.scenario import Scenario


def file_result(table, game_id, game, standings, listing=None):
    """Stores only what a league reads. A standing is (name, score, outcome)."""
    players = [{"seat": seat, "name": name} for seat, (name, _, _) in enumerate(standings, 1)]
    result = [
        {"seat": seat, "score": points, "outcome": outcome, "won": outcome == "winner"}
        for seat, (_, points, outcome) in enumerate(standings, 1)
    ]
    added = stored.add_game(game_id, game, players, None, {}, {}, listing or Listing())
    table.table.store.write(*added, stored.set_result(game_id, result))


def test_each_title_has_a_league_and_a_sheet_whatever_its_capitals_and_spaces(table):
    score(table, ("Red", 1))
    score(table, ("Red", 2), title=" scoreBOARD")
    score(table, ("O'Neil", 30), ("Blue", 70), title="crazy  eights/&é", wins="lowest")
    score(table, ("O’Neil", 12), ("Blue", 5), title="Crazy Eights/&É ")

    eights, untitled = get(table, "/leagues")["leagues"]

    assert [(each["title"], each["played"]) for each in (eights, untitled)] == [
        ("Crazy Eights/&É", 2),
        ("Scoreboard", 2),
    ]
    assert places(table, "rank", "name", "wins", "best", "best_game") == [
        (1, "O’Neil", 1, 12, 4),
        (2, "Blue", 1, 5, 4),
    ]
    assert table.call("GET", eights["csv"]).data.decode().splitlines()[1] == "1,O’Neil,no,2,1,12,21.0,1.5"
    assert untitled["csv"] == "/api/leagues/scoreboard.csv"
    assert table.call("GET", untitled["csv"]).data.decode().splitlines()[1:] == ["1,Red,no,2,2,2,1.5,1.0"]


def test_scores_from_games_that_ran_the_other_way_are_nobodys_best(table):
    score(table, ("Red", 72), ("Blue", 95), title="Links", wins="lowest")
    score(table, ("Red", 36), ("Blue", 20), title="Links", wins="highest")

    assert places(table, "name", "wins", "best", "average") == [("Red", 2, 36, 36), ("Blue", 0, 20, 20)]
    assert get(table, "/games/2/recap")["personal_bests"] == []


def test_the_processed_are_placed_last_whatever_their_vp(table):
    result = [
        ("Glutton", 40, "processed"),
        ("First", 30, "winner"),
        ("Second", 20, "probed"),
        ("Third", 9, "meat"),
    ]
    file_result(table, 1, "processing", result)

    assert places(table, "name", "average_place") == [
        ("First", 1),
        ("Second", 2),
        ("Third", 3),
        ("Glutton", 4),
    ]


def test_practice_counts_in_no_league(table):
    file_result(table, 1, "processing", [("Red", 3, "winner")], Listing(counts=False))
    assert get(table, "/leagues") == {"leagues": []}
    assert get(table, "/games/1/recap")["counts"] is False


def test_a_recap_marks_a_best_score_but_not_a_first_or_an_equal_one(table):
    score(table, ("Red", 5), ("Blue", 5), ("Pink", 5))
    score(table, ("Red", 6), ("Blue", 5), ("Green", 9))
    assert get(table, "/games/2/recap")["personal_bests"] == [1]


def test_a_recap_tells_the_logs_warnings_once_the_game_is_over(table):
    table.join(1)
    table.begin(game="scoreboard", shape="categories", categories=["Eggs"], secret=True)
    table.post({"do": "reveal", "row": 1})
    table.post({"do": "undo", "confirm": True}, 1)
    assert get(table, "/games/1/recap")["warnings"] == []
    table.post({"do": "finish"})

    [warning] = get(table, "/games/1/recap")["warnings"]
    assert (warning["message"], warning["by"]) == ("Undone: The reveal of Eggs.", "Red")


def test_a_visit_reads_only_the_games_that_are_new(table, monkeypatch):
    for game_id in range(1, 6):
        file_result(table, game_id, "scoreboard", [("Red", game_id, "winner")])
    get(table, "/leagues")
    file_result(table, 6, "scoreboard", [("Red", 6, "winner")])
    games, read = table.table.store.games, []

    def watched(*page):
        read.extend(row.id for row in games(*page))
        return games(*page)

    monkeypatch.setattr(table.table.store, "games", watched)

    assert (places(table, "played"), places(table, "best"), read) == ([(6,)], [(6,)], [6])


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.integers(1, 5), st.sampled_from(["A", "B", None]), st.integers(-3, 3), st.booleans()),
        max_size=12,
    )
)
def test_kept_counts_are_those_of_a_fresh_count_after_any_changes(tmp_path_factory, changes):
    table = Scenario(tmp_path_factory.mktemp("league"))
    store = table.table.store
    kept = Leagues(GAMES, store)
    for game_id, title, points, visit in changes:
        store.write(*stored.delete_game(game_id))
        if title:
            standings = [("Red", points, "winner"), (f"Guest {points}", -4, None)]
            file_result(table, game_id, "scoreboard", standings, Listing(title, lowest_wins=points < 0))
        if visit:
            assert list(kept.all().items()) == list(Leagues(GAMES, store).all().items())
    table.close()
