"""Finds which card of the box has a face that someone has given, and what must be filed because of it."""

from collections.abc import Collection, Iterable
from itertools import count

from msgspec.structs import replace

from companion.games.processing import belt, corrections, hands, notes, tokens
from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda, Lot, looks_like
from companion.games.processing.notes import SEALED
from companion.games.processing.refusals import refuse
from companion.games.processing.state import State
from companion.games.protocol import Move
from companion.tags import normalise_tag


def due_lots(state: State) -> list[str]:
    """The lots that could be flipped, or sent, next, in the deck's order."""
    due = tokens.sendable(state) if state.by_tokens else belt.next_lots(state)
    return [card for card in state.box.lots if card in due]


def twin_left(state: State, card: str) -> str | None:
    """A lot to flip in place of this scanned one, which is out only because a card like it was tapped in."""
    if state.phase != "flip" or state.scanned.get(card, "") is not None:
        return None
    due, face = due_lots(state), state.box.lots[card]
    # Straight after the tap it is likelier to be the same card, entered by two people.
    if card in due or (state.last_flip and looks_like(face, state.box.lots[state.last_flip])):
        return None
    return next(iter(_alike_lots(state, face, due)), None)


def _is_tagged(state: State, card: str) -> bool:
    """By what the deck knew at the start, which is no secret."""
    header = state.box.header
    return not notes.is_unprinted(header.notes.deck_id(card)) or card in header.deck.tags.values()


def tags_of(state: State, card: str) -> list[str]:
    """Those besides its id."""
    own = normalise_tag(state.box.header.notes.deck_id(card))
    return [tag for tag, owner in state.box.ids.items() if owner == card and tag != own]


def _new_tag(state: State, card: str) -> str | None:
    """The first that this game has met on it."""
    return next((tag for tag, owner in state.box.header.notes.tags.items() if owner == card), None)


def untagged(state: State, cards: Iterable[str], tag: str) -> list[str]:
    """Those of these cards that an unknown tag could be on."""
    noted = state.box.header.notes
    tags: dict[str, list[str]] = {}
    for code, card in {**state.box.header.deck.tags, **noted.tags}.items():
        if code != tag:
            tags.setdefault(noted.deck_id(card), []).append(code)
    ids = ((card, noted.deck_id(card)) for card in cards)
    return [card for card, deck_id in ids if not notes.has_tag_like(tag, deck_id, tags.get(deck_id, []))]


def spare_lot(state: State, among: Collection[str]) -> str:
    """A blank for a lot that the deck has not met, or else an id to add it under."""
    tagged = set(state.box.header.deck.tags.values())
    blanks = [card for card in among if state.box.lots[card].blank]
    return min(blanks, key=tagged.__contains__, default=None) or _unprinted_id(state, "L")


def place_lot(
    state: State, lot: Lot, tag: str | None, blank: str, among: Collection[str]
) -> tuple[str, list[Move]]:
    """One of these cards if it fits, or else `blank`, and the moves that give it this face and tag."""
    alike = _alike_lots(state, lot, among)
    if alike and not tag:
        # A card that could be scanned is left for its scan.
        return min(alike, key=lambda card: _is_tagged(state, card)), []
    if alike and tag:
        # The untagged one of two like cards may be out already, if it was tapped in for the other.
        bare = untagged(state, [*alike, *_alike_lots(state, replace(lot, name=""), state.box.lots)], tag)
        if bare:
            return bare[0] if bare[0] in alike else alike[0], [m.Tag(bare[0], tag)]
        # With no blank left, it is likelier a second tag on a known card than a card too many.
        if blank not in state.box.lots:
            return alike[0], [m.Tag(alike[0], tag)]
    return blank, new_lot(state, replace(lot, id=blank), tag)


def new_lot(state: State, lot: Lot, tag: str | None) -> list[Move]:
    moves: list[Move] = [] if lot.id in state.box.lots else [m.AddLot(lot.id)]
    if tag is None or state.box.ids.get(tag) != lot.id:
        # The blank's own label may be on any card, so this one must not take it over.
        moves.append(m.File(lot.id, _unprinted_id(state, "L")))
    return [*moves, m.DescribeLot(lot, tag)]


