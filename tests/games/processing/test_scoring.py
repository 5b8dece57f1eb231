import pytest
from msgspec.structs import replace

from companion.games.processing import rules
from companion.games.processing.moves import Doubler, EndVoting, Hold, Pick, Send
from tests.support.processing import agenda, deck, header, lot, play


def scored(gains, mad=(0, 0, 0, 0), overseer=1):
    """One round in which each seat gains so many VP, having had so much Mad CAO."""
    wishes = {2: [("hipsters", "probe")], 1: [("hipsters", "free")], 0: [("cows", "free")]}
    cards = [agenda(seat, likes=wishes[gain], hates=[]) for seat, gain in enumerate(gains, 1)]
    state = rules.begin(
        header((1, 2, 3, 4), deck(lot(1, hipsters=2), *cards), voting="tokens", overseer=overseer)
    )
    state = replace(
        state, players=tuple(replace(each, mad=had) for each, had in zip(state.players, mad, strict=True))
    )
    state = play(state, Send("L01", "probe"), Send("L02", "free"), EndVoting())
    return play(state, *(move(seat, f"A0{seat}") for seat in (1, 2, 3, 4) for move in (Hold, Pick)))


def ending(*players, **settings):
    """The finals for players who come to the end with this VP, this Mad CAO, and their doubler or not."""
    seats = tuple(range(1, len(players) + 1))
    state = rules.begin(header(seats, voting="tokens", **settings))
    voters = [
        replace(each, vp=vp, mad=mad) for each, (vp, mad, _) in zip(state.players, players, strict=True)
    ]
    state = replace(state, round=3, players=tuple(voters))
    if settings.get("rules") != "intro":
        state = play(state, *(Doubler(seat, players[seat - 1][2]) for seat in seats))
    state = play(state, EndVoting(), *(move(seat, f"A0{seat}") for seat in seats for move in (Hold, Pick)))
    assert [player.vp for player in state.players] == [final.vp for final in state.finals]
    return [(final.vp, final.outcome) for final in state.finals]


def test_the_rulebooks_worked_example():
    wanted = agenda(1, likes=[("hipsters", "probe"), ("cows", "process")], hates=[("cows", "free")])
    cards = deck(lot(1, hipsters=5, cows=1), lot(2, hipsters=3, cows=4), lot(3, hipsters=0, cows=2), wanted)
    state = rules.begin(header(cards=cards, voting="tokens"))
    state = play(state, Send("L01", "probe"), Send("L02", "process"), Send("L03", "free"), EndVoting())
    state = play(state, *(move(seat, f"A0{seat}") for seat in (1, 2, 3) for move in (Hold, Pick)))
    assert (state.players[0].vp, state.players[0].mad) == (9, 2)


@pytest.mark.parametrize(
    ("gains", "mad", "sitting", "overseer", "why"),
    [
        ((1, 0, 2, 1), (9, 9, 0, 9), 1, 3, "vp"),
        ((2, 1, 2, 2), (3, 9, 4, 3), 1, 3, "mad"),
        ((2, 2, 0, 2), (1, 1, 5, 1), 2, 4, "seat"),
        ((2, 2, 0, 0), (0, 0, 0, 0), 2, 1, "seat"),
        ((2, 2, 2, 0), (0, 0, 0, 0), 1, 2, "seat"),
    ],
)
def test_the_next_overseer(gains, mad, sitting, overseer, why):
    state = scored(gains, mad, sitting)
    assert (state.overseer, state.reveals[0].decided_by) == (overseer, why)


def test_the_maddest_is_processed_and_the_rest_add_their_mad_cao_and_doubler():
    assert ending((30, 9, True), (10, 8, False), (12, 1, True), (3, 0, False)) == [
        (32, "processed"),
        (18, "winner"),
        (15, "probed"),
        (3, "meat"),
    ]


def test_the_intro_game_has_no_passive_aggressive_points():
    assert ending((30, 9, False), (10, 8, False), (12, 1, False), rules="intro") == [
        (30, "processed"),
        (10, "probed"),
        (12, "winner"),
    ]


def test_nobody_is_processed_if_all_are_as_mad_and_ties_share_a_place():
    assert ending((5, 2, False), (5, 2, False), (4, 2, False), (1, 2, False), mad_tie="lowest-vp") == [
        (7, "winner"),
        (7, "winner"),
        (6, "probed"),
        (3, "meat"),
    ]


@pytest.mark.parametrize(
    ("rule", "finals"),
    [
        ("all", [(11, "processed"), (10, "processed"), (4, "winner")]),
        ("lowest-vp", [(16, "winner"), (10, "processed"), (4, "probed")]),
    ],
)
def test_the_mad_tie_house_rule_counts_the_doubler(rule, finals):
    assert ending((9, 5, True), (10, 5, False), (3, 1, False), mad_tie=rule) == finals
