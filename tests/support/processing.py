"""Cards, headers and players for tests of Processing."""

import random

import msgspec

from companion.decks.sheets import shipped_deck
from companion.games.processing import belt, rules
from companion.games.processing import moves as m
from companion.games.processing.cards import FATES, KINDS, Agenda, Deck, Lot, Score
from companion.games.processing.game import Processing
from companion.games.protocol import RECORD_FORMAT, Player

GAME = Processing()
STARTER = shipped_deck(GAME.deck_format, "starter")


def lot(number, spaces=6, hipsters=1, cows=0, printed=()):
    return Lot(f"L{number:02}", f"Lot {number}", hipsters, cows, spaces, tuple(printed))


def agenda(number, mark=None, likes=(("hipsters", "probe"),), hates=(("hipsters", "free"),)):
    scores = (*(Score(*pair, vp=1) for pair in likes), *(Score(*pair, mad=1) for pair in hates))
    return Agenda(f"A{number:02}", f"Agenda {number}", mark, scores)


def mark_of(number):
    return None if number <= 12 else 5 if number <= 15 else 6


def deck(*cards, lots=27):
    """A boxed-size deck of plain cards, in which these take the place of those with their ids."""
    special = {card.id: card for card in cards}
    plain_lots = [lot(number) for number in range(1, lots + 1)]
    plain_agendas = [agenda(number, mark_of(number)) for number in range(1, 22)]
    return Deck(*(tuple(special.get(card.id, card) for card in pile) for pile in (plain_lots, plain_agendas)))


def random_deck(rng):
    lots = []
    for number in range(1, rng.choice((6, 9, 14, 27)) + 1):
        spaces = rng.randint(1, 7)
        printed = rng.choices(FATES, k=rng.randint(0, min(2, spaces - 1)))
        lots.append(lot(number, spaces, rng.randint(1, 3), rng.randint(0, 3), printed))
    pairs = [(kind, fate) for kind in KINDS for fate in FATES]
    agendas = []
    for number in range(1, 22):
        *likes, hated = rng.sample(pairs, 3)
        agendas.append(agenda(number, mark_of(number), likes, [hated]))
    return Deck(tuple(lots), tuple(agendas))


def header(seats=(1, 2, 3), cards=None, **settings):
    players = tuple(Player(seat, f"Seat {seat}") for seat in seats)
    settings = {"rules": "full", "overseer": seats[0], **settings}
    return m.ProcessingHeader(
        format=RECORD_FORMAT, game="processing", players=players, deck=cards or deck(), **settings
    )


def random_settings(rng, setup):
    seats = tuple(sorted(rng.sample(range(1, 7), setup.players)))
    return seats, {
        "rules": setup.rules,
        "mini_races": setup.mini_races,
        "overseer": rng.choice(seats),
        "empty_deck": rng.choice(("reshuffle", "play-on")),
        "mad_tie": rng.choice(("all", "lowest-vp")),
        "lots": rng.choice(("scanned", "dealt")),
        "agendas": rng.choice(("scanned", "dealt")),
    }


def real_hands(state, rng):
    """What each seat would have been dealt from the box."""
    setup, hands = state.box.setup, {player.seat: [] for player in state.players}
    for pile in ("main", "sixes"):
        cards = [each.id for each in state.box.agendas.values() if setup.pile_of(each) == pile]
        rng.shuffle(cards)
        for hand in hands.values():
            hand += [cards.pop() for _ in range(setup.each(pile))]
    return hands


def random_move(state, rng, hands):
    """A legal move that brings the end nearer. Real agendas are held only when they are needed."""
    if state.phase == "flip":
        return m.Flip(rng.choice(sorted(belt.next_lots(state))))
    player = state.turn or rng.choice(state.undecided)
    unheld = [card for card in hands.get(player.seat, ()) if card not in player.held]
    wanted = (state.phase == "pick" and not player.hand) or rng.random() < 0.05
    if state.box.header.agendas == "scanned" and unheld and wanted:
        return m.Hold(player.seat, rng.choice(unheld))
    return rng.choice(list(rules.legal_moves(state, player)))


def play(state, *moves):
    for move in moves:
        state = rules.apply(state, move)
    return state


def play_until(state, phase, holding=True):
    rng = random.Random(1)
    hands = real_hands(state, random.Random(0)) if holding else {}
    while state.phase != phase:
        state = rules.apply(state, random_move(state, rng, hands))
    return state


def post(table, move):
    """Sends a move as its own seat's phone would."""
    table.post(msgspec.to_builtins(move), getattr(move, "seat", None))


def sit_and_begin(table, *cards, seats=(1, 2, 3), **settings):
    """Phones join and a game starts, with a plain deck that has these cards in it."""
    table.do(lambda table, _: table.lifecycle.library.put("test", "processing", deck(*cards)))
    table.join(*seats)
    table.begin(**{"deck": "test", "overseer": seats[0], **settings})


def run_until(table, done, holding=True):
    rng = random.Random(1)
    match = table.table.lifecycle.match
    hands = real_hands(match.state, random.Random(0)) if holding else {}
    while not done(match.state):
        post(table, random_move(match.state, rng, hands))
