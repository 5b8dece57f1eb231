"""What presses and scans mean."""

from msgspec import UNSET
from msgspec.structs import replace

from companion.games.processing import hands
from companion.games.processing import moves as m
from companion.games.processing.cards import FATES, Fate
from companion.games.processing.refusals import refuse
from companion.games.processing.state import ROUNDS, State
from companion.games.protocol import Choice, Gesture, Reaction

_FATE_OF_KEY: dict[str, Fate] = {fate: fate for fate in FATES}


def press(state: State, choice: Choice, gesture: Gesture) -> Reaction | None:
    seat, key = gesture.button.seat, gesture.button.key
    if state.by_tokens and (gesture.kind, key) == ("long", "doubler"):
        return close_round(state, choice)
    if seat is None:
        return _step(state, choice, key) if gesture.kind == "down" and not state.by_tokens else None
    if gesture.kind == "down":
        if key in _FATE_OF_KEY:
            return _commit(state, choice, seat, _FATE_OF_KEY[key])
        return _step(state, choice, key) if _can_step(state, seat, key) else None
    if gesture.kind == "tap":
        # Only now is it clear that the button was not being held for a scan, or as half of Undo.
        if key not in _FATE_OF_KEY and state.turn and state.turn.seat == seat:
            return _step(state, choice, key)
        raise refuse(_why_press_is_idle(state, seat), state, name=state.turn.name if state.turn else "")
    return None


def _can_step(state: State, seat: int, key: str) -> bool:
    voter = state.turn
    return voter is not None and voter.seat == seat and (key == "next" or voter.doubler)


def _step(state: State, choice: Choice, key: str) -> Reaction:
    if key == "doubler":
        return choose(state, choice, m.Choose(doubled=not choice.doubled))
    if key == "next":
        # In the order in which screens draw the belt.
        slots = [lot.slot for lot in state.belt]
        if state.box.header.lots == "scanned":
            slots.sort()
        key = slots[(slots.index(choice.slot) + 1) % len(slots) if choice.slot in slots else 0]
    return choose(state, choice, m.Choose(slot=key))


def choose(state: State, choice: Choice, wanted: m.Choose) -> Reaction:
    """Buttons and screens share the voter's one choice, so a vote begun on either can end on the other."""
    voter = state.turn
    if voter is None:
        raise refuse("no-vote-due", state)
    if wanted.doubled is not UNSET:
        if wanted.doubled and not voter.doubler:
            raise refuse("no-doubler", name=voter.name)
        choice = replace(choice, doubled=wanted.doubled)
    if wanted.slot is UNSET:
        return Reaction(choice=choice)
    if wanted.slot and state.in_slot(wanted.slot) is None:
        return Reaction(choice=replace(choice, slot=None), refusal=refuse("empty-slot", slot=wanted.slot))
    return Reaction(choice=replace(choice, slot=wanted.slot))


def _commit(state: State, choice: Choice, seat: int, fate: Fate) -> Reaction | None:
    if choice.question == "doublers":
        return Reaction((m.Doubler(seat, kept=not hands.find_player(state, seat).doubler),))
    if choice.card and not choice.question:
        return Reaction((m.Send(choice.card, fate),))
    lot = state.in_slot(choice.slot) if choice.slot else None
    if lot and state.turn and state.turn.seat == seat:
        return Reaction((m.Vote(seat, lot.card, fate, choice.doubled),))
    return None


def _why_press_is_idle(state: State, seat: int) -> str:
    if state.phase != "vote":
        return "no-vote-due"
    if state.turn is None:
        return "no-lot-scanned"
    return "no-slot" if state.turn.seat == seat else "not-your-turn"


def close_round(state: State, choice: Choice) -> Reaction:
    ending = state.phase == "vote" and state.round == ROUNDS and state.box.header.rules == "full"
    if ending and state.by_tokens and choice.question != "doublers":
        return Reaction(choice=Choice(question="doublers"))
    return Reaction((m.EndVoting(),))
