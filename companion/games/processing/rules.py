"""State and move in, state or Refusal out."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, get_args

from msgspec.structs import replace

from companion.errors import Malformed
from companion.games.processing import belt, hands, notes, tokens
from companion.games.processing import moves as m
from companion.games.processing.cards import FATES, Agenda, Deck, Lot
from companion.games.processing.refusals import refuse
from companion.games.processing.setups import find_setup
from companion.games.processing.state import Box, State, Voter
from companion.games.protocol import Move, Role

MOST_ADJUSTMENTS = 200


def begin(header: m.ProcessingHeader) -> State:
    setup = find_setup(header.rules, len(header.players), header.mini_races)
    if setup is None:
        raise refuse("no-such-setup", players=len(header.players))
    if all(player.seat != header.overseer for player in header.players):
        raise refuse("overseer-not-playing", seat=header.overseer)
    _check_deck(header.deck)
    public = {agenda.id: agenda for agenda in header.deck.agendas}
    private = {card: faces[-1] for card, faces in header.notes.private.items()}
    state = State(
        box=Box(
            header,
            setup,
            lots={lot.id: lot for lot in header.deck.lots},
            public_faces=public,
            agendas=public | private,
            ids=notes.codes(header.deck, header.notes),
        ),
        players=tuple(
            Voter(player.seat, player.name, doubler=header.rules == "full")
            for player in sorted(header.players, key=lambda player: player.seat)
        ),
        overseer=header.overseer,
        face_down=frozenset(lot.id for lot in header.deck.lots),
        by_tokens=header.voting == "tokens",
    )
    return state if header.agendas == "dealt" else belt.settle(state)


def _check_deck(deck: Deck) -> None:
    cards: tuple[Lot | Agenda, ...] = (*deck.lots, *deck.agendas)
    for card_id, count in Counter(card.id for card in cards).items():
        if count > 1:
            raise Malformed(f"Two cards have the id {card_id}. Give each its own.")
    for lot in deck.lots:
        if not lot.blank and len(lot.printed) >= lot.spaces:
            raise Malformed(f"Lot {lot.id} has no open space. Give it more spaces than printed votes.")


def _adjust(state: State, move: m.Adjust) -> State:
    if state.phase == "over":
        raise refuse("game-over")
    player = hands.find_player(state, move.player)
    player = replace(player, vp=player.vp + move.vp, mad=player.mad + move.mad)
    if len(state.adjustments) >= MOST_ADJUSTMENTS:
        raise refuse("too-many-adjustments", most=MOST_ADJUSTMENTS)
    if not (move.vp or move.mad):
        raise refuse("no-adjustment")
    return replace(state, players=state.with_player(player), adjustments=(*state.adjustments, move))


_RULES: dict[type[Move], Callable[[State, Any], State]] = {
    m.Flip: belt.flip,
    m.Vote: belt.vote,
    m.Missing: belt.declare_missing,
    m.Hold: hands.hold,
    m.Deal: hands.deal,
    m.Draft: hands.draft,
    m.Pick: hands.pick,
    m.Unlock: hands.unlock,
    m.UseTokens: tokens.use_tokens,
    m.Send: tokens.send,
    m.EndVoting: tokens.end_voting,
    m.Doubler: tokens.set_doubler,
    m.Adjust: _adjust,
}


def apply(state: State, move: Move) -> State:
    rule = _RULES.get(type(move))
    if rule is None:
        raise refuse("not-a-line")
    # Describing a card rewrites the record, which could then end the game before this move.
    if state.undescribed:
        raise refuse("describe-first", state)
    return rule(state, move)


_ROLES: dict[type[Move], Role] = {
    **dict.fromkeys((m.Hold, m.Adjust, m.Doubler), Role.STAYS),
    **dict.fromkeys((m.Deal, m.Draft, m.Pick, m.Unlock), Role.FOLLOWS),
    **dict.fromkeys(get_args(m.Rewrite), Role.REWRITES),
}


def role(state: State, move: Move) -> Role:
    if isinstance(move, m.Flip) and state.box.header.lots == "dealt":
        return Role.FOLLOWS
    if isinstance(move, m.UseTokens) and state.phase == "draft":
        # Going back to before it would reopen a draft whose cards have been seen.
        return Role.STAYS
    if isinstance(move, m.Adjust) and state.phase == "over":
        return Role.REWRITES
    return _ROLES.get(type(move), Role.STEP)


def legal_moves(state: State, player: Voter) -> Iterator[Move]:
    """The votes, picks or draft choices that this player may make now."""
    if state.phase == "draft":
        kept = [card for card in player.hand if card not in player.passing.values()]
        # While a way has no card, only such ways are listed, so that any listed move gets the draft on.
        for side in [side for side in state.passes_due if side not in player.passing] or state.passes_due:
            yield from (m.Draft(player.seat, card, side) for card in kept)
    elif state.phase == "pick" and not state.undescribed:
        yield from (m.Pick(player.seat, card) for card in player.hand)
    elif state.turn is player:
        fates = [fate for fate in FATES if player.tokens.of(fate)]
        for lot in state.belt:
            for doubled in (False, True) if player.doubler and lot.open > 1 else (False,):
                yield from (m.Vote(player.seat, lot.card, fate, doubled) for fate in fates)
