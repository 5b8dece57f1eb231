"""What the owner's deck teaches a game: cards that were described elsewhere since the game began."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce

from msgspec.structs import replace

from companion.games.processing import corrections
from companion.games.processing.cards import Agenda, Card, Deck, Lot, looks_like
from companion.games.processing.moves import CatchUp
from companion.games.processing.notes import SEALED, has_tag_like, is_unprinted
from companion.games.processing.state import State
from companion.tags import normalise_tag


def catch_up(state: State, owned: Deck, resumed: bool) -> CatchUp | None:
    """Only blanks are filled, as a face that the game has been playing by stays."""
    forgets = _overtaken(state, owned)
    header = reduce(corrections.forget, forgets, state.box.header)
    state = replace(state, box=replace(state.box, header=header))
    shared = _shared(state, owned) if resumed else set()
    keeps = _kept(state, shared)
    lots, agendas, filed = _gained_faces(state, owned, keeps)
    ids = _game_ids(state, (*lots, *agendas), filed)
    owned_tags = {tag: deck_id for tag, deck_id in owned.tags.items() if deck_id in ids}
    by_tag = _doubles_by_tag(state, owned_tags)
    agendas += _faces_of_doubles(owned, by_tag)
    agendas += _revealed_faces(state, shared)
    doubles = by_tag | _doubles_by_face(state, owned, by_tag)
    tags = _gained_tags(state, owned_tags, ids, by_tag, shared)
    move = CatchUp(Deck(lots, agendas, tags), filed | doubles, frozenset(doubles), forgets, keeps)
    return move if lots or agendas or tags or move.filed or keeps else None


def _overtaken(state: State, owned: Deck) -> tuple[str, ...]:
    """Lots that were taken back, and whose place, face or tag the deck has since given to another card."""
    back, described = state.taken_back, {lot.id: lot for lot in owned.lots if not lot.blank}
    if len(described) + len(back) > len(state.box.lots):
        return tuple(back)
    codes = {*map(normalise_tag, described), *(tag for tag, card in owned.tags.items() if card in described)}
    claimed = {state.box.ids.get(code) for code in codes}
    had = {state.box.header.notes.deck_id(card) for card, lot in state.box.lots.items() if not lot.blank}
    gained = [lot.icons for lot in described.values() if lot.id not in had]
    return tuple(card for card in back if card in claimed or state.box.lots[card].icons in gained)


def _shared(state: State, owned: Deck) -> set[str]:
    """The cards that have been turned up. Other games may by now rely on their faces and tags."""
    described, deck_id = {card.id for card in owned.agendas if not card.blank}, state.box.header.notes.deck_id
    lots = {card for card in state.box.lots if not state.is_unplayed(card)}
    return lots | {card for card in state.seen_agendas if deck_id(card) in described}


def _kept(state: State, shared: Collection[str]) -> tuple[str, ...]:
    """Those of these cards that the deck has only because this game turned them up."""
    notes = state.box.header.notes
    new = (*notes.new, *(card for card in notes.private if state.box.public_faces[card].blank))
    return tuple(card for card in new if card in shared and card not in notes.doubles)


def _revealed_faces(state: State, shared: Collection[str]) -> tuple[Agenda, ...]:
    """Private faces that everyone saw at a reveal. The deck keeps them, so they become public."""
    box, notes = state.box, state.box.header.notes
    shown = state.shown_agendas.intersection(shared) - notes.doubles
    faces = (box.agendas[card] for card in notes.private if card in shown)
    return tuple(face for face in faces if face != box.public_faces[face.id])


def _gained_faces(
    state: State, owned: Deck, keeps: Collection[str]
) -> tuple[tuple[Lot, ...], tuple[Agenda, ...], dict[str, str]]:
    """Under this game's ids, and with the deck's id for each blank that now stands for another card."""
    header = state.box.header
    filed: dict[str, str] = {}
    lots = _filled(state, header.deck.lots, owned.lots, filed) if header.lots == "scanned" else ()
    # A sealed agenda leaves the game when it is given up, so the deck's card needs a place of its own.
    unplaced = {header.notes.deck_id(card) for card in keeps if card.startswith(SEALED)}
    placed = [card for card in header.deck.agendas if header.notes.deck_id(card.id) not in unplaced]
    agendas = _filled(state, placed, owned.agendas, filed) if header.agendas == "scanned" else ()
    return tuple(lots), tuple(agendas), filed


def _filled(
    state: State, playing: Sequence[Card], owned: Sequence[Card], filed: dict[str, str]
) -> Iterator[Card]:
    notes = state.box.header.notes
    known = {notes.deck_id(card.id): card for card in reversed(playing)}
    owned_ids = {card.id for card in owned}
    used = state.missing.union(*(player.held for player in state.players))
    spare = [
        card.id
        for card in reversed(playing)
        if card.blank and card.id not in used and not card.id.startswith(SEALED)
    ]
    still_blank = {card.id for card in owned if card.blank}
    # First the blanks that the deck has given up, and never one that it has since described.
    spare = [card for card in spare if notes.deck_id(card) not in owned_ids] + [
        card for card in spare if notes.deck_id(card) in still_blank
    ]
    for card in owned:
        if card.blank:
            continue
        if card.id in known:
            if known[card.id].blank and known[card.id].id not in notes.private:
                yield replace(card, id=known[card.id].id)
        elif normalise_tag(card.id) in notes.tags:
            continue  # Its label is on a card that this game has met.
        elif spare:
            filed[spare[0]] = card.id
            yield replace(card, id=spare.pop(0))
        elif all(each.id != card.id for each in playing) and (
            isinstance(card, Agenda) or is_unprinted(card.id)
        ):
            # A lot that was only added in the editor is not in this game's pile on the table.
            yield card


def _game_ids(state: State, gained: Sequence[Lot | Agenda], filed: Mapping[str, str]) -> dict[str, str]:
    """This game's card for each id in the deck. A sealed one may leave the game, so it is the last resort."""
    deck, notes = state.box.header.deck, state.box.header.notes
    cards = [card.id for pile in (deck.lots, deck.agendas, gained) for card in pile]
    cards.sort(key=lambda card: not card.startswith(SEALED))
    return {filed.get(card, notes.deck_id(card)): card for card in cards if card not in notes.doubles}


