"""What a scan means."""

from collections.abc import Collection
from itertools import count

from msgspec.structs import replace

from companion.games import labels
from companion.games.processing import belt, hands, identifying, tokens
from companion.games.processing import moves as m
from companion.games.processing.notes import BARE, MY_BOX, SEALED, STARTER
from companion.games.processing.refusals import needs_holder, refuse
from companion.games.processing.state import State
from companion.games.processing.titles import title
from companion.games.protocol import Choice, Holder, Move, Reaction
from companion.language.message import say
from companion.tags import find_tag, normalise_tag

# The labels of a blank box. One is still a label after a card entered by hand has taken its blank.
_BOX_IDS = (*(f"L{number:02}" for number in range(1, 28)), *(f"A{number:02}" for number in range(1, 22)))


def known_codes(state: State) -> Collection[str]:
    name = state.box.header.notes.deck_name
    return {*state.box.ids, *(labels.label(name, code) for code in state.box.ids if name)}


def scan(state: State, choice: Choice, scanned: str, holder: Holder | None) -> Reaction | None:
    header = state.box.header
    part, tag = _read(state, scanned)
    if (
        part != BARE
        and part != labels.deck_part(header.notes.deck_name or "")
        and part not in header.notes.trusted
    ):
        return _stray(state, choice, scanned, "foreign-label")
    card = state.box.ids.get(tag)
    if card is None and may_be_own_box(state) and part == BARE:
        return _stray(state, choice, scanned, "unknown-tag")
    reaction = _scan_card(state, choice, card, tag, holder)
    if reaction is None or not may_be_own_box(state):
        return reaction
    if part != BARE:
        return replace(reaction, moves=(*reaction.moves, m.Trust(BARE, sure=True)))
    if tag in _BOX_IDS and BARE not in header.notes.trusted:
        # Both shipped decks once had these very labels.
        moves = (*reaction.moves, m.Trust(BARE, sure=False))
        return replace(reaction, moves=moves, news=reaction.news or say("processing-news.old-label"))
    return reaction


def may_be_own_box(state: State) -> bool:
    """Whether the game has the starter deck, though nobody has said that those are the cards on the table."""
    header = state.box.header
    return (
        header.notes.deck_name == STARTER and header.box != "printed" and not header.notes.trusted.get(BARE)
    )


def may_keep_deck(state: State, scanned: str | None) -> bool:
    """A deck may be a renamed copy of the one that a label names, but the two shipped decks share no card."""
    parts, name = labels.split(scanned or ""), state.box.header.notes.deck_name
    return not parts or {parts[0], labels.deck_part(name or "")} != set(
        map(labels.deck_part, (STARTER, MY_BOX))
    )


def _read(state: State, scanned: str) -> tuple[str, str]:
    """The deck's part of a label, and the tag as the deck would spell it."""
    ids = state.box.ids
    parts = labels.split(scanned)
    if parts is None or scanned in ids:
        return BARE, find_tag(scanned, ids) or scanned
    printed = (normalise_tag(code) for code in (*ids, *_BOX_IDS) if labels.card_part(code) == parts[1])
    return parts[0], next(printed, scanned)


def _stray(state: State, choice: Choice, scanned: str, reason: str) -> Reaction:
    header = state.box.header
    if header.lots == header.agendas == "dealt":
        raise refuse("lots-are-dealt")
    if choice.card or choice.question not in (None, "stray"):
        raise refuse(reason)
    return Reaction(choice=replace(choice, tag=scanned, question="stray"), refusal=refuse(reason))


def _scan_card(
    state: State, choice: Choice, card: str | None, tag: str, holder: Holder | None
) -> Reaction | None:
    if card in state.box.lots or (card is None and tag in _BOX_IDS and tag.startswith("L")):
        on_belt = any(lot.card == card for lot in state.belt)
        # A card may lie near the reader.
        if on_belt and (state.phase != "flip" or state.scanned[card or ""] == tag):
            return None
        if card and not choice.question and (twin := identifying.twin_left(state, card)):
            return Reaction(
                (*identifying.stale_tags(state, twin, None), m.Flip(twin)),
                news=say("processing-news.like-lot", lot=title(state.box.lots[card])),
            )
        return meet_lot(state, choice, card, tag)
    is_agenda = card is not None or tag in _BOX_IDS
    # Someone who borrowed the reader, and has scanned their whole hand, may forget to give it back.
    if holder and (is_agenda or holder.wish != "enter" or _has_room(state, holder.seat)):
        return meet_agenda(state, card, tag, holder)
    if is_agenda or state.phase == "pick":
        raise needs_holder() if state.box.header.agendas == "scanned" else refuse("agendas-are-dealt")
    return meet_lot(state, choice, None, tag)


