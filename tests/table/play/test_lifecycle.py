"""What one game may leave behind for the next."""

import pytest

from tests.support.processing import run_until, sit_and_begin


def practise(table, name="Ann"):
    table.tokens[1] = table.call("POST", "/api/practice", {"name": name}).json["token"]


def test_the_rematch_of_a_practice_does_not_make_later_games_practices(table):
    practise(table)
    table.call("DELETE", "/api/games/live")
    table.join(2, 3)
    table.call("POST", "/api/games/1/rematch")
    table.call("DELETE", "/api/games/live")
    assert table.call("POST", "/api/games/again").status_code == 200
    assert not table.view()["table"]["practice"]


def test_a_refused_practice_seats_nobody(table):
    cards = table.call("GET", "/api/decks/starter").json["cards"]
    for card in [each for each in cards if each["pile"] == "agendas"][:8]:
        table.call("POST", "/api/decks/starter/edits", {"was": card, "now": None})
    before = table.view()
    assert table.call("POST", "/api/practice", {"name": "Ann"}).json["error"]["code"] == "short-deck"
    assert table.view() == before


def test_a_practices_bots_do_not_take_the_newcomers_name(table):
    practise(table, "Blue bot")
    assert [each["name"] for each in table.game["players"]] == ["Blue bot", "Blue bot 2", "Yellow bot"]


@pytest.mark.parametrize("then", ["another game", "resumed", "left"])
def test_a_hold_on_the_reader_ends_with_its_game_or_its_player(table, then):
    sit_and_begin(table)
    table.call("PUT", "/api/seats/1/scanning", {"on": True}, seat=1)
    table.call("POST", "/api/seats/3/leave", {"bot": True}, seat=3)
    assert table.view()["table"]["scanning"] == 1
    if then == "another game":
        table.begin(deck="test", abandon=True)
    elif then == "resumed":
        table.call("DELETE", "/api/games/live")
        table.call("POST", "/api/games/1/resume")
    else:
        table.call("POST", "/api/seats/1/leave", {}, seat=1)
    assert table.view()["table"]["scanning"] is None
    assert table.call("PUT", "/api/seats/2/scanning", {"on": True}, seat=2).status_code == 200


def test_a_resumed_practice_still_sends_its_bots_away(table):
    practise(table)
    table.call("DELETE", "/api/games/live")
    table.call("POST", "/api/games/1/resume")
    table.call("DELETE", "/api/games/live")
    assert [each["name"] for each in table.view()["table"]["seats"]] == ["Ann"]


def test_undoing_the_end_of_a_practice_brings_its_bots_back(table):
    practise(table)
    before = table.view()["table"]["seats"]
    run_until(table, lambda state: state.phase == "over")
    assert table.call("GET", "/api/undo", seat=1).status_code == 200
    table.post({"do": "undo", "confirm": True}, 1)
    assert table.view()["table"]["seats"] == before
