"""Whole games between bots, with no table, for judging decks and bots."""

import random
from typing import Any

from companion.games.protocol import AnyGame, Choice, Header
from companion.table.play.match import shuffle


def play_out(game: AnyGame, header: Header, rng: random.Random) -> Any:
    """The final state of a game in which the companion deals every card."""
    piles = shuffle(game, header, rng)
    state = game.begin(header)
    while not game.progress(state).over:
        move = game.deal(state, piles)
        if move is None:
            public = game.public(state, Choice())
            views = (game.private(state, player.seat) for player in header.players)
            move = next(filter(None, (game.bot(public, view, rng.getrandbits(32)) for view in views)))
        state = game.apply(state, move)
    return state
