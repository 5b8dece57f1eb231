"""Past games: the list, recaps, replays, rematches, deleting and the league."""

import csv
import gzip
import io
import json
import tracemalloc

import pytest

from companion.games.processing import moves as m
from companion.language.catalogue import words
from companion.storage import store as stored
from tests.games.rat_race import playing as rat_race
from tests.support.processing import post, run_until, sit_and_begin
from tests.support.scenario import Scenario


def get(table, path):
    answer = table.call("GET", f"/api{path}")
    assert answer.status_code == 200, answer.data
    return answer.json


def refusal(answer):
    return answer.status_code, answer.json["error"]["code"]


def finish(table):
    run_until(table, lambda state: state.phase == "over")


def clear_seats(table):
    for seat in range(1, 7):
        table.call("DELETE", f"/api/seats/{seat}")


def score(table, *scores, **rules):
    """A whole game on the scoreboard, for (name, points) in each seat."""
    clear_seats(table)
    for seat, (name, _) in enumerate(scores, 1):
        table.call("POST", "/api/seats", {"seat": seat, "name": name, "phone": False})
    game_id = table.begin(game="scoreboard", **rules)
    for seat, (_, points) in enumerate(scores, 1):
        table.post({"do": "score", "player": seat, "track": "vp", "by": points})
    table.post({"do": "finish"})
    return game_id


def places(table, *keys):
    return [tuple(place[key] for key in keys) for place in get(table, "/leagues")["leagues"][0]["places"]]


def stored_results(count):
    """Games of which only the result is left."""
    players, result = [{"seat": 1, "name": "Red"}], [{"seat": 1, "score": 3, "outcome": None, "won": True}]
    for game_id in range(1, count + 1):
        row, _ = stored.add_game(game_id, "scoreboard", players, None, {}, {})
        yield from (row, stored.set_result(game_id, result))


def test_games_are_listed_newest_first_all_at_once_or_by_the_page(table):
    table.table.store.write(*stored_results(250))

    def ids(query):
        page = get(table, f"/games{query}")
        return [game["id"] for game in page["games"]], page["more"]

    assert ids("") == (list(range(250, 0, -1)), False)
    assert ids("?limit=100") == (list(range(250, 150, -1)), True)
    assert ids("?limit=2&before=3") == ([2, 1], False)
    assert places(table, "name", "played") == [("Red", 250)]


@pytest.mark.parametrize("query", ["limit=0", "limit=many", "before=-1", f"before={10**30}", "limit="])
def test_a_page_that_makes_no_sense_is_refused(table, query):
    assert refusal(table.call("GET", f"/api/games?{query}")) == (400, "malformed")


def test_an_unfinished_game_has_no_story_and_no_replay(table):
    sit_and_begin(table)
    run_until(table, lambda state: state.round == 2)

    assert get(table, "/games/1/recap")["story"] is None
    assert refusal(table.call("GET", "/api/games/1/replay")) == (409, "not-over")
    assert refusal(table.call("GET", "/api/games/2/recap")) == (404, "not-found")


def test_a_game_whose_moves_are_lost_keeps_its_result(table):
    table.table.store.write(*stored_results(1))

    assert get(table, "/games/1/recap")["result"][0]["score"] == 3
    assert refusal(table.call("GET", "/api/games/1/replay")) == (409, "unreadable")


def test_the_recap_adds_up_to_the_result_and_tells_each_lots_fate(table):
    sit_and_begin(table)
    table.post({"do": "adjust", "player": 2, "reason": "Brought snacks", "vp": 2})
    tallied = []
    for number in (1, 2, 3):
        run_until(table, lambda state, number=number: (state.round, state.phase) == (number, "pick"))
        tallied.append({card: fate for fate, cards in table.game["tallied"].items() for card in cards})
    finish(table)

    recap = get(table, "/games/1/recap")
    story = recap["story"]

    assert [{lot["id"]: fate for lot, fate in each["lots"]} for each in story["rounds"]] == tallied
    assert [lot["id"] for lot in story["on_belt"]] == [lot["card"] for lot in table.game["belt"]]
    assert words(story["adjustments"]) == "Blue gets +2 VP: Brought snacks"
    for at, (standing, final) in enumerate(zip(recap["result"], story["finals"], strict=True)):
        gained = sum(each["reveal"]["gains"][at]["vp"] for each in story["rounds"])
        snacks = 2 if standing["seat"] == 2 else 0
        assert gained + snacks + final["doubler"] + final["passive"] == standing["score"]


