"""Moves that rewrite the record: describing a card, correcting one, and taking back a hold."""

from collections.abc import Mapping, Sequence, Set
from functools import reduce
from typing import TypeVar

from msgspec.structs import replace

from companion.errors import Refusal
from companion.games.processing import belt, hands, rules
from companion.games.processing import moves as m
from companion.games.processing.cards import Agenda, Card, Deck, Lot
from companion.games.processing.notes import NO_NOTES, SEALED
from companion.games.processing.refusals import refuse
from companion.games.processing.state import State, Tally
from companion.games.processing.titles import title
from companion.games.protocol import Move, Role

Record = tuple[m.ProcessingHeader, Sequence[Move]]
T = TypeVar("T")


def revise(state: State, moves: Sequence[Move], move: Move) -> Record:
    assert isinstance(move, m.Rewrite | m.Adjust)
    if state.phase == "over" and isinstance(move, m.Release | m.Seal | m.DescribeOwn | m.Swap | m.Resend):
        raise refuse("game-over")
    header = state.box.header
    match move:
        case m.Adjust():
            # The last pick ended the game, and the places follow from the scores as they were then.
            return header, [*moves[:-1], move, moves[-1]]
        case m.Release():
            return _release(state, moves, move)
        case m.Resend():
            return header, _resend(state, moves, move)
        case m.Seal():
            return _seal(state, move), moves
        case m.File():
            return _file(header, {move.card: move.deck_id}, {move.card} if move.double else set()), moves
        case m.Tag():
            return _noted(header, tags={**header.notes.tags, move.tag: move.card}), moves
        case m.Untag():
            return _noted(header, tags=_without(header.notes.tags, move.tag)), moves
        case m.Trust():
            return _noted(header, trusted={**header.notes.trusted, move.part: move.sure}), moves
        case m.Swap():
            record: Record = header, _swap(state, moves, move)
        case m.AddLot():
            header = _noted(header, added=(*header.notes.added, move.card))
            record = replace(header, deck=_with_faces(header.deck, [Lot(move.card)], ())), moves
        case m.Forget():
            renamed = [_renamed(state, each, move.card, move.real or move.card) for each in moves]
            record = forget(header, move.card), renamed
        case m.CatchUp():
            record = _catch_up(header, move), moves
        case m.DescribeLot():
            record = _describe_lot(state, move), moves
        case _:
            record = _describe_agenda(state, move), moves
    _check_past_stands(state, moves, record)
    return record


def export(header: m.ProcessingHeader, moves: Sequence[Move]) -> Record:
    """With the faces that were scored, and no tag."""
    deck = _with_faces(header.deck, (), [faces[-1] for faces in header.notes.private.values()])
    header = replace(header, deck=Deck(deck.lots, deck.agendas), notes=NO_NOTES)
    return header, [m.Flip(move.card) if isinstance(move, m.Flip) else move for move in moves]


def _noted(header: m.ProcessingHeader, **changes: object) -> m.ProcessingHeader:
    return replace(header, notes=replace(header.notes, **changes))


def _without(entries: Mapping[str, T], *keys: str) -> dict[str, T]:
    return {key: value for key, value in entries.items() if key not in keys}


def _with_faces(deck: Deck, lots: Sequence[Lot], agendas: Sequence[Agenda]) -> Deck:
    return Deck(_merged(deck.lots, lots), _merged(deck.agendas, agendas), deck.tags)


def _merged(cards: Sequence[Card], newer: Sequence[Card]) -> tuple[Card, ...]:
    """Each newer card takes the place of the one with its id, or else is added."""
    by_id = {card.id: card for card in cards} | {card.id: card for card in newer}
    return tuple(by_id.values())


def forget(header: m.ProcessingHeader, card: str) -> m.ProcessingHeader:
    notes, deck = header.notes, _with_faces(header.deck, [Lot(card)], ())
    if card in notes.added:
        deck = replace(deck, lots=tuple(lot for lot in deck.lots if lot.id != card))
    return _noted(
        replace(_undescribed(header, card), deck=deck),
        added=tuple(each for each in notes.added if each != card),
    )


