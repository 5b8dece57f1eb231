"""Finds which card of the box has a face that someone has given, and what must be filed because of it."""

from collections.abc import Collection, Iterable
from itertools import count

from msgspec.structs import replace

from companion.games.processing import belt, notes, tokens
from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda, Lot, looks_like
from companion.games.processing.notes import SEALED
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


def is_tagged(state: State, card: str) -> bool:
    """By what the deck knew at the start, which is no secret."""
    header = state.box.header
    return not notes.is_unprinted(header.notes.deck_id(card)) or card in header.deck.tags.values()


def tags_of(state: State, card: str) -> list[str]:
    """Those besides its id."""
    own = normalise_tag(state.box.header.notes.deck_id(card))
    return [tag for tag, owner in state.box.ids.items() if owner == card and tag != own]


def new_tag(state: State, card: str) -> str | None:
    """The first that this game has met on it."""
    return next((tag for tag, owner in state.box.header.notes.tags.items() if owner == card), None)


def untagged(state: State, cards: Iterable[str], tag: str) -> list[str]:
    """Those of these cards that an unknown tag could be on."""
    noted = state.box.header.notes
    tags: dict[str, list[str]] = {}
    for code, card in {**state.box.header.deck.tags, **noted.tags}.items():
        if code != tag and not (code in noted.tags and state.is_unplayed(card)):
            tags.setdefault(noted.deck_id(card), []).append(code)
    ids = ((card, noted.deck_id(card)) for card in cards)
    return [card for card, deck_id in ids if not notes.has_tag_like(tag, deck_id, tags.get(deck_id, []))]


def spare_lot(state: State, among: Collection[str]) -> str:
    """A blank for a lot that the deck has not met, or else a lot that was taken back, or else a new id."""
    tagged = set(state.box.header.deck.tags.values())
    blanks = sorted((card for card in among if state.box.lots[card].blank), key=tagged.__contains__)
    return next(iter(blanks or state.taken_back), None) or _unprinted_id(state, "L")


def place_lot(
    state: State, lot: Lot, tag: str | None, blank: str, among: Collection[str]
) -> tuple[str, list[Move]]:
    """One of these cards if it fits, or else `blank`, and the moves that give it this face and tag."""
    card, moves = _known_lot(state, lot, tag, blank, among) or _unknown_lot(state, lot, tag, blank, among)
    return card, [*stale_tags(state, card, tag), *moves]


def _known_lot(
    state: State, lot: Lot, tag: str | None, blank: str, among: Collection[str]
) -> tuple[str, list[Move]] | None:
    alike = _alike_lots(state, lot, among)
    if not alike:
        return None
    if not tag:
        # A card that could be scanned is left for its scan.
        return min(alike, key=lambda card: is_tagged(state, card)), []
    # The untagged one of two like cards may be out already, if it was tapped in for the other.
    bare = untagged(state, [*alike, *_alike_lots(state, replace(lot, name=""), state.box.lots)], tag)
    if bare:
        return bare[0] if bare[0] in alike else alike[0], [m.Tag(bare[0], tag)]
    # With no blank left, it is likelier a second tag on a known card than a card too many.
    too_many = blank not in state.box.lots or blank in state.box.header.notes.added
    return (alike[0], [m.Tag(alike[0], tag)]) if too_many else None


def _unknown_lot(
    state: State, lot: Lot, tag: str | None, blank: str, among: Collection[str]
) -> tuple[str, list[Move]]:
    back = [card for card in state.taken_back if card in among and looks_like(lot, state.box.lots[card])]
    if tag:
        back = untagged(state, back, tag)
    card = min(back, key=lambda each: bool(new_tag(state, each)), default=blank)
    return card, new_lot(state, state.box.lots[card] if back else replace(lot, id=card), tag)