def not_this_card(state: State, slot: m.Slot, lot: Lot) -> list[Move]:
    """The card in this slot really shows `lot`. Either it is another card, or the deck has its face wrong."""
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
    real, first, last = really_shows(state, card, state.scanned[card], lot, _is_new(state, card))
    return first if real == card else [*first, m.Swap(slot, real), *last]


def really_shows(
    state: State, card: str, tag: str | None, lot: Lot, is_slip: bool
) -> tuple[str, list[Move], list[Move]]:
    """Which card was taken for this one, and the moves to make before and after it takes this one's place."""
    among, noted = due_lots(state), state.box.header.notes
    real, moves = place_lot(state, lot, tag, spare_lot(state, among), among)
    is_known = real in state.box.lots and not state.box.lots[real].blank
    if is_slip and is_known and state.face_down:
        return real, moves, [m.Forget(card)]
    # A label that is the card's own id is on no other card.
    own_label = tag == normalise_tag(noted.deck_id(card))
    only_tag = (
        tags_of(state, card) == [tag] and notes.is_unprinted(noted.deck_id(card)) and tag not in noted.tags
    )
    if own_label or ((is_slip or only_tag) and not is_known):
        return card, [m.DescribeLot(replace(lot, id=card))], []
    return real, moves, []


def _is_new(state: State, card: str) -> bool:
    """Whether this game has just taught the deck its face, so that no card is known to have it."""
    noted = state.box.header.notes
    was_blank = card in noted.filed or card in noted.added or card in noted.tags.values()
    return was_blank and card in noted.described and not state.shuffles


def taken_back(state: State) -> list[str]:
    """Lots that were tapped in beyond a complete deck, and then undone: most likely slips."""
    unplayed = state.face_down.intersection(state.box.header.notes.added).difference(state.scanned)
    return sorted(card for card in unplayed if not tags_of(state, card))


def correct_lot(state: State, lot: Lot) -> tuple[str, list[Move]]:
    """Which card it turns out to be, as a lot that was taken for new may be one that the deck knows."""
    card, correction = lot.id, m.DescribeLot(lot)
    if not _is_new(state, card) or looks_like(lot, state.box.lots[card]):
        return card, [correction]
    among = [each for each in due_lots(state) if card in state.face_down or each in state.face_down]
    real, moves = place_lot(state, lot, _new_tag(state, card), card, among)
    return real, [correction] if real == card else [correction, *moves, m.Forget(card, real)]


def like_agenda(state: State, card: str) -> str:
    """Nobody can tell like cards apart without a reader, so any that is free will do."""
    if card not in state.box.agendas or card.startswith(SEALED):
        return card
    face = state.box.public_faces[card]
    if face.blank:
        return card
    taken, deck_id = _held(state), state.box.header.notes.deck_id
    alike = (
        each for each in state.box.header.deck.agendas if looks_like(face, each) or looks_like(each, face)
    )
    free = [each.id for each in alike if deck_id(each.id) not in taken]
    return min(free, key=lambda each: (_is_tagged(state, each), each != card), default=card)


def describe_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> list[Move]:
    corrections.check_describable(state, move)
    card, noted = move.agenda.id, state.box.header.notes
    if isinstance(move, m.DescribeOwn) and card in state.shown_agendas:
        move = m.DescribeAgenda(move.agenda, move.known)
    twice = card in noted.doubles
    unknown = state.box.public_faces[card].blank
    if not (twice or (unknown and not (card in noted.private and card in state.shown_agendas))):
        return _correct_known_agenda(state, move)
    tag = _new_tag(state, card)
    corrects_choice = twice and isinstance(move, m.DescribeAgenda) and not move.new
    if known := _known_agenda(state, move.agenda, tag, move.known or corrects_choice):
        # The description stays as given, or its holder could tell whether that card is in another hand.
        return [m.File(card, noted.deck_id(known.id), double=True), move]
    return [m.File(card, _own_id(state, card, tag, twice)), move]