def _undescribed(header: m.ProcessingHeader, card: str) -> m.ProcessingHeader:
    """Without what this game has noted of a card that was unknown."""
    notes = header.notes
    return _noted(
        header,
        tags={tag: owner for tag, owner in notes.tags.items() if owner != card},
        filed=_without(notes.filed, card),
        doubles=notes.doubles - {card},
        described=tuple(each for each in notes.described if each != card),
        new=tuple(each for each in notes.new if each != card),
    )


def _renamed(state: State, move: Move, card: str, real: str) -> Move:
    match move:
        case m.Vote() if move.lot == card:
            return replace(move, lot=real)
        case m.Send() | m.Missing() if move.card == card:
            return replace(move, card=real)
        case m.Flip() if move.card == card:
            return m.Flip(real, move.tag if state.box.ids.get(move.tag or "") == real else None)
    return move


def _seal(state: State, move: m.Seal) -> m.ProcessingHeader:
    header = state.box.header
    if move.card not in state.box.agendas:
        header = replace(header, deck=_with_faces(header.deck, (), [Agenda(move.card)]))
    return _noted(header, tags={**header.notes.tags, move.tag: move.card}) if move.tag else header


def _file(header: m.ProcessingHeader, filed: Mapping[str, str], doubles: Set[str]) -> m.ProcessingHeader:
    """A blank that stands in for another card gives up the tags that it came with."""
    tags = {tag: card for tag, card in header.deck.tags.items() if card not in filed}
    moved = {card: deck_id for card, deck_id in {**header.notes.filed, **filed}.items() if card != deck_id}
    header = replace(header, deck=replace(header.deck, tags=tags))
    return _noted(
        header,
        filed=moved,
        doubles=header.notes.doubles.difference(filed) | doubles,
        issued=header.notes.issued + 1,
    )


def _catch_up(header: m.ProcessingHeader, move: m.CatchUp) -> m.ProcessingHeader:
    header = _file(reduce(forget, move.forgets, header), move.filed, move.doubles)
    deck = _with_faces(header.deck, move.deck.lots, move.deck.agendas)
    header = replace(header, deck=replace(deck, tags=deck.tags | move.deck.tags))
    # An agenda in a hand keeps its tag until it is given up.
    held = {agenda.id for agenda in deck.agendas}
    given = (tag for tag in move.deck.tags if header.notes.tags.get(tag) not in held)
    new = tuple(card for card in header.notes.new if card not in move.keeps)
    return _noted(header, tags=_without(header.notes.tags, *given), new=new)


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
    lasting = move.keeps_face and not move.card.startswith(SEALED)
    return header if lasting else _end_hold(state, move.card), kept


def _end_hold(state: State, card: str) -> m.ProcessingHeader:
    """What its holder said of a card goes with the hold. An unknown card's next holder is offered it."""
    header, notes = state.box.header, state.box.header.notes
    header = _noted(header, private=_without(notes.private, card))
    sealed, face = card.startswith(SEALED), state.box.agendas[card]
    if not (sealed or state.box.public_faces[card].blank):
        return header
    tags = [tag for tag, owner in notes.tags.items() if owner == card]
    offers = {} if face.blank else dict.fromkeys(tags, replace(face, id=notes.deck_id(card)))
    agendas = _without_sealed(state, card) if sealed else header.deck.agendas
    header = replace(_undescribed(header, card), deck=replace(header.deck, agendas=agendas))
    return _noted(header, offered={**notes.offered, **offers})


def _without_sealed(state: State, card: str) -> tuple[Agenda, ...]:
    """If the game has gained the deck's card that it became, that takes on what the table said of it."""
    header, notes, face = state.box.header, state.box.header.notes, state.box.public_faces[card]
    became = None if face.blank or card in notes.doubles else notes.deck_id(card)
    return tuple(
        replace(face, id=each.id) if not each.blank and notes.deck_id(each.id) == became else each
        for each in header.deck.agendas
        if each.id != card
    )


def _check_possible(card: Lot | Agenda) -> None:
    if fault := card.fault:
        raise refuse(fault)


