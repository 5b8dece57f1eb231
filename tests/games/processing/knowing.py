"""What the tests of how a deck learns its cards share."""

from tests.games.processing.playing import PROBES

COW = {"id": "new", "cows": 1, "spaces": 3}
HERD = {"id": "new", "cows": 4, "spaces": 6}


def questions(table):
    return table.view()["details"]["cards"]


def tap(table, lot, **slot):
    table.post({"do": "identify-lot", "lot": lot, **slot})


def cows_on_belt(table):
    return [table.view()["details"]["lots"][lot["card"]]["cows"] for lot in table.game["belt"]]


def again(table, **settings):
    return table.begin(**{"deck": "my-box", "abandon": True, **settings})


def known(cards):
    return [card for card in cards if not card.blank]


def hand(table, seat):
    return table.view(seat)["you"]["hand"]


def describe_own(table, seat, card, **face):
    table.post({"do": "describe-own", "seat": seat, "agenda": {"id": card, "scores": PROBES, **face}}, seat)


def log(table):
    return [entry["message"] for entry in table.call("GET", "/api/log").json["entries"]]