def _gained_tags(
    state: State,
    owned_tags: Mapping[str, str],
    ids: Mapping[str, str],
    doubles: Collection[str],
    shared: Collection[str],
) -> dict[str, str]:
    """Those of the deck's tags that the game's copy lacks, unless the game has met them on other cards."""
    header = state.box.header
    gained = {}
    for tag, deck_id in owned_tags.items():
        owner = header.notes.tags.get(tag, "")
        is_free = not owner or owner in doubles or state.is_unplayed(owner)
        is_kept = owner in shared and header.notes.deck_id(owner) == deck_id
        if (is_free or is_kept) and header.deck.tags.get(tag) != ids[deck_id]:
            gained[tag] = ids[deck_id]
    return gained


def _doubles_by_tag(state: State, owned_tags: Mapping[str, str]) -> dict[str, str]:
    """Agendas held as unknown, whose tags the deck has learnt since. Each stays the card in its hand."""
    notes = state.box.header.notes
    taught = set(notes.described).difference(state.unchecked_agendas)
    held = {tag: card for tag, card in notes.tags.items() if card in state.box.agendas and card not in taught}
    return {
        held[tag]: deck_id
        for tag, deck_id in owned_tags.items()
        if tag in held and notes.deck_id(held[tag]) != deck_id
    }


def _faces_of_doubles(owned: Deck, doubles: Mapping[str, str]) -> tuple[Agenda, ...]:
    faces = {face.id: face for face in owned.agendas}
    return tuple(replace(faces[deck_id], id=card) for card, deck_id in doubles.items() if deck_id in faces)


def _doubles_by_face(state: State, owned: Deck, doubles: Collection[str]) -> dict[str, str]:
    """An unknown agenda that only its holder has seen may be one that the deck has gained since."""
    notes = state.box.header.notes
    had = {notes.deck_id(card.id) for card in state.box.header.deck.agendas if not card.blank}
    had |= {notes.deck_id(card) for card in notes.private}
    gained = [card for card in owned.agendas if card.id not in had]
    described = {card.id for card in owned.agendas if not card.blank}
    found = {}
    for card in state.unchecked_agendas:
        if card in doubles or notes.deck_id(card) in described:
            continue
        own = [tag for tag, owner in notes.tags.items() if owner == card]
        for other in gained:
            tags = [tag for tag, owner in owned.tags.items() if owner == other.id]
            if looks_like(state.box.agendas[card], other) and not any(
                has_tag_like(tag, other.id, tags) for tag in own
            ):
                found[card] = other.id
                gained.remove(other)
                break
    return found
