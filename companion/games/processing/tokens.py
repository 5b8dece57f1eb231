"""Voting with real tokens, where the companion hears only where each lot ends up."""

from collections.abc import Collection

from msgspec.structs import replace

from companion.games.processing import belt, hands
from companion.games.processing.moves import Doubler, EndVoting, Send, UseTokens
from companion.games.processing.refusals import refuse
from companion.games.processing.state import State, Tally
from companion.games.processing.titles import title


def sendable(state: State) -> Collection[str]:
    """The table may have reshuffled without saying so."""
    return (
        state.face_down | state.set_aside if state.box.header.empty_deck == "reshuffle" else state.face_down
    )


def use_tokens(state: State, _move: UseTokens) -> State:
    if state.phase == "over":
        raise refuse("game-over")
    if state.by_tokens:
        raise refuse("already-tokens")
    return replace(
        state,
        step=state.step + 1,
        by_tokens=True,
        phase="vote" if state.phase == "flip" else state.phase,
        face_down=state.face_down.union(state.face_up, (lot.card for lot in state.belt)),
        face_up=(),
        belt=(),
        last_vote=None,
        last_flip=None,
        latest_tallies=(),
    )


def check_sendable(state: State, card: str) -> None:
    _check_voting(state)
    lot = belt.find_lot(state, card)
    if card not in sendable(state):
        sent = any(tally.card == card for tally in state.tallied)
        raise refuse("already-sent" if sent else "out-of-play", lot=title(lot))


def send(state: State, move: Send) -> State:
    check_sendable(state, move.card)
    if state.box.lots[move.card].blank:
        raise refuse("blank-lot")
    state = belt.take_from_deck(state, move.card)
    tally = Tally(state.step, move.card, None, move.fate, "sent")
    return replace(state.with_tally(tally), set_aside=state.set_aside - {move.card}, latest_tallies=(tally,))


def end_voting(state: State, _move: EndVoting) -> State:
    _check_voting(state)
    return replace(state, step=state.step + 1, phase="pick", latest_tallies=())


def set_doubler(state: State, move: Doubler) -> State:
    if state.phase == "over" or not state.by_tokens:
        raise refuse("game-over" if state.by_tokens else "not-by-tokens")
    player = hands.find_player(state, move.player)
    if state.box.header.rules == "intro":
        raise refuse("no-doubler", name=player.name)
    return replace(state, players=state.with_player(replace(player, doubler=move.kept)))


def _check_voting(state: State) -> None:
    if not state.by_tokens:
        raise refuse("not-by-tokens")
    if state.phase != "vote":
        raise refuse("no-vote-due", state)
