"""What the screens say of the play: the headline, a line of advice, tallies and the new Overseer."""

from companion.games.processing.state import Reveal, State, Tally
from companion.games.processing.titles import title
from companion.games.protocol import Choice
from companion.language.message import Message, say
from companion.panel import SLOTS


def waiting(state: State) -> Message:
    if voter := state.turn:
        return say("belt.turn", name=voter.name)
    if undescribed := state.undescribed:
        return say("real-belt.describe-agenda", name=undescribed[0].name)
    match state.phase:
        case "over":
            names = [state.name(final.seat) for final in state.finals if final.outcome == "winner"]
            return say("belt.wins" if len(names) == 1 else "belt.share-the-win", names=names)
        case "flip":
            return say("belt.flip")
        case "vote":
            return say("real-belt.tokens")
    names = [player.name for player in state.undecided]
    if len(names) == len(state.players):
        return say(f"belt.waiting-all-{state.phase}")
    return say(f"belt.waiting-{state.phase}", names=names)


def headline(state: State, choice: Choice) -> Message:
    if choice.question == "describe":
        return say("real-belt.describe-lot")
    if choice.question == "doublers":
        return say("real-belt.doublers")
    if choice.card and not choice.question:
        return say("real-belt.where", lot=title(state.box.lots[choice.card]))
    return waiting(state)


def advice(state: State, choice: Choice, slot: str | None) -> Message:
    """One line that teaches what is happening now. `slot` is where a flipped lot would go."""
    if choice.question == "describe" or state.undescribed:
        return say("real-belt.advice-describe")
    if choice.question == "doublers":
        return say("real-belt.advice-doublers")
    if choice.card and not choice.question:
        return say("real-belt.advice-send")
    match state.phase:
        case "flip" if len(state.belt) == len(SLOTS):
            front = state.belt[0]
            lot = title(state.box.lots[front.card])
            return say(f"real-belt.pushed-{front.votes.leader or 'tie'}", lot=lot, slot=slot)
        case "flip" if not state.face_down:
            return say("real-belt.advice-face-up", slot=slot)
        case "flip" if state.shuffles and not state.set_aside:
            return say("real-belt.advice-shuffled", slot=slot)
        case "flip":
            return say("belt.advice-lay", slot=slot)
        case "vote" if state.by_tokens:
            return say("real-belt.advice-tokens")
        case "pick" if state.is_last_round:
            return say("belt.advice-last-pick")
    return say(f"belt.advice-{state.phase}")


def tally(state: State, tally: Tally) -> Message:
    lot = title(state.box.lots[tally.card])
    where = say("belt.in-slot", lot=lot, slot=tally.slot) if tally.slot else lot
    return say(f"belt.went-{tally.fate or 'tie'}", lot=where)


def new_overseer(state: State, reveal: Reveal) -> Message | None:
    if reveal.decided_by is None:
        return None
    vp = next(gain.vp for gain in reveal.gains if gain.seat == reveal.overseer)
    return say(f"review.overseer-{reveal.decided_by}", name=state.name(reveal.overseer), vp=vp)
