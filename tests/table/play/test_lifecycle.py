"""What one game may leave behind for the next."""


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
