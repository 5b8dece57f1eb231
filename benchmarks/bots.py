"""How often the bot beats three random players, on decks made up for each game, and how long it thinks.

python -m benchmarks.bots [GAMES] [SEED]
"""

import random
import sys
import time

from companion.games.processing.cards import FATES, KINDS, Agenda, Deck, Lot, Score
from companion.games.processing.game import Processing
from companion.games.processing.moves import ProcessingHeader
from companion.games.protocol import Choice, Player
from companion.table.play.match import shuffle

GAME = Processing()
SEATS = (1, 2, 3, 4)


def made_up_deck(rng: random.Random) -> Deck:
    lots = []
    for number in range(27):
        icons = rng.randint(1, 4)
        hipsters = rng.randint(0, icons)
        printed = tuple(rng.choices(FATES, k=rng.choice((0, 0, 0, 1))))
        lots.append(Lot(f"L{number}", "Lot", hipsters, icons - hipsters, rng.randint(3, 6), printed))
    agendas = []
    pairs = [(kind, fate) for kind in KINDS for fate in FATES]
    for number in range(15):
        *liked, hated = rng.sample(pairs, 3)
        scores = (*(Score(kind, fate, vp=1) for kind, fate in liked), Score(*hated, mad=1))
        agendas.append(Agenda(f"A{number}", "Agenda", None, scores))
    return Deck(tuple(lots), tuple(agendas))


def play(rng: random.Random, thinking: list[float]) -> float:
    """The bot's share of the win."""
    header = ProcessingHeader(
        format=1,
        game=GAME.name,
        players=tuple(Player(seat, "") for seat in SEATS),
        rules="full",
        overseer=rng.choice(SEATS),
        lots="dealt",
        agendas="dealt",
        deck=made_up_deck(rng),
    )
    bot, piles, state = rng.choice(SEATS), shuffle(GAME, header, rng), GAME.begin(header)
    while state.phase != "over":
        move = GAME.deal(state, piles)
        if move is None:
            public = GAME.public(state, Choice())
            seat = public.details.awaited[0]
            private = GAME.private(state, seat)
            if seat == bot:
                started = time.process_time()
                move = GAME.bot(public, private, rng.getrandbits(32))
                thinking.append(time.process_time() - started)
            move = move or rng.choice(private.moves)
        state = GAME.apply(state, move)
    winners = [standing.seat for standing in GAME.result(state) if standing.won]
    return winners.count(bot) / len(winners)


def main(games: int = 1000, seed: int = 2019) -> None:
    rng = random.Random(seed)
    thinking: list[float] = []
    wins = sum(play(rng, thinking) for _ in range(games))
    print(f"Won {wins / games:.1%} of {games} games, counting a shared win as a share.")
    mean, longest = 1000 * sum(thinking) / len(thinking), 1000 * max(thinking)
    print(f"Thought for {mean:.2f} ms a move, and {longest:.1f} ms at most.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
