"""A card in play turns out to show another face. Either it is another card, or its description was a slip."""

from msgspec.structs import replace

from companion.games.processing import hands, identifying, notes
from companion.games.processing import moves as m
from companion.games.processing.cards import Lot, looks_like
from companion.games.processing.refusals import refuse
from companion.games.processing.state import State
from companion.games.protocol import Move
from companion.tags import normalise_tag

# Which card it really is, and the moves to make before and after that takes its place.
Found = tuple[str, list[Move], list[Move]]


def not_this_card(state: State, slot: m.Slot, lot: Lot) -> list[Move]:
    """The card in this slot really shows `lot`."""
    if state.box.header.lots == "dealt":
        raise refuse("lots-are-dealt")
    placed = state.in_slot(slot)
    if placed is None:
        raise refuse("empty-slot", slot=slot)
    card = placed.card
    if looks_like(lot, state.box.lots[card]):
        return []
    if any(each.card == lot.id for each in state.belt) and looks_like(lot, state.box.lots[lot.id]):
        return [m.Swap(slot, lot.id)]
    real, first, last = really_shows(state, card, state.scanned[card], lot)
    return first if real == card else [*first, m.Swap(slot, real), *last]


def really_shows(state: State, card: str, tag: str | None, lot: Lot) -> Found:
    """The lot that was just entered as `card` shows this."""
    due, noted = identifying.due_lots(state), state.box.header.notes
    real, moves = identifying.place_lot(state, lot, tag, identifying.spare_lot(state, due), due)
    is_known = real in state.box.lots and looks_like(lot, state.box.lots[real])
    # A face that has been played before, or entered twice, is a real card's.
    seen_before = card in noted.repeated or (card in state.scanned if state.by_tokens else state.shuffles)
    if card in noted.new and not (seen_before or card in state.set_aside or real in state.face_up):
        return _slip(state, card, tag, lot)
    # A label that is the card's own id is on no other card.
    own_label = tag == normalise_tag(noted.deck_id(card))
    only_tag = (
        identifying.tags_of(state, card) == [tag]
        and notes.is_unprinted(noted.deck_id(card))
        and tag not in noted.tags
    )
    if own_label or (only_tag and not is_known):
        return card, [m.DescribeLot(replace(lot, id=card))], []
    return real, moves, []


def correct_lot(state: State, lot: Lot) -> tuple[str, list[Move]]:
    """Which card it turns out to be, and the moves that correct it wherever it has been played."""
    card, correction = lot.id, m.DescribeLot(lot)
    if card not in state.box.header.notes.new or state.shuffles or looks_like(lot, state.box.lots[card]):
        return card, [correction]
    real, first, last = _slip(state, card, identifying.new_tag(state, card), lot)
    return real, first if real == card else [correction, *first, *last]


def _slip(state: State, card: str, tag: str | None, lot: Lot) -> Found:
    """A lot that was taken for new may be one that the deck knows. If not, it only needs the right face."""
    due = (each for each in identifying.due_lots(state) if each != card)
    among = [each for each in due if card in state.face_down or each in state.face_down]
    real, moves = identifying.place_lot(state, lot, tag, card, among)
    if real == card:
        return card, [m.DescribeLot(replace(lot, id=card))], []
    return real, moves, [m.Forget(card, real)]


def correct_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> list[Move]:
    """If it was tapped in and is given another known card's face, the wrong picture was tapped."""
    card, noted = move.agenda.id, state.box.header.notes
    before = state.box.public_faces[card]
    face = replace(move.agenda, name="") if move.agenda.name == before.name else move.agenda
    as_known = not (before.blank or card in noted.described or card in noted.filed)
    if not as_known or identifying.is_tagged(state, card) or looks_like(face, before):
        return [move]
    gone = {noted.deck_id(each) for each in state.shown_agendas}
    alike = (each.id for each in state.box.header.deck.agendas if looks_like(face, each))
    real = next((each for each in alike if noted.deck_id(each) not in gone), None)
    if real is None:
        return [move]
    if isinstance(move, m.DescribeAgenda):
        return [m.File(card, noted.deck_id(real), double=True), move]
    seat, real = move.seat, identifying.like_agenda(state, real)
    picked = hands.find_player(state, seat).choice == card
    return [m.Release(seat, card), m.Hold(seat, real), *([m.Pick(seat, real)] if picked else [])]
