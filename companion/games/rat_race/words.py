"""What Rat Race says to the whole table. What it says to each player is in guidance.py."""

from companion.games.protocol import Move
from companion.games.rat_race import moves as m
from companion.games.rat_race.state import SCENES, Review, State
from companion.language.message import Message, say


def label(state: State, move: m.SeatMove) -> Message:
    """What a button that makes this move says."""
    review = state.review
    match move:
        case m.Draw(pile="fate"):
            return say("rat-race.draw-fate", name=state.name(state.next_judged))
        case m.Draw():
            return say("rat-race.draw-job" if move.pile == "job" else "rat-race.draw-schema")
        case m.Choose():
            return say("rat-race.choose-this")
        case m.Invent():
            return say("rat-race.invent-aloud")
        case m.Defend():
            return say("rat-race.spend" if move.spend else "rat-race.spend-nothing")
        case m.Applaud(to="worker") if review:
            return say("rat-race.add-to-pile", name=state.name(review.worker))
        case m.Applaud() if review:
            return say("rat-race.applaud", name=state.name(review.alien))
        case m.Suggest():
            return say("rat-race.seal")
    return say("rat-race.show")


def waiting(state: State) -> Message:
    if state.turn is None:
        return say("rat-refusals.waiting-over")
    phase = "pick" if state.phase == "schema" and state.audience_picks_schemas else state.phase
    return say(f"rat-refusals.waiting-{phase}", name=state.name(state.turn))


def headline(state: State) -> Message:
    review, scene = state.review, state.scene
    if review is None:
        if state.on_stage:
            return say("rat-race.headline-ending", name=state.name(state.on_stage))
        return say("rat-race.headline-reviews-in")
    worker, liaison = state.name(review.worker), state.name(state.liaison)
    if scene is None:
        return say("rat-race.headline-review", worker=worker)
    if scene.schema is None:
        return say("rat-race.headline-story", worker=worker)
    if scene.spent is None:
        return say("rat-race.headline-concerns", alien=state.name(review.alien))
    if scene.spent:
        return say("rat-race.headline-defends", liaison=liaison, worker=worker)
    return say("rat-race.headline-no-help", liaison=liaison)


def advice(state: State) -> Message:
    review, scene, liaison = state.review, state.scene, state.name(state.liaison)
    if review is None:
        return _ending_advice(state)
    worker, alien = state.name(review.worker), state.name(review.alien)
    if scene is None:
        return say("rat-race.advice-name-job", worker=worker)
    if scene.schema is None and state.audience_picks_schemas:
        return say("rat-race.advice-story-pick", audience=state.name(review.audience))
    if scene.schema is None:
        return say("rat-race.advice-story-draw", alien=alien)
    if scene.spent is None:
        return say("rat-race.advice-judge", alien=alien, liaison=liaison)
    defence = "helped" if scene.spent else "let-down"
    if len(review.scenes) < SCENES:
        return say(f"rat-race.advice-next-{defence}", liaison=liaison, worker=worker)
    return say(f"rat-race.advice-last-{defence}", liaison=liaison, alien=alien)


def _ending_advice(state: State) -> Message:
    if state.on_stage is None:
        return say("rat-race.advice-fates", liaison=state.name(state.liaison))
    name = state.name(state.on_stage)
    if review := state.review_of(state.on_stage):
        return say("rat-race.advice-ending", alien=state.name(review.alien), name=name)
    tellers = [state.name(each.worker) for each in state.reviews]
    return say("rat-race.advice-final", tellers=tellers, name=name)


def applause(state: State, review: Review) -> Message | None:
    if review.applause is None:
        return None
    rewarded = state.name(review.worker if review.applause == "worker" else review.alien)
    return say(f"rat-race.laughed-{review.applause}", audience=state.name(review.audience), name=rewarded)


def _kind(step: Move) -> str:
    match step:
        case m.Draw():
            return step.pile
        case m.Defend():
            return "defence"
        case m.Applaud():
            return "applause"
        case m.Suggest():
            return "seal"
        case m.Show():
            return "show"
    return "pick"


def named(state: State, step: Move) -> Message:
    """What an undo would take back."""
    assert isinstance(step, m.SeatMove)
    return say(f"rat-refusals.step-{_kind(step)}", name=state.name(step.seat))


def undone(after: State, step: Move) -> Message:
    assert isinstance(step, m.SeatMove)
    name, tokens = after.name(step.seat), after.tokens(step.seat)
    return say(f"rat-refusals.undone-{_kind(step)}", name=name, count=tokens)