def _described(header: m.ProcessingHeader, card: str, deck: Deck, is_new: bool) -> m.ProcessingHeader:
    described, new = header.notes.described, header.notes.new
    return _noted(
        replace(header, deck=deck),
        described=tuple(dict.fromkeys((*described, card))),
        new=tuple(dict.fromkeys((*new, card))) if is_new else new,
    )


def _describe_lot(state: State, move: m.DescribeLot) -> m.ProcessingHeader:
    header, card = state.box.header, move.lot.id
    before = belt.find_lot(state, card)
    _check_possible(move.lot)
    if move.tag:
        header = _noted(header, tags={**header.notes.tags, move.tag: card})
    repeated = header.notes.repeated - {card}
    header = _noted(header, repeated=repeated | {card} if move.lot == before else repeated)
    # With `new` it is described ahead of its flip, so it does not depend on that.
    return _described(header, card, _with_faces(header.deck, [move.lot], ()), before.blank and not move.new)


def check_describable(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> None:
    if state.box.header.agendas == "dealt":
        raise refuse("agendas-are-dealt")
    if isinstance(move, m.DescribeOwn):
        hands.find_in_hand(state, move.seat, move.agenda.id)
    elif move.agenda.id not in state.shown_agendas:
        raise refuse("not-shown")
    _check_possible(move.agenda)


def _describe_agenda(state: State, move: m.DescribeAgenda | m.DescribeOwn) -> m.ProcessingHeader:
    check_describable(state, move)
    header, notes, card = state.box.header, state.box.header.notes, move.agenda.id
    tags = [tag for tag, owner in notes.tags.items() if owner == card]
    header = _noted(header, offered=_without(notes.offered, *tags))
    if isinstance(move, m.DescribeOwn):
        earlier = [face for face in notes.private.get(card, ()) if face != move.agenda]
        return _noted(header, private={**notes.private, card: (*earlier, move.agenda)})
    header = _noted(header, private=_without(notes.private, card))
    deck = _with_faces(header.deck, (), [move.agenda])
    return _described(header, card, deck, state.box.public_faces[card].blank)


def _resend(state: State, moves: Sequence[Move], move: m.Resend) -> list[Move]:
    if state.undescribed or not any(
        each.card == move.card and each.cause == "sent" for each in state.tallied
    ):
        raise refuse("not-sent")
    last = max(at for at, each in enumerate(moves) if isinstance(each, m.Send) and each.card == move.card)
    return [*moves[:last], m.Send(move.card, move.fate), *moves[last + 1 :]]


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
        raise refuse("already-tallied", lot=title(lot))

    # Each changes its name from its latest flip on, so two lots laid in each other's slots trade places.
    renames = {mistaken.card: move.card} | ({move.card: mistaken.card} if move.card in on_belt else {})
    renamed: list[Move] = []
    for each in reversed(moves):
        if isinstance(each, m.Vote) and each.lot in renames:
            each = replace(each, lot=renames[each.lot])
        elif isinstance(each, m.Flip) and each.card in renames:
            card = renames.pop(each.card)
            traded = move.card in on_belt
            each = m.Flip(card, state.scanned[card]) if traded else _renamed(state, each, each.card, card)
        renamed.append(each)
    return renamed[::-1]


def _fates(state: State) -> list[Tally]:
    """A lot that turns out to be another card has still met the same fate."""
    return [replace(tally, card="") for tally in state.latest_tallies]


def _check_past_stands(state: State, moves: Sequence[Move], record: Record) -> None:
    """Refuse a correction that would change a tally or make a later move illegal."""
    header, new_moves = record
    was, would_be = rules.begin(state.box.header), rules.begin(header)
    for index, (old_move, new_move) in enumerate(zip(moves, new_moves, strict=True)):
        before, was = was, rules.apply(was, old_move)
        try:
            would_be = rules.apply(would_be, new_move)
        except Refusal:
            if isinstance(new_move, m.Hold):
                raise refuse("mark-does-not-fit") from None
        else:
            if _fates(would_be) == _fates(was) or was.undescribed:
                continue
        # A reveal takes an undo of its own.
        reveals = len(state.reveals) + bool(state.undescribed) - len(before.reveals)
        steps = sum(rules.role(state, each) is Role.STEP for each in moves[index:])
        raise refuse("changes-the-past", count=max(steps + reveals, 1))
