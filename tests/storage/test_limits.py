"""No request stores what cannot be read back, or stores it without limit."""

import pytest

from companion.errors import Refusal
from companion.storage import store as stored
from companion.table.play import match


def score(table, **more):
    table.post({"do": "score", "player": 1, "track": "vp", "by": 1}, **more)
    return table.game["players"][0]["vp"]


@pytest.mark.parametrize("depth", [32, 500, *range(900, 1001, 10), 981])
def test_deep_nesting_is_refused(table, depth):
    table.join(1, 2, 3)
    answer = table.call("POST", "/api/games", b'{"players": %b%b}' % (b"[" * depth, b"]" * depth))
    assert (answer.status_code, table.table.store.games()) == (400, [])


def test_only_the_latest_ids_are_kept_and_a_restart_keeps_the_same_ones(table, monkeypatch):
    monkeypatch.setattr(match, "MOST_REQUESTS", 3)
    table.join(1, 2)
    table.begin(game="scoreboard")
    assert [score(table, id=each) for each in "abcdbcd"] == [1, 2, 3, 4, 4, 4, 4]
    table.restart()
    assert [score(table, id=each) for each in "bcda"] == [4, 4, 4, 5]
    assert len(table.table.lifecycle.match.requests) == 3


def test_a_game_has_a_longest_length(table, monkeypatch):
    monkeypatch.setattr(match, "MOST_ENTRIES", 3)
    table.join(1, 2)
    table.begin(game="scoreboard")
    assert [score(table), score(table)] == [1, 2]
    with pytest.raises(Refusal, match="at most 3 moves"):
        score(table)
    assert table.begin(game="scoreboard", abandon=True) == 2


def test_the_deck_of_a_game_that_is_not_registered_is_kept_and_not_offered(table):
    table.table.store.write(stored.set_deck("theirs", "gone", {"pieces": []}, "No pieces"))
    table.restart()
    for path in ("/api/decks", "/api/lobby"):
        assert "theirs" not in [deck["name"] for deck in table.call("GET", path).json["decks"]]
    assert table.call("GET", "/api/decks/theirs").status_code == 404
    assert table.call("POST", "/api/decks", {"name": "theirs", "source": "starter"}).status_code == 409
    assert table.table.store.deck("theirs") == ("gone", '{"pieces":[]}')
