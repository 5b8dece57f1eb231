"""Flips, votes and tallies."""

from collections.abc import Collection

from msgspec.structs import replace

from companion.games.processing.cards import FATES, Lot
from companion.games.processing.moves import Flip, Missing, Vote
from companion.games.processing.refusals import refuse
from companion.games.processing.state import (
    SHORTEST_BELT,
    VOTES_EACH,
    BeltLot,
    ByFate,
    Cause,
    State,
    Tally,
)
from companion.games.processing.titles import title
from companion.panel import SLOTS


def find_lot(state: State, card: str) -> Lot:
    lot = state.box.lots.get(card)
    if lot is None:
        raise refuse("not-a-lot")
    return lot


def next_lots(state: State) -> Collection[str]:
    """The lots that could be flipped next."""
    if state.face_down:
        return state.face_down
    return state.face_up[:1] if state.box.header.lots == "dealt" else state.face_up


def next_slot(state: State) -> str:
    taken = [lot.slot for lot in state.belt]
    return next((slot for slot in SLOTS if slot not in taken), None) or taken[0]


def flip(state: State, move: Flip) -> State:
    if state.phase != "flip":
        raise refuse("no-flip-due", state)
    lot = find_lot(state, move.card)
    if move.card not in next_lots(state):
        raise refuse(why_not_next(state, move.card), lot=title(lot))
    if lot.blank:
        raise refuse("blank-lot")
    printed = ByFate(*(lot.printed.count(fate) for fate in FATES))
    placed = BeltLot(lot.id, next_slot(state), printed, lot.spaces - len(lot.printed))
    state = replace(
        take_from_deck(state, lot.id),
        belt=(*state.belt, placed),
        last_flip=lot.id,
        scanned={**state.scanned, lot.id: move.tag},
        overseer_flip_owed=state.overseer_flip_owed and len(state.belt) < SHORTEST_BELT,
    )
    if len(state.belt) > len(SLOTS):
        state = _tally(state, state.belt[0], "pushed")
    return settle(state)


def vote(state: State, move: Vote) -> State:
    voter = state.turn
    if voter is None:
        raise refuse("no-vote-due", state)
    if move.seat != voter.seat:
        raise refuse("not-your-turn", name=voter.name)
    name = title(find_lot(state, move.lot))
    lot = next((lot for lot in state.belt if lot.card == move.lot), None)
    if lot is None:
        raise refuse("not-on-belt", lot=name)
    if not voter.tokens.of(move.fate):
        raise refuse(f"no-{move.fate}-token", name=voter.name)
    if move.doubled and not voter.doubler:
        raise refuse("no-doubler", name=voter.name)
    weight = 2 if move.doubled else 1
    if lot.open < weight:
        raise refuse("no-room", lot=name)

    voter = replace(
        voter, tokens=voter.tokens.plus(move.fate, -1), doubler=voter.doubler and not move.doubled
    )
    voted = BeltLot(lot.card, lot.slot, lot.votes.plus(move.fate, weight), lot.open - weight)
    state = replace(
        state,
        step=state.step + 1,
        players=state.with_player(voter),
        belt=tuple([voted if each is lot else each for each in state.belt]),
        votes_cast=state.votes_cast + 1,
        overseer_flip_owed=(state.votes_cast + 1) % len(state.players) == 0,
        last_vote=(voter.seat, lot.slot, move.fate, move.doubled),
        last_flip=None,
        latest_tallies=(),
    )
    return settle(state if voted.open else _tally(state, voted, "full"))


def declare_missing(state: State, move: Missing) -> State:
    if state.phase not in ("flip", "vote") or state.by_tokens or state.box.header.lots == "dealt":
        raise refuse("nothing-to-lose")
    lot = find_lot(state, move.card)
    if move.card not in state.face_down and move.card not in state.face_up:
        raise refuse("not-in-pile", lot=title(lot))
    state = replace(take_from_deck(state, move.card), missing=state.missing | {move.card})
    return settle(state)


def take_from_deck(state: State, card: str) -> State:
    return replace(
        state,
        step=state.step + 1,
        face_down=state.face_down - {card},
        face_up=tuple([each for each in state.face_up if each != card]),
    )


def settle(state: State) -> State:
    """Work out what the round needs next: a flip, a vote or the picks."""
    if state.by_tokens:
        return replace(state, phase="vote")
    all_voted = state.votes_cast == VOTES_EACH * len(state.players)
    if all_voted:
        flip_due = len(state.belt) < SHORTEST_BELT and not state.is_last_round
    else:
        flip_due = len(state.belt) < SHORTEST_BELT or state.overseer_flip_owed
    if flip_due:
        state = _reshuffle_if_empty(state)
        if state.face_down or state.face_up:
            return replace(state, phase="flip")
        state = replace(state, overseer_flip_owed=False, ran_dry=True)
    if state.belt and not all_voted:
        return replace(state, phase="vote")
    while len(state.belt) > SHORTEST_BELT:
        state = _tally(state, state.belt[0], "round-end")
    return replace(state, phase="pick", last_flip=None)


def _reshuffle_if_empty(state: State) -> State:
    if state.face_down or state.face_up or not state.set_aside or state.box.header.empty_deck == "play-on":
        return state
    return replace(state, face_down=state.set_aside, set_aside=frozenset(), shuffles=state.shuffles + 1)


def _tally(state: State, lot: BeltLot, cause: Cause) -> State:
    tally = Tally(state.step, lot.card, lot.slot, lot.votes.leader, cause)
    return replace(
        state.with_tally(tally) if tally.fate else replace(state, face_up=(*state.face_up, lot.card)),
        belt=tuple([each for each in state.belt if each is not lot]),
        latest_tallies=(*state.latest_tallies, tally),
    )


def why_not_next(state: State, card: str) -> str:
    if card in state.face_up:
        return "face-up-too-soon"
    if card in state.missing:
        return "declared-missing"
    return "already-on-belt" if any(lot.card == card for lot in state.belt) else "already-tallied"
