"""What Rat Race says to the whole table. What it says to each player is in parts.py."""

from companion.games.phrases import count, listed
from companion.games.protocol import Move
from companion.games.rat_race import moves as m
from companion.games.rat_race.state import SCENES, Outcome, Review, State

TITLE = "Rat Race"
BLURB = "Explain a job that you really had to a curious alien. A storytelling game: nobody wins."

INVENTED_NAME = "The Audience's own"
INVENTED_ALOUD = "Just as the Audience has described it."
LEAF = "Leaf through the Schemas"

OUTCOMES: dict[Outcome, str] = {
    "fate": "The Fate happens",
    "mild": "Mild Benefit",
    "maximum": "Maximum Benefit",
}
_COMPARED: dict[Outcome, str] = {"fate": "beats", "mild": "equals", "maximum": "falls short of"}
_CONSEQUENCES: dict[Outcome, str] = {
    "fate": "It happens, just as the card says.",
    "mild": "Nothing changes, bar a small thank-you.",
    "maximum": "Riches, rank or comfort, alien style.",
}


def label(state: State, move: m.SeatMove) -> str:
    """What a button that makes this move says."""
    review = state.review
    match move:
        case m.Draw(pile="fate"):
            return f"Draw {state.name(state.next_judged)}'s Fate"
        case m.Draw():
            return f"Draw a {move.pile.title()}"
        case m.Choose():
            return "Choose this Schema"
        case m.Invent():
            return "Invent a Schema aloud"
        case m.Defend():
            return "Spend a token" if move.spend else "Spend nothing"
        case m.Applaud(to="worker") if review:
            return f"Add to {state.name(review.worker)}'s pile"
        case m.Applaud() if review:
            return f"Applaud {state.name(review.alien)}"
        case m.Suggest():
            return "Seal the Suggestion"
    return "Show the Suggestion"


def hint(key: str, label: str, hold: bool) -> str:
    return f"{'hold' if hold else 'press'} {key.title()} to {label[0].lower()}{label[1:]}"


def waiting(state: State) -> str:
    if state.turn is None:
        return "The game is over."
    deed = {
        "job": "draw a Job",
        "schema": "pick a Schema" if state.audience_picks_schemas else "draw a Schema",
        "defend": "spend a token, or not",
        "suggest": "seal a Suggestion",
        "fate": "draw a Fate",
    }
    return f"Waiting for {state.name(state.turn)} to {deed[state.phase]}."


def headline(state: State) -> str:
    review, scene = state.review, state.scene
    if review is None:
        return f"{state.name(state.on_stage)}'s ending" if state.on_stage else "The reviews are in"
    worker, liaison = state.name(review.worker), state.name(state.liaison)
    if scene is None:
        return f"{worker} is up for review"
    if scene.schema is None:
        return f"{worker} tells a story"
    if scene.spent is None:
        return f"{state.name(review.alien)} has concerns"
    return f"{liaison} defends {worker}" if scene.spent else f"{liaison} is no help at all"


def advice(state: State) -> str:
    review, scene, liaison = state.review, state.scene, state.name(state.liaison)
    if review is None:
        return _ending_advice(state)
    worker, alien = state.name(review.worker), state.name(review.alien)
    if scene is None:
        return f"{worker}, name a job that you have really held. Then draw a Job card for your first topic."
    if scene.schema is None:
        picks = f"{state.name(review.audience)} picks" if state.audience_picks_schemas else f"{alien} draws"
        return f"A short, everyday scene from that job. When it is told, {picks} a Schema."
    if scene.spent is None:
        return f"{alien} judges the scene through the Schema. Then {liaison} decides whether to help."
    defence = f"{liaison} talks the Alien round." if scene.spent else f"{liaison} is hostile, bored or inept."
    if len(review.scenes) < SCENES:
        return f"{defence} When that is played out, {worker} draws the next Job."
    return f"{defence} Then {alien} seals a secret Suggestion for improving the job."


def _ending_advice(state: State) -> str:
    if state.on_stage is None:
        return (
            f"{state.name(state.liaison)} draws a Fate for each of you in turn. "
            "A Fate rated above your Security happens."
        )
    name = state.name(state.on_stage)
    if review := state.review_of(state.on_stage):
        return (
            f"{state.name(review.alien)} tells what becomes of {name}, from the Suggestion and this outcome."
        )
    tellers = listed([state.name(each.worker) for each in state.reviews])
    return f"{tellers} tell what becomes of {name}. Nobody wins. Thank you for your labour."


def verdict(rating: int, security: int, outcome: Outcome) -> str:
    return f"Rating {rating} {_COMPARED[outcome]} Security {security}. {_CONSEQUENCES[outcome]}"


def applause(state: State, review: Review) -> str | None:
    if review.applause is None:
        return None
    audience = state.name(review.audience)
    if review.applause == "worker":
        return f"{audience} laughed, and added a token to {state.name(review.worker)}'s pile."
    return f"{audience} laughed, and applauded {state.name(review.alien)}."


def undone(after: State, step: Move) -> str:
    assert isinstance(step, m.SeatMove)
    name = after.name(step.seat)
    match step:
        case m.Draw():
            return f"Undone: the {step.pile.title()} is back on its pile, and will be drawn again."
        case m.Defend():
            left = count(after.tokens(step.seat), "token")
            return f"Undone: {name} chooses again whether to spend a token, and has {left}."
        case m.Applaud():
            return f"Undone: {name} has the Audience's token back."
        case m.Suggest():
            return (
                f"Undone: {name}'s Suggestion is unsealed. If it was typed, it is back on their phone alone."
            )
        case m.Lights():
            return f"Undone: {name}'s Suggestion is hidden again, and stays out of the record."
    return f"Undone: {name} picks the Schema again."
