"""A player that sees only its own seat's view, and looks one vote ahead."""

from collections.abc import Mapping, Sequence

from companion.games.processing.card_views import HandCard, You
from companion.games.processing.cards import FATES, Fate, Lot
from companion.games.processing.moves import Draft, Pick, Vote
from companion.games.processing.state import DOUBLER_VP, ROUNDS, VOTES_EACH, BeltLot, ByFate
from companion.games.processing.views import Details, GameView
from companion.games.protocol import Move, Private

# What a point of Mad CAO costs, in VP. It rarely decides anything but who is processed, which is fatal.
_MAD_COST = 2.0
_TIE_ODDS = 0.25


def choose(game: GameView, details: Details, private: Private, luck: int) -> Move | None:
    you: You = private.you
    if not private.moves or you.chosen:
        return None
    hand = {card.card: card for card in you.hand}
    # Starting somewhere random breaks ties at random.
    start = luck % len(private.moves)
    moves = [*private.moves[start:], *private.moves[:start]]
    if game.phase == "vote":
        votes = [move for move in moves if isinstance(move, Vote)]
        return _best_vote(game, details, you.hand, votes)

    def worth(move: Move) -> float:
        assert isinstance(move, Pick | Draft)
        card = hand[move.card]
        if isinstance(move, Pick):
            return _worth_now(card)
        return -sum(score.vp - _MAD_COST * score.mad for score in card.scores)

    return max(moves, key=worth)


def _worth_now(card: HandCard) -> float:
    return card.vp - _MAD_COST * card.mad


def _best_vote(game: GameView, details: Details, hand: Sequence[HandCard], votes: Sequence[Vote]) -> Vote:
    """The vote that leaves the hand's best card worth most, given how each lot is likely to end."""
    belt = {lot.card: lot for lot in game.belt}
    worths = [{card: _worth_by_fate(agenda, lot) for card, lot in details.lots.items()} for agenda in hand]
    now = {card: _odds(lot, lot.votes, lot.open, details) for card, lot in belt.items()}
    outlooks = [
        _worth_now(agenda) + sum(_expected(now[card], worth[card]) for card in belt)
        for agenda, worth in zip(hand, worths, strict=True)
    ]

    def outlook_after(vote: Vote) -> float:
        lot, weight = belt[vote.lot], 2 if vote.doubled else 1
        odds = _odds(lot, lot.votes.plus(vote.fate, weight), lot.open - weight, details)
        after = [
            outlook + _expected(odds, worth[lot.card]) - _expected(now[lot.card], worth[lot.card])
            for outlook, worth in zip(outlooks, worths, strict=True)
        ] or [0.0]
        # The others count a little, as the round may yet turn their way.
        keeping = DOUBLER_VP + (ROUNDS - game.round) / 2
        return max(after) + 0.2 * sum(after) / len(after) - (keeping if vote.doubled else 0)

    return max(votes, key=outlook_after)


def _worth_by_fate(agenda: HandCard, lot: Lot) -> dict[Fate, float]:
    worth = dict.fromkeys(FATES, 0.0)
    for score in agenda.scores:
        worth[score.fate] += (score.vp - _MAD_COST * score.mad) * getattr(lot, score.kind)
    return worth


def _odds(lot: BeltLot, votes: ByFate, open_spaces: int, details: Details) -> dict[Fate, float]:
    """How likely the lot is to meet each fate this round."""
    leaving = details.lap == VOTES_EACH and lot.slot in details.round_end_slots
    if not open_spaces:
        return {fate: float(fate == votes.leader) for fate in FATES}
    # A lead counts for more as the spaces run out.
    base = 1 + 6 / (min(open_spaces, 1) if leaving else open_spaces)
    shares = {fate: base ** votes.of(fate) for fate in FATES}
    settled = 0.3 if details.lap == VOTES_EACH and not leaving else 1 - _TIE_ODDS
    return {fate: settled * share / sum(shares.values()) for fate, share in shares.items()}


def _expected(odds: Mapping[Fate, float], worth: Mapping[Fate, float]) -> float:
    return sum(odds[fate] * worth[fate] for fate in FATES)
