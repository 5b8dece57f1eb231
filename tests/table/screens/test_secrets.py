"""Two games that differ only in one seat's secrets look the same to everyone else, byte for byte."""

import logging
import random
from contextlib import closing
from itertools import product

import pytest

from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda
from companion.games.processing.setups import SETUPS
from tests.support.processing import agenda, deck, post, random_deck, random_move, random_settings, real_hands
from tests.support.scenario import Scenario
from tests.support.secrets import every_route, refusal_of, seen_by


@pytest.fixture
def twins(tmp_path):
    with closing(Scenario(tmp_path / "a")) as one, closing(Scenario(tmp_path / "b")) as other:
        yield one, other


@pytest.fixture(autouse=True)
def silent_log(caplog):
    caplog.set_level(logging.DEBUG)
    yield
    assert caplog.get_records("call") == []


def begin(tables, cards, seats=(1, 2, 3), **settings):
    for table in tables:
        table.do(lambda table, _: table.lifecycle.library.put("test", "processing", cards))
        table.join(*seats)
        table.begin(**{"deck": "test", "overseer": seats[0], **settings})


def look_alike(one, other, seats=(2, 3)):
    assert seen_by(one, seats) == seen_by(other, seats)
    for asker in (None, *seats):
        assert every_route(one, asker) == every_route(other, asker)


@pytest.mark.parametrize("seed", range(len(SETUPS)))
def test_a_hand_and_its_changes_of_pick_show_nowhere(twins, seed):
    one, other = twins
    rng, setup = random.Random(seed), SETUPS[seed]
    seats, settings = random_settings(rng, setup)
    begin(twins, random_deck(rng), seats, **settings)
    spy, *others = rng.sample(seats, len(seats))
    match = one.table.lifecycle.match
    hands = real_hands(match.state, rng)

    while match.state.phase != "over":
        move = random_move(match.state, rng, hands)
        state = other.table.lifecycle.match.state
        player = state.player(spy)
        # In the second game only, the spy changes their mind and back, and holds a card and lets it go.
        if player.choice:
            for card in (rng.choice(player.hand), player.choice):
                post(other, m.Pick(spy, card))
                assert seen_by(one, others) == seen_by(other, others)
        for side, passed in player.passing.items():
            for card in (next(each for each in player.hand if each not in player.passing.values()), passed):
                post(other, m.Draft(spy, card, side))
                assert seen_by(one, others) == seen_by(other, others)
        early = [
            card for card in hands[spy] if card not in player.held and card != getattr(move, "card", None)
        ]
        hold = settings["agendas"] == "scanned" and len(early) > 1 and m.Hold(spy, early[0])
        if hold:
            other.loop.reader_bytes(hold.card.encode())
            post(other, hold)

        probe = rng.choice((m.Pick, m.Draft, m.Release))(others[0], rng.choice(hands[spy]))
        if probe.card not in state.player(others[0]).hand:
            assert refusal_of(post, one, probe) == refusal_of(post, other, probe)
        if rng.random() < 0.08:
            asker = rng.choice((None, *others))
            assert every_route(one, asker) == every_route(other, asker)
        if hold:
            assert seen_by(one, others) == seen_by(other, others)
            # That a card was taken back is logged, but not which.
            post(one, m.Hold(spy, early[1]))
            post(one, m.Release(spy, early[1]))
            post(other, m.Release(spy, hold.card))
        for table in (one, other):
            post(table, move)
            table.wait(0.1)
        assert seen_by(one, others) == seen_by(other, others)


def test_the_order_of_a_dealt_deck_shows_nowhere(tmp_path):
    """Every shuffle differs, and so does every hand."""
    with closing(Scenario(tmp_path / "a", seed=1)) as one, closing(Scenario(tmp_path / "b", seed=2)) as other:
        begin((one, other), random_deck(random.Random(1)), lots="dealt", agendas="dealt")
        assert one.view(1)["you"] != other.view(1)["you"]
        look_alike(one, other, seats=())


@pytest.mark.parametrize("tags", [("A01", "A13"), ("04AA11", "04BB22"), ("A01", "04AA11")], ids="-".join)
def test_scanning_different_agendas_looks_the_same(twins, tags):
    begin(twins, deck(Agenda("A12")))
    for table, tag in zip(twins, tags, strict=True):
        table.down("seat1-free")
        table.loop.reader_bytes(tag.encode())
        table.loop.scan(tag)
        table.wait(0.1)
        assert len(table.view(1)["you"]["hand"]) == 1
    look_alike(*twins)


@pytest.mark.parametrize("printed", [agenda(1), Agenda("A01")], ids=["corrected", "blank"])
def test_describing_a_card_in_private_shows_nowhere_while_it_stays_in_the_hand(twins, printed):
    one, other = twins
    begin(twins, deck(printed))
    for table in twins:
        post(table, m.Hold(1, "A01"))
    post(other, m.DescribeOwn(1, agenda(1, likes=[("cows", "free")])))
    assert one.view(1)["you"] != other.view(1)["you"]
    look_alike(one, other)

    rng, hands = random.Random(1), {1: ["A02"], 2: ["A03"], 3: ["A04"]}
    while (state := one.table.lifecycle.match.state).round == 1:
        move = random_move(state, rng, hands)
        moves = [m.Hold(1, "A05"), m.Pick(1, "A05")] if move == m.Pick(1, "A01") else [move]
        for table, each in product(twins, moves):
            post(table, each)
        assert seen_by(one, (2, 3)) == seen_by(other, (2, 3))
    for table in twins:
        table.restart()
    look_alike(one, other)