@pytest.mark.parametrize(
    "settings",
    [{"lots": "scanned"}, {"lots": "dealt", "agendas": "dealt"}, {"game": "rat-race"}],
    ids=["real cards", "dealt cards", "Rat Race"],
)
def test_a_replay_is_exactly_what_the_display_showed(table, settings):
    shown = []

    def look(_=None):
        view = table.view()
        frame = {"game": view["game"], "details": view["details"]}
        if shown[-1:] != [frame]:
            shown.append(frame)
        return view["game"]["phase"] == "over"

    if "game" in settings:
        rat_race.start(table)
        while not look():
            rat_race.step(table, texts={3: "Never shown"})
    else:
        sit_and_begin(table, **settings)
        run_until(table, look)

    assert get(table, "/games/1/replay")["frames"] == shown
    assert table.view()["table"]["can_undo"]


def test_hands_and_changes_of_pick_leave_no_trace(tmp_path):
    def told(folder, unscored, dithers):
        table = Scenario(tmp_path / folder)
        sit_and_begin(table)
        hands = {1: ["A01", "A02", "A03"], 2: ["A04", "A05", "A06"], 3: ["A07", "A08", "A09"]}
        post(table, m.Hold(1, unscored))
        for number in range(3):
            run_until(table, lambda state: state.phase == "pick", holding=False)
            if dithers:
                post(table, m.Pick(1, unscored))
            for seat, hand in hands.items():
                post(table, m.Hold(seat, hand[number]))
                post(table, m.Pick(seat, hand[number]))
        answers = get(table, "/games/1/recap")["story"], get(table, "/games/1/replay")["frames"]
        table.close()
        return json.dumps(answers)

    dithered = told("one", "A11", dithers=True)

    assert dithered == told("other", "A12", dithers=False)
    assert "Agenda 1" in dithered
    assert "A11" not in dithered
    assert "Agenda 11" not in dithered


def test_a_record_is_the_same_once_its_game_has_left_the_table(table):
    sit_and_begin(table)
    finish(table)
    on_the_table = table.call("GET", "/api/games/1/record").data
    table.begin()
    table.begin(abandon=True)

    assert table.call("GET", "/api/games/1/record").data == on_the_table
    assert refusal(table.call("GET", "/api/games/2/record")) == (409, "not-over")


def test_a_replay_is_compressed_for_a_browser(table):
    score(table, ("Red", 1))
    headers = {"Authorization": f"Bearer {table.table.code}", "Accept-Encoding": "gzip"}

    packed = table.app.test_client().get("/api/games/1/replay", headers=headers)

    assert packed.content_encoding == "gzip"
    assert json.loads(gzip.decompress(packed.data)) == get(table, "/games/1/replay")


def test_a_rematch_keeps_the_settings_and_seats_the_players_at_an_empty_table(table):
    table.seat_bots(3)
    sit_and_begin(table, seats=(1, 2), rules="intro", lots="dealt")
    assert refusal(table.call("POST", "/api/games/1/rematch")) == (409, "in-progress")
    table.call("DELETE", "/api/games/live")
    score(table, ("Pink", 1))
    clear_seats(table)

    assert table.call("POST", "/api/games/1/rematch").json == {"id": 3}

    view = table.view()
    assert (view["details"]["rules"], view["details"]["lots_from"]) == ("intro", "dealt")
    assert get(table, "/games/3/recap")["deck"] == "test"
    seats = [(each["name"], "bot" in each) for each in view["table"]["seats"]]
    assert seats == [("Red", False), ("Blue", False), ("Yellow bot", True)]


def test_a_rematch_is_for_whoever_is_seated(table):
    score(table, ("Red", 1), ("Blue", 2))
    score(table, ("Pink", 1))

    table.call("POST", "/api/games/1/rematch")

    assert [each["name"] for each in table.game["players"]] == ["Pink"]


def test_a_resumed_game_is_where_it_was_with_its_bots(table):
    table.seat_bots(3)
    sit_and_begin(table, seats=(1, 2))
    table.post({"do": "flip", "card": "L07"})
    before = table.game
    table.call("DELETE", "/api/games/live")
    score(table, ("Pink", 1))

    assert table.call("POST", "/api/games/1/resume").status_code == 200

    assert table.game == before
    assert [each["seat"] for each in table.view()["table"]["seats"] if each.get("bot")] == [3]


