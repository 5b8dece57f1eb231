"""Random six-player games of Processing, with real cards."""

import compileall
import random
from pathlib import Path

import companion
from companion.decks.sheets import shipped_deck
from companion.games.processing import belt, rules
from companion.games.processing.cards import Deck
from companion.games.processing.game import Processing
from companion.games.processing.moves import Flip, Hold, ProcessingHeader
from companion.games.processing.setups import PILES
from companion.games.processing.state import State
from companion.games.protocol import RECORD_FORMAT, Move, Player
from companion.panel import SEATS
from companion.records.timeline import Timeline, advance, begin

GAME = Processing()
STARTER: Deck = shipped_deck(GAME.deck_format, "starter")


def compile_sources() -> None:
    """As installing does, so that start-up is not timed with a compilation in it."""
    compileall.compile_dir(Path(companion.__file__).parent, quiet=1)


def random_game(rng: random.Random, deck: Deck = STARTER) -> Timeline:
    players = tuple(Player(seat, f"Seat {seat}") for seat in SEATS)
    header = ProcessingHeader(
        format=RECORD_FORMAT, game=GAME.name, players=players, rules="full", overseer=1, deck=deck
    )
    timeline = begin(GAME, header)
    setup = timeline.state.box.setup
    for pile in PILES:
        cards = [agenda.id for agenda in deck.agendas if setup.pile_of(agenda) == pile]
        for seat, card in zip(SEATS * setup.each(pile), rng.sample(cards, len(cards)), strict=False):
            timeline = advance(timeline, Hold(seat, card))
    while timeline.state.phase != "over":
        timeline = advance(timeline, _random_move(timeline.state, rng))
    return timeline


def _random_move(state: State, rng: random.Random) -> Move:
    if state.phase == "flip":
        return Flip(rng.choice(sorted(belt.next_lots(state))))
    player = state.turn or next(each for each in state.players if not each.choice)
    return rng.choice(list(rules.legal_moves(state, player)))
