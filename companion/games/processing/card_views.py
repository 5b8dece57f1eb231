"""What may be shown of cards: a seat's own hand, and the faces that a screen may choose from."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from companion.games.processing import belt, corrections, rules, scoring, tokens
from companion.games.processing.cards import Agenda, Lot, Score
from companion.games.processing.setups import PLACES, Side
from companion.games.processing.state import Icons, State
from companion.games.protocol import Private


class HandCard(Struct, frozen=True):
    card: str
    name: str
    mark: int | None
    scores: tuple[Score, ...]
    vp: int  # If it were scored now.
    mad: int
    blank: bool


class You(Struct, frozen=True):
    seat: int
    hand: list[HandCard]
    chosen: str | None  # The pick. In the draft, the first card passed, once all are chosen.
    room: int  # How many more agendas the hand can take.
    passes_to: Mapping[Side, int]  # In the draft, the seats that get a card from this one.
    passing: Mapping[Side, str]


def private(state: State, seat: int) -> Private:
    player = state.player(seat)
    assert player is not None
    hand = [_hand_card(state.box.agendas[card], state.icons) for card in player.hand]
    passes_to = {side: state.after(seat, PLACES[side]).seat for side in state.passes_due}
    passed = player.passing[state.passes_due[0]] if passes_to and player not in state.undecided else None
    room = state.box.setup.hand - len(player.held)
    you = You(seat, hand, player.choice or passed, room, passes_to, player.passing)
    return Private(you, list(rules.legal_moves(state, player)))


@lru_cache(maxsize=64)
def _hand_card(agenda: Agenda, icons: Icons) -> HandCard:
    """Most moves tally nothing, and so leave every hand's worth as it was."""
    gain = scoring.gain(0, agenda, icons)
    return HandCard(agenda.id, agenda.name, agenda.mark, agenda.scores, gain.vp, gain.mad, agenda.blank)


class CardLists(Struct, frozen=True):
    lots: tuple[Lot, ...]
    next: list[str]  # The lots that can be flipped, or sent, next.
    in_deck: list[str]
    agendas: tuple[Agenda, ...]
    shown: list[str]  # The agendas that have been revealed.


def cards(state: State) -> CardLists:
    deck = corrections.known_deck(state, final=False)
    possible = tokens.sendable(state) if state.by_tokens else belt.next_lots(state)
    in_deck = state.face_down.union(state.face_up)
    return CardLists(
        lots=deck.lots,
        next=[lot.id for lot in deck.lots if lot.id in possible],
        in_deck=[lot.id for lot in deck.lots if lot.id in in_deck],
        agendas=deck.agendas,
        shown=sorted(state.shown_agendas),
    )
