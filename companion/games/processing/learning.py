"""What a game teaches the owner's deck, as small facts that take effect when they come or go."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from companion.games.card_rows import tag_fault, tidy_text
from companion.games.deck_format import Learnt
from companion.games.processing.cards import MOST_CARDS, Agenda, Deck, Lot, looks_like
from companion.games.processing.identifying import untagged
from companion.games.processing.notes import SEALED, STARTER, is_unprinted
from companion.games.processing.state import State
from companion.tags import normalise_tag


class Shows(Struct, frozen=True):
    """The card with this id has this face.

    What the table says is learnt at once, and so is the newest fact. What a holder said in private is learnt
    later, so it is dated by `since`: the faces that were known by then. Any other face is newer, and stays.
    """

    card: Lot | Agenda
    since: tuple[Agenda, ...] | None = None
    tags: tuple[str, ...] = ()  # Those by which a private card may have been learnt meanwhile.
    blank: str | None = None  # The blank that it replaces, if the deck does not have it yet.


class Bears(Struct, frozen=True):
    """The card bears this tag. If the fact is `late`, a described card that has the tag keeps it."""

    card: str
    tag: str
    late: bool = False


class Met(Struct, frozen=True):
    """The deck has this card only because it is in play, and gives it up again if that is undone."""

    card: Lot | Agenda
    blank: str  # The blank that it replaced, as far as the game knows.
    pile: int  # How many cards of its type the game began with.


Fact = Shows | Bears | Met


def learnt(state: State, final: bool) -> Learnt:
    """A card that was never shown is a secret until its game is `final`."""
    facts = list(_facts(state, final))
    # We print the starter deck ourselves, so a correction to it is about some other card.
    if state.box.header.notes.deck_name == STARTER:
        facts = [fact for fact in facts if isinstance(fact, Bears)]
    return Learnt(state.box.header.notes.edition, facts)


def _facts(state: State, final: bool) -> Iterator[Fact]:
    header, notes = state.box.header, state.box.header.notes
    if not (notes.described or notes.private or notes.tags or notes.offered):
        return
    public, shown = state.box.public_faces, state.shown_agendas
    if final:
        shown = shown.union(*(player.held for player in state.players))
    told = [card for card in notes.private if final or card in shown]
    played = (card for card in state.box.lots if not state.is_unplayed(card))
    in_play = shown.union(state.seen_agendas, played)
    described = [card for card in notes.described if card in in_play or card not in notes.new]
    for card in dict.fromkeys((*described, *told)):
        if state.is_new(card) and card not in notes.doubles:
            yield _met(state, card)
    for card in described:
        dealt = card in state.box.lots and header.lots == "dealt"
        if not (dealt or card in notes.doubles):
            face = public[card] if card in public else state.box.lots[card]
            late = card in public and card in notes.new and card not in state.shown_agendas
            yield Shows(replace(face, id=notes.deck_id(card)), (Agenda(card),) if late else None, blank=card)
    for card in told:
        *earlier, latest = notes.private[card]
        tags = tuple(tag for tag, owner in notes.tags.items() if owner == card)
        yield Shows(replace(latest, id=notes.deck_id(card)), (public[card], *earlier), tags)
    for tag, card in notes.tags.items():
        settled = card in in_play if card in state.box.lots else card in described or card in told
        # A tag that the deck had anyway must not go with an undo.
        if settled and notes.deck_id(header.deck.tags.get(tag, "")) != notes.deck_id(card):
            yield Bears(notes.deck_id(card), tag, late=card in told)
    for tag, face in notes.offered.items() if final else ():
        # A like card that was entered since, by hand or by its other tag, may be this very one.
        alike = [card for card, each in state.box.agendas.items() if looks_like(face, each)]
        if not untagged(state, alike, tag):
            yield Shows(face, (Agenda(face.id),), (tag,))
        # The card that it was taken for may since have been given its twin's tag.
        if untagged(state, [face.id], tag):
            yield Bears(face.id, tag, late=True)


def _met(state: State, card: str) -> Met:
    box, notes = state.box, state.box.header.notes
    if card in box.lots:
        return Met(replace(box.lots[card], id=notes.deck_id(card)), card, len(box.lots) - len(notes.added))
    pile = sum(not each.startswith(SEALED) for each in box.agendas)
    return Met(replace(box.agendas[card], id=notes.deck_id(card)), card, pile)


def learn(owned: Deck, facts: Sequence[Fact], withdrawn: Sequence[Fact]) -> Deck:
    box = _Box(owned)
    corrected = {fact.card.id for fact in facts if isinstance(fact, Met)}
    for fact in withdrawn:
        if isinstance(fact, Met) and fact.card.id not in corrected:
            box.remove(fact)
        elif isinstance(fact, Shows):
            box.take_back(fact)
        elif isinstance(fact, Bears) and box.tags.get(fact.tag) == fact.card:
            del box.tags[fact.tag]
    for fact in facts:
        if isinstance(fact, Shows):
            box.describe(fact)
        elif isinstance(fact, Bears):
            box.tag(fact)
    lots = tuple(card for card in box.cards if isinstance(card, Lot))
    return Deck(lots, tuple(card for card in box.cards if isinstance(card, Agenda)), box.tags)


class _Box:
    def __init__(self, deck: Deck) -> None:
        self.cards: list[Lot | Agenda] = [*deck.lots, *deck.agendas]
        self.tags = dict(deck.tags)

    def describe(self, fact: Shows) -> None:
        face = replace(fact.card, name=tidy_text(fact.card.name))
        if face.id.startswith(SEALED):
            return
        old = self._find(face.id)
        if fact.since is not None and not self._is_news(fact, old):
            return
        if old is None:
            self._add(face, fact.blank)
        elif type(old) is type(face):
            self._put(replace(face, id=old.id), old)

    def take_back(self, fact: Shows) -> None:
        """A private correction. A card that has since been given another face keeps that."""
        if isinstance(fact.card, Agenda) and fact.since and not fact.since[0].blank:
            self.describe(Shows(replace(fact.since[0], id=fact.card.id), since=(fact.card,)))

    def tag(self, fact: Bears) -> None:
        card, owner = self._find(fact.card), self._find(fact.tag)
        if card is None or owner is card or tag_fault(fact.tag):
            return
        if owner and not owner.blank and (fact.late or fact.tag not in self.tags):
            return
        if owner and fact.tag not in self.tags:
            # The label is on a card that was known, so its blank now stands for some other card.
            self._put(replace(owner, id=self._free_id(owner, 28)), owner)
        self.tags[fact.tag] = card.id

    def remove(self, fact: Met) -> None:
        """A card that has been given another face elsewhere stays."""
        old = self._find(fact.card.id)
        if old is None or old.icons != fact.card.icons:
            return
        if sum(type(card) is type(old) for card in self.cards) > fact.pile and is_unprinted(old.id):
            self.cards.remove(old)
            self.tags = {tag: owner for tag, owner in self.tags.items() if owner != old.id}
            return
        is_free = not fact.blank.startswith(SEALED) and self._find(fact.blank) in (None, old)
        self._put(type(old)(fact.blank if is_free else self._free_id(old, 1)), old)

    def _free_id(self, card: Lot | Agenda, first: int) -> str:
        ids = (f"{'L' if isinstance(card, Lot) else 'A'}{number:02}" for number in count(first))
        return next(each for each in ids if not self._find(each))

    def _is_news(self, fact: Shows, old: Lot | Agenda | None) -> bool:
        since = fact.since or ()
        if old is None:
            return since[0].blank and all(not card or card.blank for card in map(self._find, fact.tags))
        return any(old == replace(face, id=old.id, name=tidy_text(face.name)) for face in since)

    def _find(self, code: str) -> Lot | Agenda | None:
        code = normalise_tag(self.tags.get(code, code))
        return next((card for card in self.cards if normalise_tag(card.id) == code), None)

    def _add(self, face: Lot | Agenda, instead_of: str | None) -> None:
        pile = [card for card in self.cards if type(card) is type(face)]
        tagged = set(self.tags.values())
        blanks = [card for card in reversed(pile) if card.blank]
        if blanks:
            self._put(face, min(blanks, key=lambda card: (card.id != instead_of, card.id in tagged)))
        elif len(pile) < MOST_CARDS:
            self.cards.append(face)

    def _put(self, card: Lot | Agenda, old: Lot | Agenda) -> None:
        self.cards[self.cards.index(old)] = card
        if card.id != old.id:
            self.tags = {tag: owner for tag, owner in self.tags.items() if owner != old.id}
