"""What holds in every game: random setups, decks, sources of cards and house rules."""

import random
from functools import reduce

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.cli.games import GAMES
from companion.errors import Refusal
from companion.games.processing import moves as m
from companion.games.processing import rules
from companion.games.processing.cards import FATES
from companion.games.processing.setups import SETUPS
from companion.records import journal, lines
from companion.records.timeline import Redo, Undo, advance, begin
from companion.table.play.match import shuffle, with_deals
from tests.support.processing import GAME, header, random_deck, random_move, random_settings, real_hands

games = given(st.integers(0, 2**32).map(random.Random), st.sampled_from(SETUPS))


class Played:
    def __init__(self, rng, setup, **fixed):
        seats, chosen = random_settings(rng, setup)
        self.rng = rng
        self.opening = begin(GAME, header(seats, random_deck(rng), **(chosen | fixed)))
        self.piles = shuffle(GAME, self.opening.header, rng)
        self.hands = real_hands(self.opening.state, rng)
        self.timeline, self.entries = self.opening, []
        self.make()

    @property
    def state(self):
        return self.timeline.state

    def make(self, *actions):
        self.timeline, done = with_deals(self.timeline, actions, self.piles)
        self.entries.append(msgspec.json.encode(journal.Entry(tuple(done))))

    def moves(self):
        while self.state.phase != "over":
            yield random_move(self.state, self.rng, self.hands)


@settings(max_examples=60)
@games
def test_no_card_is_lost_and_every_vote_is_counted(rng, setup):
    game = Played(rng, setup)
    for move in game.moves():
        game.make(move)
        state = game.state
        piles = [
            state.face_down,
            state.face_up,
            state.set_aside,
            [each.card for each in state.belt + state.tallied],
        ]
        assert sorted(card for pile in piles for card in pile) == sorted(state.box.lots)
        held = [card for player in state.players for card in player.held]
        assert len(held) == len(set(held))
        assert len({lot.slot for lot in state.belt}) == len(state.belt) <= 5
        for lot in state.belt:
            assert 0 < lot.open == state.box.lots[lot.card].spaces - sum(map(lot.votes.of, FATES))
        assert sum(9 - sum(map(each.tokens.of, FATES)) for each in state.players) == state.votes_cast


@settings(max_examples=15)
@games
def test_the_listed_votes_are_exactly_the_legal_ones(rng, setup):
    def is_legal(state, move):
        try:
            return bool(rules.apply(state, move))
        except Refusal:
            return False

    game = Played(rng, setup)
    for move in game.moves():
        if isinstance(move, m.Vote):
            state = game.state
            every = [
                m.Vote(move.seat, lot.card, fate, two)
                for lot in state.belt
                for fate in FATES
                for two in (False, True)
            ]
            listed = {each for player in state.players for each in rules.legal_moves(state, player)}
            assert listed == {each for each in every if is_legal(state, each)}
        game.make(move)


@settings(max_examples=30)
@games
def test_undo_restores_the_state_and_the_same_cards_are_dealt_again(rng, setup):
    game = Played(rng, setup)
    for move in game.moves():
        before = game.state
        game.make(move)
        after = game.state
        if isinstance(move, m.Vote | m.Flip):
            game.make(Undo())
            assert game.state == before
            game.make(rng.choice((move, Redo())))
            assert game.state == after


@settings(max_examples=30)
@games
def test_the_journal_and_the_record_both_replay_to_the_live_game(rng, setup):
    game = Played(rng, setup)
    for move in game.moves():
        game.make(move)
        player = rng.choice(game.state.players)
        mischief = [Undo(), Undo(), Redo(), m.Release(player.seat, rng.choice(player.held or ("A01",)))]
        while rng.random() < 0.15:
            try:
                game.make(rng.choice(mischief))
            except Refusal:
                break

    assert journal.read(game.opening, enumerate(game.entries, 1)).timeline == game.timeline
    replayed, stop = lines.replay(GAMES, lines.write(game.timeline))
    assert (stop, replayed.state) == (None, game.state)


@settings(max_examples=30)
@games
def test_a_game_entered_by_tokens_gives_the_same_result_as_when_it_is_refereed(rng, setup):
    game = Played(rng, setup, lots="scanned", agendas="scanned")
    for move in game.moves():
        game.make(move)

    moves = []
    for reveal in game.state.reveals:
        moves += [m.Send(tally.card, tally.fate) for tally in reveal.tallied]
        if setup.rules == "full" and reveal.round == 3:
            moves += [m.Doubler(player.seat, player.doubler) for player in game.state.players]
        moves += [
            m.EndVoting(),
            *(kind(gain.seat, gain.card) for gain in reveal.gains for kind in (m.Hold, m.Pick)),
        ]
    by_tokens = reduce(
        advance, moves, begin(GAME, msgspec.structs.replace(game.opening.header, voting="tokens"))
    )

    assert by_tokens.state.finals == game.state.finals
    assert [each.overseer for each in by_tokens.state.reveals] == [
        each.overseer for each in game.state.reveals
    ]