def _has_room(state: State, seat: int) -> bool:
    return len(hands.find_player(state, seat).held) < state.box.setup.hand


def meet_lot(state: State, choice: Choice, card: str | None, tag: str | None) -> Reaction:
    """A lot has been turned up, or has met its fate. `card` is None for an unknown tag."""
    if tag and card in state.missing and state.box.lots[card].blank:
        card = None  # Nobody could say which blank was the missing one.
    if choice.question == "describe":
        if choice.tag == tag and card in (None, choice.card):
            return Reaction()
        # Or the first card's description would be filed under the second card's tag. But in a deck that
        # has no blank left, an unknown tag that nobody has taken up was probably no card at all.
        if choice.card in state.box.lots or choice.by is not None or card is None:
            raise refuse("describe-lot-first")
    check_lot_is_due(state)
    due = identifying.due_lots(state)
    if card is not None and card not in due:
        if state.by_tokens:
            tokens.check_sendable(state, card)
        raise refuse(belt.why_not_next(state, card), lot=title(belt.find_lot(state, card)))
    if card is None or state.box.lots[card].blank:
        blank = card or identifying.spare_lot(state, due)
        news = None if blank in state.box.lots else say("processing-news.unknown-tag")
        reaction = Reaction(choice=Choice(card=blank, tag=tag, question="describe"), news=news)
    else:
        reaction = lay(state, card, tag, *identifying.stale_tags(state, card, tag))
    if choice.card and choice.card != card and not choice.question:
        return replace(reaction, news=say("processing-news.no-fate", lot=title(state.box.lots[choice.card])))
    return reaction


def lot_is_due(state: State) -> bool:
    return state.box.header.lots == "scanned" and state.phase == ("vote" if state.by_tokens else "flip")


def check_lot_is_due(state: State) -> None:
    if state.box.header.lots == "dealt":
        raise refuse("lots-are-dealt")
    if not lot_is_due(state):
        raise refuse("no-vote-due" if state.by_tokens else "no-flip-due", state)


def lay(state: State, card: str, tag: str | None, *first: Move) -> Reaction:
    gone = {move.card for move in first if isinstance(move, m.Forget)}
    moves = (*first, *(m.Forget(each) for each in _slips_too_many(state, card) if each not in gone))
    if state.by_tokens:
        return Reaction(moves, Choice(card=card, tag=tag))
    return Reaction((*moves, m.Flip(card, tag)))


def _slips_too_many(state: State, card: str) -> list[str]:
    """Lots beyond a complete deck that were taken back, and that the table should not wait for."""
    back = state.taken_back
    extra = [each for each in back if each in state.box.header.notes.added and each != card]
    if state.face_down <= {card, *extra}:
        return extra
    # If `card` was taken back too, the table is going over the same lots again.
    return [] if card in back else [each for each in extra if not identifying.new_tag(state, each)]


def meet_agenda(state: State, card: str | None, tag: str | None, holder: Holder) -> Reaction:
    player = hands.find_player(state, holder.seat)
    if holder.wish == "take-back":
        if card is None:
            raise refuse("not-in-hand")
        return Reaction((m.Release(player.seat, card),))
    moves: list[Move] = []
    if card is None:
        # The id tells nothing of what other seats have scanned.
        ids = (f"{SEALED}{player.seat}-{number}" for number in count(1))
        card = next(each for each in ids if each not in state.box.agendas)
    if card not in player.held:
        if card not in state.box.agendas or state.box.agendas[card].blank:
            moves.append(m.Seal(player.seat, card, tag))
        moves.append(m.Hold(player.seat, card))
    if state.phase != "pick" or holder.wish != "choose":
        return Reaction(tuple(moves))
    mistaken = player.choice in player.late and card != player.choice
    news = say("processing-news.give-it-back", name=player.name) if mistaken else None
    return Reaction((*moves, m.Pick(player.seat, card)), news=news)
