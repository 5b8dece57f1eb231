"""Moves that rewrite the record: learning a card, correcting one, and taking back a hold."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.phrases import count
from companion.games.processing import belt, hands, rules
from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda, Card, Deck
from companion.games.processing.refusals import refuse
from companion.games.processing.state import SEALED, State
from companion.games.protocol import Move, Role

Record = tuple[m.ProcessingHeader, Sequence[Move]]


def revise(state: State, moves: Sequence[Move], move: Move) -> Record:
    assert isinstance(move, m.Rewrite | m.Adjust)
    if state.phase == "over" and not isinstance(move, m.Adjust | m.DescribeLot | m.DescribeAgenda):
        raise refuse("game-over")
    header = state.box.header
    match move:
        case m.Adjust():
            # The last pick ended the game, and the places follow from the scores as they were then.
            return header, [*moves[:-1], move, moves[-1]]
        case m.Release():
            return _release(state, moves, move)
        case m.Seal():
            sealed = Agenda(move.card)
            tags = header.deck.tags | ({move.tag: move.card} if move.tag else {})
            deck = Deck(header.deck.lots, (*header.deck.agendas, sealed), tags)
            return replace(header, deck=deck, covers=(*header.covers, sealed)), moves
        case m.Swap():
            record: Record = header, _swap(state, moves, move)
        case m.DescribeLot():
            record = _describe_lot(state, move), moves
        case _:
            record = _describe_agenda(state, move), moves
    _check_past_stands(state, moves, record)
    return record


def known_deck(state: State, final: bool) -> Deck:
    """The deck without what only one player knows of it."""
    header = state.box.header
    if final or not header.covers:
        return header.deck
    shown = state.shown_agendas
    covers = {cover.id: cover for cover in header.covers if cover.id not in shown}
    deck = replace(header.deck, agendas=tuple(covers.get(each.id, each) for each in header.deck.agendas))
    return _without(deck, {card for card in covers if card.startswith(SEALED)})


def _without(deck: Deck, agendas: set[str]) -> Deck:
    tags = {tag: card for tag, card in deck.tags.items() if card not in agendas}
    return Deck(deck.lots, tuple(each for each in deck.agendas if each.id not in agendas), tags)


def _release(state: State, moves: Sequence[Move], move: m.Release) -> Record:
    header = state.box.header
    if header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    player = hands.find_in_hand(state, move.seat, move.card)
    if move.card in state.shown_agendas:
        raise refuse("already-scored")

    # Without its hold no pick of the card can stand, and an earlier pick must not come back to life.
    kept: list[Move] = []
    replayed = rules.begin(header)
    for each in moves:
        void = isinstance(each, m.Hold | m.Pick) and each.seat == move.seat and each.card == move.card
        if isinstance(each, m.Pick) and each.seat == move.seat and replayed.round == state.round:
            void = void or player.choice == move.card
        if not void:
            kept.append(each)
        replayed = rules.apply(replayed, each)

    if move.card.startswith(SEALED):
        covers = tuple(cover for cover in header.covers if cover.id != move.card)
        header = replace(header, deck=_without(header.deck, {move.card}), covers=covers)
    return header, kept


def _rewritten(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    if fault := card.fault:
        raise refuse("impossible-card", fault=fault)
    return tuple(card if each.id == card.id else each for each in cards)


def _describe_lot(state: State, move: m.DescribeLot) -> m.ProcessingHeader:
    header = state.box.header
    belt.find_lot(state, move.lot.id)
    tags = header.deck.tags | ({move.tag: move.lot.id} if move.tag else {})
    return replace(header, deck=replace(header.deck, lots=_rewritten(header.deck.lots, move.lot), tags=tags))


def _describe_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> m.ProcessingHeader:
    header = state.box.header
    card = move.agenda.id
    if header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    covers = header.covers
    if isinstance(move, m.DescribeOwn):
        hands.find_in_hand(state, move.seat, card)
        if all(cover.id != card for cover in covers):
            covers = (*covers, next(each for each in header.deck.agendas if each.id == card))
    elif card not in state.shown_agendas:
        raise refuse("not-shown")
    deck = replace(header.deck, agendas=_rewritten(header.deck.agendas, move.agenda))
    return replace(header, deck=deck, covers=covers)


def _swap(state: State, moves: Sequence[Move], move: m.Swap) -> list[Move]:
    if state.box.header.lots == "dealt":
        raise refuse("lots-are-dealt")
    mistaken = state.in_slot(move.slot)
    if mistaken is None:
        raise refuse("empty-slot", slot=move.slot)
    lot = belt.find_lot(state, move.card)
    if lot.blank:
        raise refuse("blank-lot")
    on_belt = {each.card for each in state.belt}
    if move.card not in on_belt | state.face_down | set(state.face_up):
        raise refuse("already-tallied", lot=lot.name)

    # Each changes its name from its latest flip on, so two lots laid in each other's slots trade places.
    renames = {mistaken.card: move.card} | ({move.card: mistaken.card} if move.card in on_belt else {})
    renamed: list[Move] = []
    for each in reversed(moves):
        if isinstance(each, m.Vote) and each.lot in renames:
            each = replace(each, lot=renames[each.lot])
        elif isinstance(each, m.Flip) and each.card in renames:
            each = m.Flip(renames.pop(each.card))
        renamed.append(each)
    return renamed[::-1]


def _check_past_stands(state: State, moves: Sequence[Move], record: Record) -> None:
    """Refuse a correction that would change a tally or make a later move illegal."""
    header, new_moves = record
    was, would_be = rules.begin(state.box.header), rules.begin(header)
    for index, (old_move, new_move) in enumerate(zip(moves, new_moves, strict=True)):
        was = rules.apply(was, old_move)
        try:
            would_be = rules.apply(would_be, new_move)
        except Refusal:
            if isinstance(new_move, m.Hold):
                raise refuse("mark-does-not-fit") from None
        else:
            if would_be.latest_tallies == was.latest_tallies or was.undescribed:
                continue
        steps = sum(rules.role(state, each) is Role.STEP for each in moves[index:])
        raise refuse("changes-the-past", steps=count(max(steps, 1), "step"))
