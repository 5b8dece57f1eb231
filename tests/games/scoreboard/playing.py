"""Ways to use the scorepad."""


def start(table, seats=(1, 2, 3), **rules):
    table.join(*(seat for seat in seats if seat not in table.tokens))
    return table.begin(game="scoreboard", **rules)


def add(table, player, by, track="vp"):
    table.post({"do": "score", "player": player, "track": track, "by": by})


def enter(table, row, *points):
    """Fills in a row from seat 1 on, leaving out any None."""
    for player, each in enumerate(points, 1):
        if each is not None:
            table.post({"do": "enter", "player": player, "row": row, "points": each})


def totals(table):
    return [player["vp"] for player in table.game["players"]]


def winners(table):
    return [player["seat"] for player in table.game["players"] if player["won"]]


def cells(table):
    return [row["cells"] for row in table.view()["details"]["rows"]]
