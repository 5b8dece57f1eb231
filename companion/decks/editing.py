"""Changes one card of any game's deck. A deck's lists are its piles, and each card has an id."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from companion.decks.sheets import SheetError, check_deck
from companion.errors import Malformed, Refusal
from companion.games.card_rows import quote
from companion.games.deck_format import DeckFormat
from companion.tags import normalise_tag

MOST_TAGS = 100  # On one card.


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    pile: str
    card: dict[str, Any]
    tags: Annotated[list[str], Meta(max_length=MOST_TAGS)] = []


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


def edited(deck_format: DeckFormat[Any], deck: object, edit: Edit) -> object:
    """The deck with that one card changed, unless someone else changed the card first."""
    card_id = _card_id(edit)
    cards = entries(deck_format, deck)
    current = cards.get(card_id)
    if current == edit.now:
        return deck
    if current != edit.was:
        raise Refusal(
            "changed", f"Another phone or a game has changed {quote(card_id)} meanwhile. Look at it again."
        )
    piles: dict[str, list[object]] = {pile: [] for pile in _piles(deck)}
    if edit.now is None:
        del cards[card_id]
    elif edit.now.pile not in piles:
        raise Malformed(f"This deck has no such pile. Use one of: {', '.join(piles)}.")
    else:
        tags = [normalise_tag(tag) for tag in edit.now.tags]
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
        raise Malformed(" ".join(problem.message for problem in error.problems)) from None


def _piles(deck: object) -> dict[str, list[dict[str, Any]]]:
    fields = msgspec.json.decode(msgspec.json.encode(deck))
    return {name: value for name, value in fields.items() if isinstance(value, list)}


def _card_id(edit: Edit) -> str:
    ids = [entry.card.get("id") for entry in (edit.was, edit.now) if entry]
    if not ids or ids[0] != ids[-1] or not isinstance(ids[0], str):
        raise Malformed('An edit is about one card. Give "was" and "now" the same id.')
    return ids[0]


def _taken(tag: str, owner: Entry) -> Refusal:
    name = f", {quote(owner.card['name'])}" if owner.card.get("name") else ""
    return Refusal(
        "tag-taken",
        f"The tag {quote(tag)} already stands for {owner.card['id']}{name}. A tag can be on only one card.",
    )
