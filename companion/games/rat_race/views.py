"""What may be shown. Each view is built up from public facts, never cut down from the state."""

from collections.abc import Mapping

from msgspec import Struct

from companion.games.protocol import Choice, Private, Public
from companion.games.rat_race import controls, guidance, rules, words
from companion.games.rat_race.cards import LONGEST_TEXT, Card, Fate
from companion.games.rat_race.moves import LONGEST_SUGGESTION, Applauded, Cheer, SchemaSource
from companion.games.rat_race.state import INVENTED, Outcome, Phase, Scene, State
from companion.language.message import Message, Text, say

Shipped = Mapping[tuple[str, str], str]  # The id of each of our own cards, by its name and text.


class PlayerView(Struct, frozen=True):
    seat: int
    name: str
    tokens: int
    security: int
    fate_rating: int | None
    outcome: Outcome | None


class GameView(Struct, frozen=True):
    """The documented state, which `companion replay --json` prints too."""

    phase: Phase
    worker: int | None
    players: list[PlayerView]


class CardView(Struct, frozen=True, omit_defaults=True):
    """`name` and `text` are as the deck has them, and `said` is the same two in the reader's language."""

    id: str
    name: str
    text: str
    said: tuple[Text, Text]
    rating: int | None = None


class SceneView(Struct, frozen=True):
    job: CardView
    schema: CardView | None
    spent: bool | None


class ReviewView(Struct, frozen=True):
    number: int
    worker: int
    alien: int
    audience: int
    scene_number: int  # 0 until the first Job is drawn.
    scene: SceneView | None
    applause: Applauded | None
    applause_text: Message | None


class Ending(Struct, frozen=True):
    seat: int
    teller: int | None  # None for the Liaison's, which the other three tell.
    fate: CardView
    title: Message
    verdict: Message
    suggestion: str | None  # None until shown, and empty if on paper.


class Details(Struct, frozen=True):
    headline: Message
    advice: Message
    turn: int | None
    liaison: int
    order: tuple[int, ...]  # Of the endings: the Workers, then the Liaison.
    schemas: SchemaSource
    review: ReviewView | None
    leafed_to: CardView | None
    buttons: list[controls.Meaning]
    endings: list[Ending]  # The last is being told.
    last_shown: int | None  # The author of the Suggestion that is on the stage.
    real_jobs: dict[int, str]
    cheers: int
    cheered_by: int | None


class You(Struct, frozen=True):
    seat: int
    role: guidance.Role | None
    about: Message | None
    part: guidance.Part
    sealed: bool
    suggestion: str | None  # Once its Worker's Fate is drawn.
    unsealed: str | None  # What was typed before an undo, while it waits to be sealed again.
    longest: int  # The most characters that this seat may type now.


def public(state: State, choice: Choice, shipped: Shipped) -> Public:
    review, leafed_to = state.review, state.left("schema").get(choice.card) if choice.card else None
    players = [_player(state, seat) for seat in sorted(state.ending_order)]
    details = Details(
        headline=words.headline(state),
        advice=words.advice(state),
        turn=state.turn,
        liaison=state.liaison,
        order=state.ending_order,
        schemas=state.header.schemas,
        review=_review(state, shipped),
        leafed_to=card(leafed_to, shipped) if leafed_to else None,
        buttons=controls.meanings(state, choice),
        endings=[
            _ending(state, *each, shipped) for each in zip(state.ending_order, state.fates, strict=False)
        ],
        last_shown=state.last_shown,
        real_jobs={each.worker: each.real_job for each in state.reviews if each.real_job},
        cheers=state.cheers,
        cheered_by=state.cheered_by,
    )
    return Public(GameView(state.phase, review.worker if review else None, players), details)


def card(printed: Card, shipped: Shipped) -> CardView:
    """An owner's card stays as typed, even if it borrows the name of one of ours."""
    said: tuple[Text, Text] = printed.name, printed.text
    if printed.id == INVENTED:
        said = say("rat-race.invented"), printed.text or say("rat-race.invented-aloud")
    elif ours := shipped.get((printed.name, printed.text)):
        said = say(f"day-job.{ours}-name"), say(f"day-job.{ours}-text")
    rating = printed.rating if isinstance(printed, Fate) else None
    return CardView(printed.id, printed.name, printed.text, said, rating)


def _scene(scene: Scene, shipped: Shipped) -> SceneView:
    return SceneView(
        card(scene.job, shipped), card(scene.schema, shipped) if scene.schema else None, scene.spent
    )


def _player(state: State, seat: int) -> PlayerView:
    fate = state.fate(seat)
    rating = fate.rating if fate else None
    return PlayerView(
        seat, state.name(seat), state.tokens(seat), state.security(seat), rating, state.outcome(seat)
    )


def _review(state: State, shipped: Shipped) -> ReviewView | None:
    review = state.review
    if review is None:
        return None
    return ReviewView(
        number=state.reviews_closed + 1,
        worker=review.worker,
        alien=review.alien,
        audience=review.audience,
        scene_number=len(review.scenes),
        scene=_scene(state.scene, shipped) if state.scene else None,
        applause=review.applause,
        applause_text=words.applause(state, review),
    )


def _ending(state: State, seat: int, fate: Fate, shipped: Shipped) -> Ending:
    review, outcome = state.review_of(seat), state.outcome(seat)
    assert outcome is not None
    return Ending(
        seat=seat,
        teller=review.alien if review else None,
        fate=card(fate, shipped),
        title=say(f"rat-race.outcome-{outcome}"),
        verdict=say(f"rat-race.verdict-{outcome}", rating=fate.rating, security=state.security(seat)),
        suggestion=review.suggestion if review and review.shown else None,
    )


def private(state: State, seat: int) -> Private:
    if seat not in state.ending_order:
        return Private({"seat": seat}, [Cheer(seat)])
    role, own = guidance.role(state, seat), state.review_by(seat)
    sealing = state.phase == "suggest" and state.turn == seat
    you = You(
        seat=seat,
        role=role,
        about=say(f"rat-parts.about-{role}") if role else None,
        part=guidance.part(state, seat),
        sealed=own is not None and own.suggestion is not None,
        suggestion=own.suggestion if own and state.fate(own.worker) else None,
        unsealed=state.copies.get(seat) or None if sealing else None,
        longest=LONGEST_SUGGESTION if sealing else LONGEST_TEXT,
    )
    return Private(you, list(rules.legal_moves(state, seat)))
