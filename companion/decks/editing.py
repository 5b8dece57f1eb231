"""Changes one card of any game's deck. A deck's lists are its piles, and each card has an id."""

from typing import Any

import msgspec
from msgspec import Struct

from companion.decks.problems import SheetError
from companion.decks.sheets import check_deck
from companion.errors import Malformed, Refusal
from companion.games.card_rows import is_several_codes, quote
from companion.games.deck_format import DeckFormat
from companion.games.labels import label
from companion.language.message import say
from companion.tags import find_tag, normalise_tag


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    pile: str
    card: dict[str, Any]
    tags: list[str] = []


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    """`was` is the card as its editor last saw it, or None to add one. `now` is None to remove it."""

    was: Entry | None
    now: Entry | None


def entries(deck_format: DeckFormat[Any], deck: object) -> dict[str, Entry]:
    """Every card by its id, in the deck's order."""
    found = {card["id"]: Entry(pile, card, []) for pile, cards in _piles(deck).items() for card in cards}
    for tag, card_id in deck_format.tags(deck).items():
        found[card_id].tags.append(tag)
    return found


def codes(deck_format: DeckFormat[Any], deck: object) -> dict[str, str]:
    """Each scan that stands for a card, with the card's id."""
    ids = (card["id"] for cards in _piles(deck).values() for card in cards)
    return {**{normalise_tag(card_id): card_id for card_id in ids}, **deck_format.tags(deck)}


def scanned(deck_format: DeckFormat[Any], name: str, deck: object, code: str) -> str | None:
    """The id of the card that this scan stands for, in the deck of this name."""
    known = codes(deck_format, deck)
    known = {label(name, card_id): card_id for card_id in known.values()} | known
    found = find_tag(normalise_tag(code), known)
    return known[found] if found else None


def edited(deck_format: DeckFormat[Any], deck: object, edit: Edit) -> object:
    """The deck with that one card changed, unless someone else changed the card first."""
    card_id = _card_id(edit)
    cards = entries(deck_format, deck)
    current = cards.get(card_id)
    if current == edit.now:
        return deck
    if current != edit.was:
        raise Refusal("changed", say("files.changed", card=quote(card_id)))
    piles: dict[str, list[object]] = {pile: [] for pile in _piles(deck)}
    if edit.now is None:
        del cards[card_id]
    elif edit.now.pile not in piles:
        raise Malformed(f"This deck has no such pile. Use one of: {', '.join(piles)}.")
    else:
        tags = [normalise_tag(tag) for tag in edit.now.tags]
        had = edit.was.tags if edit.was else ()
        if several := next((each for each in tags if is_several_codes(each) and each not in had), None):
            raise Malformed(say("files.several-codes", tag=quote(several)))
        owners = codes(deck_format, deck)
        for tag in (normalise_tag(card_id), *tags):
            if (owner := owners.get(tag, card_id)) != card_id:
                raise _taken(tag, cards[owner])
        cards[card_id] = Entry(edit.now.pile, edit.now.card, tags)
    for entry in cards.values():
        piles[entry.pile].append(entry.card)
    tagged = {tag: each for each, entry in cards.items() for tag in entry.tags}
    try:
        return check_deck(deck_format, {**piles, "tags": tagged})
    except SheetError as error:
        # Rows and columns mean nothing to someone who is looking at one card.
        raise Malformed(error.problems[0].said) from None


def _piles(deck: object) -> dict[str, list[dict[str, Any]]]:
    fields = msgspec.json.decode(msgspec.json.encode(deck))
    return {name: value for name, value in fields.items() if isinstance(value, list)}


def _card_id(edit: Edit) -> str:
    ids = [entry.card.get("id") for entry in (edit.was, edit.now) if entry]
    if not ids or ids[0] != ids[-1] or not isinstance(ids[0], str):
        raise Malformed('An edit is about one card. Give "was" and "now" the same id.')
    return ids[0]


def _taken(tag: str, owner: Entry) -> Refusal:
    card, name = owner.card["id"], owner.card.get("name")
    key = "files.tag-on-named-card" if name else "files.tag-on-card"
    return Refusal("tag-taken", say(key, tag=quote(tag), card=card, name=quote(name or "")))