def new_lot(state: State, lot: Lot, tag: str | None, ahead: bool = False) -> list[Move]:
    noted = state.box.header.notes
    moves: list[Move] = [] if lot.id in state.box.lots else [m.AddLot(lot.id)]
    has_id = lot.id in noted.new and lot.id in noted.filed
    if not has_id and (tag is None or state.box.ids.get(tag) != lot.id):
        # The blank's own label may be on any card, so this one must not take it over.
        moves.append(m.File(lot.id, _unprinted_id(state, "L")))
    return [*moves, m.DescribeLot(lot, tag, new=ahead)]


def stale_tags(state: State, card: str, tag: str | None) -> list[Move]:
    """A tag that was given to a lot by an undone move holds only if the lot comes again by that tag."""
    tags = state.box.header.notes.tags.items() if state.is_unplayed(card) else ()
    return [m.Untag(each) for each, owner in tags if owner == card and each != tag]


def like_agenda(state: State, card: str) -> str:
    """Nobody can tell like cards apart without a reader, so any that is free will do."""
    if card not in state.box.agendas or card.startswith(SEALED):
        return card
    face = state.box.public_faces[card]
    if face.blank:
        return card
    taken, deck_id = _held(state), state.box.header.notes.deck_id
    alike = (each for each in state.box.header.deck.agendas if _are_alike(face, each))
    free = [each.id for each in alike if deck_id(each.id) not in taken]
    return min(free, key=lambda each: (is_tagged(state, each), each != card), default=card)


def _are_alike(one: Agenda, other: Agenda) -> bool:
    """Of two like cards, one may have been left without its name."""
    return looks_like(one, other) or looks_like(other, one)


def place_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> list[Move] | None:
    """The moves that describe an agenda which was met as unknown. None if the deck has it already."""
    card, noted = move.agenda.id, state.box.header.notes
    twice = card in noted.doubles
    unknown = state.box.public_faces[card].blank
    if not (twice or (unknown and not (card in noted.private and card in state.shown_agendas))):
        return None
    tag = new_tag(state, card)
    corrects_choice = twice and isinstance(move, m.DescribeAgenda) and not move.new
    if known := _known_agenda(state, move.agenda, tag, move.known or corrects_choice):
        # The description stays as given, or its holder could tell whether that card is in another hand.
        return [m.File(card, noted.deck_id(known.id), double=True), move]
    return [*_refiled_twin(state, move.agenda), m.File(card, _own_id(state, card, tag, twice)), move]


def _refiled_twin(state: State, face: Agenda) -> list[Move]:
    """A held agenda with this face may have been filed as new only because the known one was then in a hand.

    If that has been given up since, the held one takes its place, or the deck would gain a card too many.
    """
    noted = state.box.header.notes
    unshown = {card for player in state.players for card in player.held} - state.shown_agendas
    for card in state.unchecked_agendas:
        twin = state.box.agendas[card]
        is_new = card not in noted.doubles and state.is_new(card)
        if not (is_new and card in unshown and card != face.id and _are_alike(twin, face)):
            continue
        if known := _known_agenda(state, twin, new_tag(state, card), said_known=True):
            return [m.File(card, noted.deck_id(known.id), double=True)]
    return []


def file_new_agenda(state: State, card: str) -> Move:
    return m.File(card, _unprinted_id(state, "A"))


def _known_agenda(state: State, face: Agenda, tag: str | None, said_known: bool) -> Agenda | None:
    """The deck's card that an agenda met as unknown turns out to be."""
    noted = state.box.header.notes
    others = [each for each in public_agendas(state) if each.id not in noted.doubles]
    alike = {each.id: each for each in others if each.id != face.id and _are_alike(face, each)}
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
    back = state.taken_back
    alike = [card for card in among if card not in back and looks_like(lot, state.box.lots[card])]
    return sorted(alike, key=lambda card: card != lot.id)


def _unprinted_id(state: State, letter: str) -> str:
    noted = state.box.header.notes
    game = noted.origin.game if noted.origin else 0
    # An agenda's id goes with its hold, and must not be used again. A lot's must not count secret filings.
    first = noted.issued + 1 if letter == "A" else 1
    ids = (notes.unprinted_id(letter, game, number) for number in count(first))
    return next(each for each in ids if each not in state.box.ids and each not in state.box.lots)
