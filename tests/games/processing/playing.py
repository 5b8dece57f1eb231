"""Steps that tests of Processing at a table share."""

from tests.support.processing import sit_and_begin

PROBES = [{"kind": "hipsters", "fate": "probe", "vp": 1}]


def ready_to_vote(table, *cards, **settings):
    sit_and_begin(table, *cards, **settings)
    for card in ("L01", "L02", "L03", "L04"):
        table.scan(card)


def vote(table, seat, slot, fate):
    table.press(f"slot-{slot}", f"seat{seat}-{fate}")


def votes(table):
    return [line for line in table.record if line["do"] == "vote"]


def owned(table, name="my-box"):
    return table.table.lifecycle.library.get(name)[1]


def lay(table, *cards):
    for card in cards:
        table.post({"do": "flip", "card": card})


def three_rounds_by_tokens(table):
    """Each scores one probed hipster, so it ends in a tie."""
    for first in (0, 3, 6):
        table.post({"do": "send", "card": f"L0{first + 1}", "fate": "probe"})
        table.post({"do": "end-voting"})
        for seat in (1, 2, 3):
            table.scan(f"A0{first + seat}", holding=seat)
