"""What the seats' buttons mean. One list serves presses, lights and screens."""

from collections.abc import Iterator

from msgspec import Struct

from companion.games.protocol import Choice, Gesture, Reaction
from companion.games.rat_race import moves as m
from companion.games.rat_race import rules, suggestions, words
from companion.games.rat_race.refusals import refuse
from companion.games.rat_race.state import State
from companion.language.message import Message, say
from companion.panel import SEAT_KEYS


class Meaning(Struct, frozen=True):
    seat: int
    key: str
    label: Message
    move: m.SeatMove | None  # None leafs through the Schemas.
    hold: bool = False


def meanings(state: State, choice: Choice) -> list[Meaning]:
    """Once the game is over, the buttons belong to the lobby."""
    seats = [] if state.phase == "over" else sorted(state.ending_order, key=lambda seat: seat != state.turn)
    return [meaning for seat in seats for meaning in _seat_meanings(state, choice, seat)]


def _seat_meanings(state: State, choice: Choice, seat: int) -> Iterator[Meaning]:
    # No seat's next step is on the button of its last, so a double tap cannot make both.
    for move in rules.legal_moves(state, seat):
        hold = False
        match move:
            case m.Choose() if move.card != choice.card:
                continue
            case m.Draw(pile="schema") if choice.card:
                continue
            case m.Show() if state.review_by(seat) is not state.review_of(state.on_stage):
                continue
            case m.Draw(pile="fate") | m.Show():
                key, hold = "probe", True
            case m.Suggest() | m.Applaud(to="alien"):
                key = "probe"
            case m.Invent() | m.Defend(spend=False):
                key = "process"
            case _:
                key = "free"
        yield Meaning(seat, key, words.label(state, move), move, hold)
        if isinstance(move, m.Invent):
            yield Meaning(seat, "probe", say("rat-race.leaf"), None)


def press(state: State, choice: Choice, gesture: Gesture) -> Reaction | None:
    seat = gesture.button.seat
    if seat is None or gesture.kind == "repeat":
        return None
    if seat not in state.ending_order:
        return Reaction((m.Cheer(seat),)) if gesture.kind == "down" else None
    if gesture.button.key not in SEAT_KEYS and gesture.kind != "tap":
        # A buzzer's other two keys may be on their way to an undo.
        return None
    own = list(_seat_meanings(state, choice, seat))
    if not own:
        raise refuse("idle-seat", state, name=state.name(seat))
    meaning = next((each for each in own if each.key == gesture.button.key), None)
    if meaning is None or (meaning.hold and gesture.kind == "tap"):
        hints = [_hint(each) for each in own]
        raise refuse("hold-it" if meaning else "idle-button", name=state.name(seat), meanings=hints)
    if gesture.kind != ("long" if meaning.hold else "down"):
        return None
    if meaning.move is None:
        return Reaction(choice=Choice(card=_next_schema(state, choice.card)))
    return Reaction(suggestions.sealing(state, meaning.move))


def _hint(meaning: Meaning) -> Message:
    key = say(f"rat-race.key-{meaning.key}")
    return say(
        "rat-refusals.hint-hold" if meaning.hold else "rat-refusals.hint-press", key=key, label=meaning.label
    )


def _next_schema(state: State, card: str | None) -> str:
    left = list(state.left("schema"))
    return left[(left.index(card) + 1) % len(left) if card in left else 0]
