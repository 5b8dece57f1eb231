"""Moves that only a script, a stale page or an edited record would send."""

from functools import reduce

import pytest

from companion.errors import Malformed, Refusal
from companion.games.processing import moves as m
from companion.games.processing import rules
from companion.games.processing.cards import Agenda, Deck, Lot
from companion.games.processing.setups import find_setup, shortfall
from companion.records.timeline import advance, begin
from tests.support.processing import GAME, agenda, deck, header, lot

TOKENS, DEALT_LOTS, DEALT_AGENDAS = {"voting": "tokens"}, {"lots": "dealt"}, {"agendas": "dealt"}
BELT = [m.Flip(f"L0{number}") for number in (1, 2, 3, 4)]
ADJUST = m.Adjust(1, "Snacks", vp=1)
BLANK = "L27"


def scored(rounds):
    moves = []
    for first in range(0, 3 * rounds, 3):
        moves += [m.EndVoting()]
        moves += [kind(seat, f"A0{first + seat}") for seat in (1, 2, 3) for kind in (m.Hold, m.Pick)]
    return moves


REFUSED = [
    ({}, [], m.Flip(BLANK), "not been described"),
    ({}, [], m.Vote(1, "L01", "free"), "No vote is due"),
    ({}, BELT[:1], m.Flip("L01"), "already on the belt"),
    ({}, [m.Missing("L01")], m.Flip("L01"), "declared missing"),
    ({}, BELT, m.Missing("L01"), "not in the deck now"),
    (TOKENS, [], m.Missing("L01"), "only while real lots"),
    (DEALT_LOTS, [], m.Missing("L01"), "only while real lots"),
    (DEALT_AGENDAS, [], m.Missing("L01"), "only while real lots"),
    # Agendas
    ({}, [], m.Hold(4, "A01"), "not in this game"),
    ({}, [m.Hold(1, f"A0{number}") for number in (1, 2, 3, 4)], m.Hold(1, "A05"), "hand is full"),
    ({}, [], m.Release(1, "L01"), "not one of this deck's agendas"),
    ({}, [], m.Deal(1, "A01"), "No agenda is due"),
    (DEALT_AGENDAS, [], m.Hold(1, "A01"), "deals the agendas"),
    (DEALT_AGENDAS, [], m.Deal(2, "A01"), "Seat 1's turn"),
    (DEALT_AGENDAS, [], m.Deal(1, "A16"), "no room in your hand"),
    (DEALT_AGENDAS, [m.Deal(1, "A01")], m.Draft(1, "A01"), "no card to pass"),
    (DEALT_AGENDAS, [m.Deal(1, "A01")], m.Release(1, "A01"), "deals the agendas"),
    (DEALT_AGENDAS, [m.Deal(1, "A01")], m.DescribeOwn(1, agenda(1)), "deals the agendas"),
    (TOKENS, scored(1), m.Release(1, "A01"), "already been shown"),
    ({}, [m.Hold(1, "A01")], m.DescribeOwn(2, agenda(1)), "not in your hand"),
    ({}, [m.Hold(1, "A01")], m.DescribeOwn(1, agenda(1, mark=6)), "no room in that hand"),
    # That Seat 1's card has a 6 on it, for which Seat 2 has no room, is Seat 1's secret.
    (
        {"seats": (1, 2, 3, 4, 5, 6)},
        [m.Hold(1, "A12"), m.DescribeOwn(1, agenda(12, mark=6)), m.Hold(2, "A16")],
        m.Hold(2, "A12"),
        "already in a hand",
    ),
    # Real tokens
    ({}, BELT, m.Send("L09", "free"), "counts the votes"),
    ({}, [], m.Doubler(1, False), "counts the votes"),
    (TOKENS, [], m.UseTokens(), "already voting with real tokens"),
    (TOKENS, [], m.Send(BLANK, "free"), "not been described"),
    (TOKENS, [m.Send("L01", "free")], m.Send("L01", "free"), "already been sent"),
    (TOKENS, [m.EndVoting()], m.Send("L01", "free"), "No vote is due"),
    (
        TOKENS | {"empty_deck": "play-on"},
        [m.Send("L01", "free"), *scored(1)],
        m.Send("L01", "free"),
        "out of this",
    ),
    (TOKENS | {"rules": "intro"}, [], m.Doubler(1, True), "no doubler"),
    # Mending
    (DEALT_LOTS, BELT, m.Swap("A", "L09"), "deals the lots"),
    ({}, BELT, m.Swap("E", "L09"), "Slot E is empty"),
    ({}, BELT, m.Swap("A", BLANK), "not been described"),
    ({}, [m.Missing("L09"), *BELT], m.Swap("A", "L09"), "already met its fate"),
    ({}, [*BELT, m.Vote(1, "L01", "free")], m.DescribeLot(lot(1, spaces=1)), "Undo 1 step,"),
    ({}, [], m.Adjust(1, "Nothing"), "changes nothing"),
    ({}, [ADJUST] * rules.MOST_ADJUSTMENTS, ADJUST, "at most 200"),
    ({}, [], m.Cancel(), "not due now"),
    *(
        (TOKENS, scored(3), move, "game is over")
        for move in (m.Hold(1, "A10"), m.UseTokens(), m.Doubler(1, False), m.Swap("A", "L09"))
    ),
]


@pytest.mark.parametrize(("settings", "before", "move", "says"), REFUSED)
def test_a_move_that_is_refused_says_why(settings, before, move, says):
    timeline = reduce(advance, before, begin(GAME, header(cards=deck(Lot(BLANK), Agenda("A12")), **settings)))
    with pytest.raises(Refusal, match=says):
        advance(timeline, move)


@pytest.mark.parametrize(
    ("cards", "says"),
    [
        (deck(lot(1, spaces=1, printed=["free"])), "no open space"),
        (Deck((lot(1), lot(1)), ()), "Two cards have the id L01"),
    ],
)
def test_a_record_with_an_impossible_deck_is_refused(cards, says):
    with pytest.raises(Malformed, match=says):
        rules.begin(header(cards=cards))


@pytest.mark.parametrize(("blanks", "lacking"), [(0, {"main": 2, "sixes": 1}), (2, {"sixes": 1}), (3, {})])
def test_a_short_deck_is_counted_by_pile_and_each_blank_fills_one_gap(blanks, lacking):
    known = [agenda(number, mark=6 if number > 10 else None) for number in range(1, 16)]
    cards = Deck(deck().lots, (*known, *(Agenda(f"B{number}") for number in range(blanks))))
    assert shortfall(cards, find_setup("full", 6, None)) == lacking
