"""Everything about a game in play, and what follows from it."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from companion.games.rat_race.cards import Card, Fate, Pile
from companion.games.rat_race.moves import Applauded, RatRaceHeader

REVIEWS = 3
SCENES = 3  # In each review.
LIAISON_TOKENS = 7
HIGHEST_SECURITY = SCENES + 1

Phase = Literal["job", "schema", "defend", "suggest", "fate", "over"]
Outcome = Literal["fate", "mild", "maximum"]

INVENTED = ""  # The id of a Schema that is not in the deck.


class Scene(Struct, frozen=True):
    job: Card
    schema: Card | None = None
    spent: bool | None = None  # None until the Liaison has chosen.


class Review(Struct, frozen=True):
    worker: int
    alien: int
    audience: int
    scenes: tuple[Scene, ...] = ()
    applause: Applauded | None = None
    suggestion: str | None = None  # None until sealed, and empty if on paper.
    shown: bool = False
    real_job: str = ""

    @property
    def spent(self) -> int:
        return sum(bool(scene.spent) for scene in self.scenes)


class State(Struct, frozen=True):
    header: RatRaceHeader
    reviews: tuple[Review, ...]
    fates: tuple[Fate, ...] = ()  # Those drawn, in the order of `ending_order`.
    owed: Pile | None = None  # Drawn from, and not yet dealt.
    copies: Mapping[int, str] = {}  # What each seat last typed as its Suggestion.
    last_shown: int | None = None  # Whose Suggestion was shown last, since the latest Fate.
    cheers: int = 0
    cheered_by: int | None = None
    step: int = 0

    @property
    def liaison(self) -> int:
        return self.header.liaison

    @property
    def reviews_closed(self) -> int:
        return sum(review.suggestion is not None for review in self.reviews)

    @property
    def review(self) -> Review | None:
        """The one that is open."""
        return next((review for review in self.reviews if review.suggestion is None), None)

    @property
    def scene(self) -> Scene | None:
        """The open review's latest, which lasts until the next Job is drawn."""
        review = self.review
        return review.scenes[-1] if review and review.scenes else None

    @property
    def phase(self) -> Phase:
        review, scene = self.review, self.scene
        if review is None:
            return "over" if len(self.fates) == len(self.ending_order) else "fate"
        if scene and scene.spent is None:
            return "defend" if scene.schema else "schema"
        return "suggest" if len(review.scenes) == SCENES else "job"

    @property
    def audience_picks_schemas(self) -> bool:
        return self.header.schemas == "audience"

    @property
    def turn(self) -> int | None:
        """Whose move the table is waiting for."""
        review, phase = self.review, self.phase
        if review is None or phase == "defend":
            return None if phase == "over" else self.liaison
        if phase == "job":
            return review.worker
        return review.audience if phase == "schema" and self.audience_picks_schemas else review.alien

    @property
    def ending_order(self) -> tuple[int, ...]:
        return (*(review.worker for review in self.reviews), self.liaison)

    @property
    def on_stage(self) -> int | None:
        """Whose ending is being told."""
        return self.ending_order[len(self.fates) - 1] if self.fates else None

    @property
    def next_judged(self) -> int:
        return self.ending_order[len(self.fates)]

    def name(self, seat: int) -> str:
        return next(player.name for player in self.header.players if player.seat == seat)

    def review_of(self, worker: int | None) -> Review | None:
        return next((review for review in self.reviews if review.worker == worker), None)

    def review_by(self, alien: int) -> Review | None:
        return next((review for review in self.reviews if review.alien == alien), None)

    def tokens(self, seat: int) -> int:
        """A Worker's pile, or what the Liaison has left."""
        if review := self.review_of(seat):
            return review.spent + (review.applause == "worker")
        return LIAISON_TOKENS - sum(review.spent for review in self.reviews)

    def security(self, seat: int) -> int:
        return liaison_security(self.tokens(seat)) if seat == self.liaison else self.tokens(seat)

    def fate(self, seat: int) -> Fate | None:
        return dict(zip(self.ending_order, self.fates, strict=False)).get(seat)

    def outcome(self, seat: int) -> Outcome | None:
        fate, security = self.fate(seat), self.security(seat)
        if fate is None:
            return None
        return "fate" if fate.rating > security else "mild" if fate.rating == security else "maximum"

    def taken(self, pile: Pile) -> list[str]:
        """The ids of the cards that have left this pile, in order."""
        scenes = [scene for review in self.reviews for scene in review.scenes]
        cards = self.fates if pile == "fate" else [s.job if pile == "job" else s.schema for s in scenes]
        return [card.id for card in cards if card and card.id != INVENTED]

    def reshuffles(self, pile: Pile) -> int:
        return len(self.taken(pile)) // len(self.header.deck.pile(pile))

    def left(self, pile: Pile) -> dict[str, Card]:
        """What the pile holds, in the sheet's order, which says nothing of the shuffle."""
        cards = self.header.deck.pile(pile)
        gone = self.taken(pile)[self.reshuffles(pile) * len(cards) :]
        return {card.id: card for card in cards if card.id not in gone}


def liaison_security(tokens_left: int) -> int:
    return 1 if tokens_left <= 1 else 2 if tokens_left <= 4 else 3
