"""The headline, the advice and the tallies, in words."""

from companion.games.phrases import listed
from companion.games.processing.cards import Fate
from companion.games.processing.state import ROUNDS, Reveal, State, Tally
from companion.games.protocol import Choice
from companion.panel import SLOTS

_DONE: dict[Fate, str] = {"process": "processed", "probe": "probed", "free": "freed"}


def waiting(state: State) -> str:
    names = [player.name for player in state.undecided]
    undecided = "everyone" if len(names) == len(state.players) else listed(names)
    if state.phase == "over":
        winners = [state.name(final.seat) for final in state.finals if final.outcome == "winner"]
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}."
    if state.phase == "draft":
        return f"Waiting for {undecided} to choose what to pass."
    if state.phase == "flip":
        return "Flip a lot and scan it."
    if undescribed := state.undescribed:
        return f"Show your agendas, and describe {undescribed[0].name}'s."
    if state.phase == "pick":
        return f"Waiting for {undecided} to pick an agenda."
    voter = state.turn
    return f"It is {voter.name}'s turn to vote." if voter else "Vote with your tokens."


def headline(state: State, choice: Choice) -> str:
    if choice.question == "describe":
        return "A new lot. Describe it on any screen."
    if choice.question == "doublers":
        return "Who still has a doubler?"
    if choice.card:
        return f"Where does {state.box.lots[choice.card].name} go?"
    return waiting(state)


def advice(state: State, choice: Choice, slot: str | None) -> str:
    """One line that teaches what is happening now. `slot` is where a flipped lot would go."""
    if choice.question == "describe" or state.undescribed:
        return "Tap what the card shows. You will not be asked about it again."
    if choice.question == "doublers":
        return "An unused doubler is worth 2 VP. Press your own button to change your answer, then hold ×2."
    if choice.card:
        return "Press that fate's button at any seat."
    match state.phase:
        case "draft":
            return "Keep agendas that want the same things, and pass on the odd one out."
        case "flip" if len(state.belt) == len(SLOTS):
            front = state.belt[0]
            goes = _destination(front.votes.leader)
            return f"The belt is full, so {state.box.lots[front.card].name} leaves slot {slot}: it {goes}."
        case "flip" if not state.face_down:
            return f"The face-down lots are gone, so take the oldest face-up one. Lay it in slot {slot}."
        case "flip" if state.shuffles and not state.set_aside:
            return f"The deck is now the lots from earlier rounds, shuffled. Lay the next in slot {slot}."
        case "flip":
            return f"Lay it in slot {slot}."
        case "vote" if state.by_tokens:
            return "When a lot meets its fate, scan it and press that fate. Hold ×2 to close the round."
        case "vote":
            return "Choose a lot, then a fate. A full lot goes to the fate with most votes."
        case "pick" if state.round < ROUNDS:
            return "Your pick scores this round's lots and is then gone, so save one for later if it suits."
        case "pick":
            return "Your pick scores this round's lots. Whoever ends with most Mad CAO cannot win."
    return "Tap Play again, or hold ×2."


def _destination(fate: Fate | None) -> str:
    return f"is {_DONE[fate]}" if fate else "is tied, and goes under the deck, face up"


def tally(state: State, tally: Tally) -> str:
    where = f" ({tally.slot})" if tally.slot else ""
    return f"{state.box.lots[tally.card].name}{where} {_destination(tally.fate)}."


def new_overseer(state: State, reveal: Reveal) -> str:
    if reveal.decided_by is None:
        return ""
    name = state.name(reveal.overseer)
    vp = next(gain.vp for gain in reveal.gains if gain.seat == reveal.overseer)
    return {
        "vp": f"{name} gained most, {vp} VP, and is the Overseer.",
        "mad": f"Of those who gained {vp} VP, {name} has most Mad CAO, and is the Overseer.",
        "seat": f"Tied on {vp} VP and on Mad CAO, {name} comes first from the last Overseer's left, "
        "and is the Overseer.",
    }[reveal.decided_by]
