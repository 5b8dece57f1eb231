"""What each phone tells its player to do now. It assumes that they have never read the rules."""

from typing import Literal

from msgspec import Struct

from companion.games.phrases import count
from companion.games.rat_race.state import REVIEWS, SCENES, Review, State

Role = Literal["worker", "alien", "audience", "liaison"]

ABOUT: dict[Role, str] = {
    "worker": "Aliens rule Earth, and are reviewing a job that you really had. You tell three short, true "
    "stories about it. Each token on your pile makes you safer at the end.",
    "alien": "You rule Earth, and are reviewing a human job. You are curious, powerful and wrong about "
    "nearly everything. After three stories, you make a secret Suggestion.",
    "audience": "You watch, and have one token for a moment that makes you laugh. "
    "Use it in this review, or lose it.",
    "liaison": "You are the human who explains humans to the Alien, all game. Your seven tokens must last "
    "nine scenes. Each one that you spend protects a Worker; those that you keep protect you.",
}


class Part(Struct, frozen=True):
    title: str
    text: str


def role(state: State, seat: int) -> Role | None:
    """After the reviews, only the Liaison has one."""
    if seat == state.liaison:
        return "liaison"
    review = state.review
    if review is None:
        return None
    return "worker" if seat == review.worker else "alien" if seat == review.alien else "audience"


def part(state: State, seat: int) -> Part:
    review, now = state.review, role(state, seat)
    if review is None or now is None:
        return _ending(state, seat)
    return {"worker": _worker, "alien": _alien, "audience": _audience, "liaison": _liaison}[now](
        state, review
    )


def _worker(state: State, review: Review) -> Part:
    alien, liaison = state.name(review.alien), state.name(state.liaison)
    match state.phase:
        case "job" if not review.scenes:
            return Part(
                "Name a job that you have really held",
                "Any will do, and dull is good. Tell the table what it was, then draw your first topic.",
            )
        case "job":
            return Part(f"Let {liaison} speak", "When the scene has run its course, draw your next topic.")
        case "schema":
            return Part(
                "Tell a short, true story",
                "Describe an everyday moment from your job that fits this card. A minute is plenty.",
            )
        case "defend":
            return Part(
                "Face the Alien", f"Answer {alien}'s questions honestly, and hope that {liaison} helps."
            )
    return Part(
        "Your review is nearly over",
        f"{liaison} has the last word. Then {alien} writes a secret Suggestion about your job.",
    )


def _alien(state: State, review: Review) -> Part:
    worker, liaison = state.name(review.worker), state.name(state.liaison)
    match state.phase:
        case "job" if not review.scenes:
            return Part(f"Welcome {worker}", "Ask what their job was. You have never heard of it.")
        case "job":
            return Part(f"Hear {liaison} out", _reaction(review))
        case "schema":
            then = (
                f"{state.name(review.audience)} will give you"
                if state.audience_picks_schemas
                else "When it is told, draw"
            )
            return Part(f"Listen to {worker}'s story", f"{then} a Schema: your strange way of seeing it.")
        case "defend":
            return Part(
                "Find fault, in character",
                f"You truly believe this Schema. Tell {worker} what was wrong with their story, and why.",
            )
    return Part(
        "Make a secret Suggestion",
        f"Hear {liaison} out first. Then: how would you change {worker}'s job, employer or whole industry? "
        "Nobody sees it until the end.",
    )


def _reaction(review: Review) -> str:
    if review.scenes[-1].spent:
        return "They spent a token, so let yourself be won over, for your own strange reasons."
    return "They spent nothing, so your worst suspicions are confirmed."


def _audience(state: State, review: Review) -> Part:
    worker, alien, liaison = map(state.name, (review.worker, review.alien, state.liaison))
    scene = state.scene
    if state.phase == "schema" and state.audience_picks_schemas:
        return Part(
            f"Pick {alien}'s Schema",
            f"When {worker}'s story is told, give the Alien a strange way of seeing it. "
            "Draw one, choose one or make one up.",
        )
    if review.applause:
        return Part("Enjoy the show", "You have given this review's token. Laughing is still free.")
    if scene is None or scene.schema is None:
        return Part(f"Listen to {worker}", "You can give your token once the Alien starts to judge.")
    if scene.spent is None:
        return Part(
            "Did the Alien make you laugh?",
            f"Applaud {alien}, for glory alone. Or save your token for {liaison}'s defence, "
            f"where it would protect {worker}.",
        )
    last = (
        " This is your last chance." if state.phase == "suggest" else " You may also wait for a later scene."
    )
    return Part(
        "Did that make you laugh?",
        f"If it was {liaison}, add your token to {worker}'s pile. If it was {alien}, applaud.{last}",
    )


def _liaison(state: State, review: Review) -> Part:
    worker, alien = state.name(review.worker), state.name(review.alien)
    scene, tokens = state.scene, state.tokens(state.liaison)
    if scene is None or scene.schema is None:
        return Part(f"Listen to {worker}", f"Soon {alien} will object, and you will choose whether to help.")
    if scene.spent is None:
        if not tokens:
            return Part("You have no tokens left", f"When {alien} has objected, you can only make it worse.")
        scenes = (REVIEWS - state.reviews_closed) * SCENES - len(review.scenes) + 1
        return Part(
            f"Will you stand up for {worker}?",
            f"Let {alien} object first. Then spend a token to defend {worker} well, "
            f"or keep it and be no help. You have {count(tokens, 'token')} for {count(scenes, 'scene')}.",
        )
    if scene.spent:
        return Part(
            f"Defend {worker} well", f"Explain to {alien}, in the Schema's own terms, why this is fine."
        )
    return Part(f"Let {worker} down", f"Answer {alien}, but be hostile, indifferent or hopelessly inept.")


def _ending(state: State, seat: int) -> Part:
    staged, liaison = state.on_stage, state.name(state.liaison)
    if staged is None:
        if seat == state.liaison:
            return Part("Draw the first Fate", "You draw one for each Worker in turn, and your own last.")
        return Part(
            "Await your Fate",
            f"{liaison} draws one for each of you. Your Security is {state.security(seat)}: "
            "a Fate rated above that happens.",
        )
    name, review = state.name(staged), state.review_of(staged)
    if review is None:
        if seat == staged:
            return Part(
                "Hear your ending", "The other three tell it. They remember how you spent your tokens."
            )
        return Part(
            f"Tell {name}'s ending together", "Take turns to say what this outcome means for the Liaison."
        )
    teller = state.name(review.alien)
    if seat == review.alien:
        return Part(
            f"Tell {name}'s ending",
            "You are the Alien again. Say what was done about your Suggestion, and how it led to this.",
        )
    if seat == staged:
        return Part("Hear your ending", f"{teller}, who was your Alien, tells what becomes of you.")
    if seat == state.liaison:
        whose = "your own" if state.next_judged == seat else "the next"
        return Part(f"Let {teller} tell it", f"When {name}'s ending has been told, draw {whose} Fate.")
    return Part(f"Listen to {teller}", f"This is what becomes of {name}.")