def _correct_known_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> list[Move]:
    """If it was tapped in and is given another known card's face, the wrong picture was tapped."""
    card, noted = move.agenda.id, state.box.header.notes
    before = state.box.public_faces[card]
    face = replace(move.agenda, name="") if move.agenda.name == before.name else move.agenda
    as_known = not (before.blank or card in noted.described or card in noted.filed)
    if not as_known or _is_tagged(state, card) or looks_like(face, before):
        return [move]
    gone = {noted.deck_id(each) for each in state.shown_agendas}
    alike = (each.id for each in state.box.header.deck.agendas if looks_like(face, each))
    real = next((each for each in alike if noted.deck_id(each) not in gone), None)
    if real is None:
        return [move]
    if isinstance(move, m.DescribeAgenda):
        return [m.File(card, noted.deck_id(real), double=True), move]
    seat, real = move.seat, like_agenda(state, real)
    picked = hands.find_player(state, seat).choice == card
    return [m.Release(seat, card), m.Hold(seat, real), *([m.Pick(seat, real)] if picked else [])]


def file_new_agenda(state: State, card: str) -> Move:
    return m.File(card, _unprinted_id(state, "A"))


def _known_agenda(state: State, face: Agenda, tag: str | None, said_known: bool) -> Agenda | None:
    """The deck's card that an agenda met as unknown turns out to be."""
    noted = state.box.header.notes
    others = [each for each in public_agendas(state) if each.id not in noted.doubles]
    alike = {each.id: each for each in others if each.id != face.id and looks_like(face, each)}
    taken = _held(state, but=face.id)
    free = [card for card in alike if noted.deck_id(card) not in taken]
    if not free or tag is None:
        return alike[free[0]] if free and said_known else None
    # As for lots, an untagged card may be in a hand in place of a free one like it.
    fitting = untagged(state, [*free, *alike], tag) or (
        [] if any(each.blank and not each.id.startswith(SEALED) for each in others) else free
    )
    return alike[fitting[0]] if fitting else None


def public_agendas(state: State) -> list[Agenda]:
    """The game's agendas as everyone may know them."""
    shown = state.shown_agendas
    return [
        state.box.agendas[card.id] if card.id in shown else card
        for card in state.box.header.deck.agendas
        if card.id in shown or not card.id.startswith(SEALED)
    ]


def _held(state: State, but: str | None = None) -> set[str]:
    """The cards in hands, by their ids in the owner's deck."""
    deck_id = state.box.header.notes.deck_id
    return {deck_id(card) for player in state.players for card in player.held if card != but}


def _own_id(state: State, card: str, tag: str | None, twice: bool) -> str:
    """The id in the owner's deck of an agenda that is none of its known cards."""
    noted = state.box.header.notes
    if notes.is_unprinted(card):
        return card  # A known card, which a correction had taken for another.
    if card in noted.filed and not twice:
        return noted.filed[card]
    if tag and not card.startswith(SEALED) and not (twice and normalise_tag(card) != tag):
        return card
    offered = noted.offered.get(tag or "")
    in_use = {noted.deck_id(each) for each in state.box.agendas}
    return offered.id if offered and offered.id not in in_use else _unprinted_id(state, "A")


def _alike_lots(state: State, lot: Lot, among: Collection[str]) -> list[str]:
    alike = [card for card in among if looks_like(lot, state.box.lots[card])]
    return sorted(alike, key=lambda card: card != lot.id)


def _unprinted_id(state: State, letter: str) -> str:
    noted = state.box.header.notes
    game = noted.origin.game if noted.origin else 0
    # An agenda's id goes with its hold, and must not be used again. A lot's must not count secret filings.
    first = noted.issued + 1 if letter == "A" else 1
    ids = (notes.unprinted_id(letter, game, number) for number in count(first))
    return next(each for each in ids if each not in state.box.ids and each not in state.box.lots)
