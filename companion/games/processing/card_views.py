"""What may be shown of cards: the table's questions, a seat's own hand, and the faces to choose from."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.games import labels
from companion.games.processing import identifying, rules, scanning, scoring
from companion.games.processing.cards import Agenda, Fate, Lot, Score
from companion.games.processing.notes import BARE, SEALED
from companion.games.processing.setups import PLACES, Side
from companion.games.processing.state import Icons, State
from companion.games.protocol import Choice, Private


class Asked(Struct, frozen=True):
    """The question about a lot that the deck does not know."""

    by: int | None  # The seat that is answering, or 0 for a shared screen.
    among: list[str]  # The known lots that it could be.


class WhichDeck(Struct, frozen=True):
    """The question whether the game has the right deck."""

    cause: Literal["old-label", "unknown-tag", "foreign-label"]
    part: str | None  # Which deck the label names.
    may_keep: bool


class Shown(Struct, frozen=True):
    seat: int
    agenda: Agenda
    offer: Agenda | None = None


class Cards(Struct, frozen=True, omit_defaults=True):
    flipped: str | None = None  # The slot of the real lot that was just flipped.
    asked: Asked | None = None
    which_deck: WhichDeck | None = None
    undescribed: list[Shown] = []
    unchecked: list[Shown] = []  # Just scored by a face that only its holder has given.
    sent: list[tuple[Lot, Fate]] = []  # This round, with real tokens.


def public(state: State, choice: Choice) -> Cards:
    header, agendas = state.box.header, state.box.agendas
    flipped = state.last_flip if header.lots == "scanned" else None
    fresh = state.reveals and (state.phase == "over" or not (state.votes_cast or state.tallied))
    gains = state.reveals[-1].gains if fresh else ()
    return Cards(
        flipped=next((lot.slot for lot in state.belt if lot.card == flipped), None),
        asked=_asked(state, choice) if choice.question == "describe" else None,
        which_deck=_which_deck(state, choice),
        undescribed=[
            Shown(each.seat, agendas[each.choice], _offer(state, each.choice))
            for each in state.undescribed
            if each.choice
        ],
        unchecked=[
            Shown(each.seat, agendas[each.card]) for each in gains if each.card in header.notes.private
        ],
        sent=[
            (state.box.lots[each.card], each.fate) for each in state.tallied if each.fate and not each.slot
        ],
    )


def _asked(state: State, choice: Choice) -> Asked:
    known = [card for card in identifying.due_lots(state) if not state.box.lots[card].blank]
    any_tag = not choice.tag or choice.card not in state.box.lots
    return Asked(choice.by, known if any_tag else identifying.untagged(state, known, choice.tag or ""))


def _which_deck(state: State, choice: Choice) -> WhichDeck | None:
    if choice.question == "stray":
        parts = labels.split(choice.tag or "")
        may_keep = scanning.may_keep_deck(state, choice.tag)
        return WhichDeck("foreign-label" if parts else "unknown-tag", parts[0] if parts else None, may_keep)
    doubtful = state.box.header.notes.trusted.get(BARE) is False and state.phase != "over"
    return WhichDeck("old-label", None, may_keep=True) if doubtful else None


def _offer(state: State, card: str) -> Agenda | None:
    """What an earlier holder said that this unknown card shows."""
    notes = state.box.header.notes
    face = next((face for tag, face in notes.offered.items() if notes.tags.get(tag) == card), None)
    return face and replace(face, id=card)


class HandCard(Struct, frozen=True):
    card: str
    name: str  # Empty if none was typed.
    mark: int | None
    scores: tuple[Score, ...]
    vp: int  # If it were scored now.
    mad: int
    blank: bool


class Unsure(Struct, frozen=True):
    """A real card in a hand that the deck did not know."""

    scanned: bool  # By a tag that could as well be on a lot.
    offer: Agenda | None


class You(Struct, frozen=True):
    seat: int
    hand: list[HandCard]
    chosen: str | None  # The pick. In the draft, the first card passed, once all are chosen.
    room: int  # How many more agendas the hand can take.
    passes_to: Mapping[Side, int]  # In the draft, the seats that get a card from this one.
    passing: Mapping[Side, str]
    unknown: Mapping[str, Unsure]
    doubted: str | None  # A card that may be a neighbour's, scanned by mistake.


def private(state: State, seat: int) -> Private:
    player = state.player(seat)
    assert player is not None
    in_hand = player.hand
    hand = [_hand_card(state.box.agendas[card], state.icons) for card in in_hand]
    passes_to = {side: state.after(seat, PLACES[side]).seat for side in state.passes_due}
    passed = player.passing[state.passes_due[0]] if passes_to and player not in state.undecided else None
    room = state.box.setup.hand - len(player.held)
    doubted = player.doubted if player.doubted in in_hand else None
    you = You(
        seat,
        hand,
        player.choice or passed,
        room,
        passes_to,
        player.passing,
        _unknown(state, in_hand),
        doubted,
    )
    return Private(you, list(rules.legal_moves(state, player)))


def _unknown(state: State, hand: Sequence[str]) -> dict[str, Unsure]:
    notes = state.box.header.notes
    if state.box.header.agendas == "dealt":
        return {}
    return {
        card: Unsure(card.startswith(SEALED) and card in notes.tags.values(), _offer(state, card))
        for card in hand
        # A new one is listed too, as another seat's private description can make it a double.
        if card in notes.doubles or state.is_new(card)
    }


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
    unshown: list[str]  # The known ones that could be in a hand, for all that anyone else can tell.
    shown_by: dict[str, str]  # Whose each revealed one was.
    deck: str | None
    filed: dict[str, str]  # The lots whose ids in the owner's deck are not those in this game.


def cards(state: State) -> CardLists:
    deck, notes = state.box.header.deck, state.box.header.notes
    shown = state.shown_agendas
    gone = {notes.deck_id(card) for card in shown}
    agendas = tuple(identifying.public_agendas(state))
    possible = (card for card in agendas if not card.blank and state.box.setup.pile_of(card))
    return CardLists(
        lots=deck.lots,
        next=identifying.due_lots(state),
        in_deck=[lot.id for lot in deck.lots if lot.id in state.face_down or lot.id in state.face_up],
        agendas=agendas,
        shown=sorted(shown),
        unshown=[card.id for card in possible if notes.deck_id(card.id) not in gone],
        shown_by={card: each.name for each in state.players for card in each.held if card in shown},
        deck=notes.deck_name,
        filed={card: deck_id for card, deck_id in notes.filed.items() if card in state.box.lots},
    )
