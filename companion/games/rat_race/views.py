"""What may be shown. Each view is built up from public facts, never cut down from the state."""

from msgspec import Struct

from companion.games.protocol import Choice, Private, Public
from companion.games.rat_race import controls, guidance, rules, words
from companion.games.rat_race.cards import LONGEST_TEXT, Card, Fate
from companion.games.rat_race.moves import LONGEST_SUGGESTION, Applauded, SchemaSource
from companion.games.rat_race.state import Outcome, Phase, Scene, State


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


class ReviewView(Struct, frozen=True):
    number: int
    worker: int
    alien: int
    audience: int
    scene_number: int  # 0 until the first Job is drawn.
    scene: Scene | None
    applause: Applauded | None
    applause_text: str | None


class Ending(Struct, frozen=True):
    seat: int
    teller: int | None  # None for the Liaison's, which the other three tell.
    fate: Fate
    title: str
    verdict: str
    suggestion: str | None  # None until shown, and empty if on paper.


class Details(Struct, frozen=True):
    headline: str
    advice: str
    turn: int | None
    liaison: int
    order: tuple[int, ...]  # Of the endings: the Workers, then the Liaison.
    schemas: SchemaSource
    review: ReviewView | None
    leafed_to: Card | None
    buttons: list[controls.Meaning]
    endings: list[Ending]  # The last is being told.
    last_shown: int | None  # The author of the Suggestion that is on the stage.


class You(Struct, frozen=True):
    seat: int
    role: guidance.Role | None
    about: str | None
    part: guidance.Part
    sealed: bool
    suggestion: str | None  # Once its Worker's Fate is drawn.
    unsealed: str | None  # What was typed before an undo, while it waits to be sealed again.
    longest: int  # The most characters that this seat may type now.


def public(state: State, choice: Choice) -> Public:
    review = state.review
    players = [_player(state, seat) for seat in sorted(state.ending_order)]
    details = Details(
        headline=words.headline(state),
        advice=words.advice(state),
        turn=state.turn,
        liaison=state.liaison,
        order=state.ending_order,
        schemas=state.header.schemas,
        review=_review(state),
        leafed_to=state.left("schema").get(choice.card) if choice.card else None,
        buttons=controls.meanings(state, choice),
        endings=[_ending(state, *each) for each in zip(state.ending_order, state.fates, strict=False)],
        last_shown=state.last_shown,
    )
    return Public(GameView(state.phase, review.worker if review else None, players), details)


def _player(state: State, seat: int) -> PlayerView:
    fate = state.fate(seat)
    rating = fate.rating if fate else None
    return PlayerView(
        seat, state.name(seat), state.tokens(seat), state.security(seat), rating, state.outcome(seat)
    )


def _review(state: State) -> ReviewView | None:
    review = state.review
    if review is None:
        return None
    return ReviewView(
        number=state.reviews_closed + 1,
        worker=review.worker,
        alien=review.alien,
        audience=review.audience,
        scene_number=len(review.scenes),
        scene=state.scene,
        applause=review.applause,
        applause_text=words.applause(state, review),
    )


def _ending(state: State, seat: int, fate: Fate) -> Ending:
    review, outcome = state.review_of(seat), state.outcome(seat)
    assert outcome is not None
    return Ending(
        seat=seat,
        teller=review.alien if review else None,
        fate=fate,
        title=words.OUTCOMES[outcome],
        verdict=words.verdict(fate.rating, state.security(seat), outcome),
        suggestion=review.suggestion if review and review.shown else None,
    )


def private(state: State, seat: int) -> Private:
    role, own = guidance.role(state, seat), state.review_by(seat)
    sealing = state.phase == "suggest" and state.turn == seat
    you = You(
        seat=seat,
        role=role,
        about=guidance.ABOUT[role] if role else None,
        part=guidance.part(state, seat),
        sealed=own is not None and own.suggestion is not None,
        suggestion=own.suggestion if own and state.fate(own.worker) else None,
        unsealed=state.copies.get(seat) if sealing else None,
        longest=LONGEST_SUGGESTION if sealing else LONGEST_TEXT,
    )
    return Private(you, list(rules.legal_moves(state, seat)))
