"""Ways through a game of Rat Race. Red is the Liaison; Blue, Yellow and Green are reviewed in that order."""

from companion.decks.sheets import read_sheet

SEATS = (1, 2, 3, 4)


def start(table, phones=SEATS, **settings):
    table.join(*phones)
    table.press(*(f"seat{seat}-free" for seat in SEATS if seat not in phones))
    table.begin(**{"game": "rat-race", "liaison": 1, **settings})


def upload(table, name, sheet):
    library = table.table.lifecycle.library
    read = read_sheet(sheet.encode(), library.formats)
    table.do(lambda *_: library.put(name, read.game, read.deck))


def details(table):
    return table.view()["details"]


def player(table, seat):
    return next(each for each in table.game["players"] if each["seat"] == seat)


def step(table, spend=False, texts=None):
    """Makes the move that the table is waiting for. `texts` has each Alien's typed Suggestion."""
    seat = details(table)["turn"]
    move = table.view(seat)["moves"][0]
    if move["do"] == "defend":
        move["spend"] = spend
    if move["do"] == "suggest":
        move["text"] = (texts or {}).get(seat, "")
    table.post(move, seat)


def play_until(table, phase, **how):
    while table.game["phase"] != phase:
        step(table, **how)


def undo(table, confirm=False):
    table.post({"do": "undo", "confirm": confirm})
