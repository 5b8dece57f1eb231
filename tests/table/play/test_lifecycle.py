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