def test_a_deleted_game_is_gone_from_every_byte_of_the_data_folder(server):
    name, suggestion = "Red Zqxjkv", "Wvkjxqz " * 100

    def found():
        data = b"".join(path.read_bytes() for path in server.data.rglob("*") if path.is_file())
        return [word for word in (b"Zqxjkv", b"Wvkjxqz") if word in data]

    server.tokens[1] = server.ok("POST", "/api/seats", {"seat": 1, "name": name})["token"]
    server.join(2, 3, 4)
    game_id = server.begin(game="rat-race", liaison=1)
    while seat := server.view()["details"]["turn"]:
        move = server.view(seat)["moves"][0]
        server.move(move | {"text": suggestion} if move["do"] == "suggest" else move, seat)
    server.ok("DELETE", "/api/seats/1")
    # Stopping leaves the spare copy beside the file.
    server.stop()
    server.start()
    assert len(found()) == 2

    server.ok("DELETE", f"/api/games/{game_id}")

    assert found() == []
    assert server.ok("GET", "/api/games")["games"] == []
    assert server.ok("GET", "/api/leagues") == {"leagues": []}
    server.stop()
    assert found() == []


def test_the_league_knows_a_name_however_it_is_typed(table):
    score(table, ("Groß Rot", 5), ("Blue", 3), ("Pink", 0))
    score(table, ("GROSS   ROT", 1), ("Ｂｌｕｅ", 4), ("Green", 4))
    score(table, ("grossrot", 9), ("BLUE", 8))

    assert places(table, "rank", "name", "played", "wins", "best", "average") == [
        (1, "grossrot", 3, 2, 9, 5.0),
        (2, "Green", 1, 1, 4, 4.0),
        (3, "BLUE", 3, 1, 8, 5.0),
        (4, "Pink", 1, 0, 0, 0.0),
    ]


def test_the_league_shares_tied_ranks_and_follows_an_undo(table):
    score(table, ("Red", 2), ("Blue", 2), ("Pink", 1))
    assert places(table, "rank", "name") == [(1, "Blue"), (1, "Red"), (3, "Pink")]

    table.post({"do": "undo"})

    assert get(table, "/leagues") == {"leagues": []}


def test_each_game_has_its_own_league_with_bots_last_and_unranked(table):
    score(table, ("Red", 1))
    table.call("POST", "/api/seats", {"seat": 2, "name": "Robo", "bot": True})
    table.join(1, 3)
    table.call("PUT", "/api/seats/3/bot", {"on": True})
    table.begin(lots="dealt", agendas="dealt")
    finish(table)

    processing, scoreboard = get(table, "/leagues")["leagues"]

    assert (processing["title"], scoreboard["title"]) == ("Processing", "Scoreboard")
    person, *bots = places(table, "name", "bot", "rank")
    assert person == ("Red", False, 1)
    assert sorted(bots) == [("Robo", True, None), ("Yellow bot", True, None)]


def test_no_name_in_the_league_sheet_is_a_formula(table):
    names = ["=1+1", "@SUM(A1)", "-2", "a;=1", 'Łódź, "Red"', "1/2"]
    score(table, *zip(names, (6, 5, 4, 3, 2, -1), strict=True))

    sheet = table.call("GET", "/api/leagues/scoreboard.csv")

    rows = list(csv.DictReader(io.StringIO(sheet.data.decode("utf-8-sig"))))
    scores = {row["name"]: row["best"] for row in rows}
    assert scores == {"'=1+1": "6", "'@SUM(A1)": "5", "'-2": "4", "a;'=1": "3", names[4]: "2", "'1/2": "-1"}
    assert table.call("GET", "/api/leagues/processing.csv").data.count(b"\n") == 1
    assert refusal(table.call("GET", "/api/leagues/chess.csv")) == (400, "malformed")


def test_only_a_game_that_is_there_and_not_in_progress_can_be_deleted(table):
    table.join(1, 2, 3)
    table.begin()
    assert [table.call("DELETE", f"/api/games/{game_id}").status_code for game_id in (1, 2)] == [409, 404]


def test_the_whole_history_is_encoded_game_by_game_and_not_held_as_objects(table):
    players = [{"seat": 1, "name": "Red"}]
    games = (stored.add_game(each, "scoreboard", players, None, {}, {})[0] for each in range(1, 1501))
    table.table.store.write(*games)
    get(table, "/games?limit=1")

    tracemalloc.start()
    try:
        answer = table.call("GET", "/api/games")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert [game["id"] for game in answer.json["games"]] == list(range(1500, 0, -1))
    assert peak < 3.6 * len(answer.data)
