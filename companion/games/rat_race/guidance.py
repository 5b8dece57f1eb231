"""What each phone tells its player to do now. It assumes that they have never read the rules."""

from typing import Literal

from msgspec import Struct

from companion.games.rat_race.state import REVIEWS, SCENES, Review, State
from companion.language.message import Message, say

Role = Literal["worker", "alien", "audience", "liaison"]


class Part(Struct, frozen=True):
    title: Message
    text: Message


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
    blanks: dict[str, object] = {"liaison": state.name(state.liaison)}
    if review is None or now is None:
        moment, staged = _ending(state, seat), state.on_stage or seat
        told = state.review_of(staged)
        blanks |= {"name": state.name(staged), "security": state.security(seat)}
        blanks |= {"alien": state.name(told.alien)} if told else {}
    else:
        moment = f"{now}-{_MOMENTS[now](state, review)}"
        scenes = (REVIEWS - state.reviews_closed) * SCENES - len(review.scenes) + 1
        cast = {"worker": review.worker, "alien": review.alien, "audience": review.audience}
        blanks |= {each: state.name(its) for each, its in cast.items()}
        blanks |= {"count": state.tokens(state.liaison), "scenes": say("rat-parts.scenes", count=scenes)}
    return Part(say(f"rat-parts.title-{moment}", **blanks), say(f"rat-parts.text-{moment}", **blanks))


def _worker(state: State, review: Review) -> str:
    return state.phase if review.scenes else "start"


def _alien(state: State, review: Review) -> str:
    if not review.scenes:
        return "start"
    if state.phase == "job":
        return "won-over" if review.scenes[-1].spent else "confirmed"
    return "given" if state.phase == "schema" and state.audience_picks_schemas else state.phase


def _audience(state: State, review: Review) -> str:
    scene = state.scene
    if state.phase == "schema" and state.audience_picks_schemas:
        return "pick"
    if review.applause:
        return "given"
    if scene is None or scene.schema is None:
        return "listen"
    if scene.spent is None:
        return "alien"
    return "last" if state.phase == "suggest" else "either"


def _liaison(state: State, _: Review) -> str:
    scene = state.scene
    if scene is None or scene.schema is None:
        return "listen"
    if scene.spent is None:
        return "choose" if state.tokens(state.liaison) else "broke"
    return "defend" if scene.spent else "let-down"


_MOMENTS = {"worker": _worker, "alien": _alien, "audience": _audience, "liaison": _liaison}


def _ending(state: State, seat: int) -> str:
    staged = state.on_stage
    if staged is None:
        return "draw-first" if seat == state.liaison else "await"
    review = state.review_of(staged)
    if review is None:
        return "hear-three" if seat == staged else "tell-together"
    if seat == review.alien:
        return "tell"
    if seat == staged:
        return "hear"
    if seat == state.liaison:
        return "draw-own" if state.next_judged == seat else "draw-next"
    return "listen"
