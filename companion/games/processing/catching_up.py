"""What the owner's deck teaches a game: cards that were described elsewhere since the game began."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.games.processing.cards import Agenda, Card, Deck, looks_like
from companion.games.processing.moves import CatchUp
from companion.games.processing.notes import SEALED
from companion.games.processing.state import State
from companion.tags import normalise_tag


def catch_up(state: State, owned: Deck) -> CatchUp | None:
    """Only blanks are filled, as a face that the game has been playing by stays."""
    header = state.box.header
    filed: dict[str, str] = {}
    lots = tuple(_filled(state, header.deck.lots, owned.lots, filed))
    agendas = tuple(_filled(state, header.deck.agendas, owned.agendas, filed))
    cards = [card for card in (*state.box.lots, *state.box.agendas) if not card.startswith(SEALED)]
    ids = {filed.get(card, header.notes.deck_id(card)): card for card in cards}
    tags = {}
    for tag, deck_id in owned.tags.items():
        owner = header.notes.tags.get(tag)
        if owner and owner in state.box.agendas and owner not in header.notes.described:
            # Someone holds it as unknown, and it stays the card in their hand.
            if header.notes.deck_id(owner) != deck_id and deck_id in ids:
                filed[owner] = deck_id
                face = next((each for each in owned.agendas if each.id == deck_id), None)
                agendas += (replace(face, id=owner),) if face else ()
        elif deck_id in ids and tag not in header.notes.tags and state.box.ids.get(tag) != ids[deck_id]:
            tags[tag] = ids[deck_id]
    filed |= _entered_meanwhile(state, [card for card in agendas if card.id in ids.values()], filed)
    return CatchUp(Deck(lots, agendas, tags), filed) if lots or agendas or tags or filed else None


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
        elif spare and normalise_tag(card.id) not in notes.tags:
            filed[spare[0]] = card.id
            yield replace(card, id=spare.pop(0))


def _entered_meanwhile(state: State, new: list[Agenda], filed: dict[str, str]) -> dict[str, str]:
    """An untagged agenda that only its holder has seen is taken for a new card of the deck with its face."""
    notes = state.box.header.notes
    found = {}
    for card, faces in notes.private.items():
        unseen = (
            card.startswith(SEALED) and card not in state.shown_agendas and card not in notes.tags.values()
        )
        if unseen and (same := next((each for each in new if looks_like(faces[-1], each)), None)):
            new.remove(same)
            found[card] = filed.get(same.id, notes.deck_id(same.id))
    return found
