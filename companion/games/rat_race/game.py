"""Rat Race, as the table sees it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from companion.games.lights import Beat, Flash, Scene
from companion.games.protocol import (
    Access,
    Choice,
    Game,
    Gesture,
    Move,
    Private,
    Progress,
    Public,
    Reaction,
    Role,
    Settings,
    Standing,
)
from companion.games.rat_race import controls, dealer, lights, rules, suggestions, views, words
from companion.games.rat_race import moves as m
from companion.games.rat_race.sheet import RatRaceDecks, ShippedLoader
from companion.games.rat_race.state import REVIEWS, State
from companion.language.message import Message, say


class RatRace(Game[m.RatRaceHeader, State]):
    name = "rat-race"
    title = say("rat-race.title")
    blurb = say("rat-rules.blurb")
    player_counts = range(4, 7)  # Any beyond four are guests.
    header_type = m.RatRaceHeader
    move_type = m.AnyMove

    def __init__(self, load_shipped: ShippedLoader) -> None:
        self.deck_format = self._decks = RatRaceDecks(load_shipped)

    @cached_property
    def _shipped(self) -> views.Shipped:
        deck = self._decks.shipped_deck()
        return {(each.name, each.text): each.id for each in (*deck.jobs, *deck.schemas, *deck.fates)}

    def default_settings(self, last: Settings, seats: Sequence[int], first: int) -> Settings:
        """The Liaison tells no stories of their own, so the part moves on among the same four each game."""
        settings = {key: value for key, value in last.items() if key != "order"}
        if not seats or "liaison" not in last:
            return settings | {"liaison": first}
        order = last.get("order")
        played = [last["liaison"], *(order if isinstance(order, Sequence) else ())]
        cast = sorted(sorted(seats, key=lambda seat: (seat not in played, seat))[: REVIEWS + 1])
        liaison = next((seat for seat in cast if seat > last["liaison"]), cast[0])
        cast.remove(liaison)
        return settings | {"liaison": liaison} | ({"order": cast} if len(cast) == REVIEWS else {})

    def piles(self, header: m.RatRaceHeader) -> Mapping[str, Sequence[str]]:
        return dealer.piles(header.deck)

    def begin(self, header: m.RatRaceHeader) -> State:
        return rules.begin(header)

    def apply(self, state: State, move: Move) -> State:
        return rules.apply(state, move)

    def progress(self, state: State) -> Progress:
        reveals = len(state.fates) + sum(review.shown for review in state.reviews)
        return Progress(state.step, reveals, state.phase == "over")

    def result(self, state: State) -> Sequence[Standing]:
        return [Standing(seat, state.security(seat), state.outcome(seat)) for seat in state.ending_order]

    def deal(self, state: State, piles: Mapping[str, Sequence[str]]) -> Move | None:
        return dealer.deal(state, piles)

    def role(self, state: State, move: Move) -> Role:
        if isinstance(move, m.Keep | m.NameJob | m.Cheer):
            return Role.STAYS
        return Role.FOLLOWS if isinstance(move, m.Deal) else Role.STEP

    def access(self, move: Move) -> Access:
        if isinstance(move, m.Deal | m.Keep):
            return Access.DEALER
        secret = isinstance(move, m.Show | m.SuggestOnPaper) or (isinstance(move, m.Suggest) and move.text)
        return Access.SECRET if secret else Access.OPEN

    def is_redone_by_owner(self, move: Move) -> bool:
        return isinstance(move, m.Show)

    def export(
        self, header: m.RatRaceHeader, moves: Sequence[Move]
    ) -> tuple[m.RatRaceHeader, Sequence[Move]]:
        return header, suggestions.without_secrets(moves)

    def public(self, state: State, choice: Choice) -> Public:
        return views.public(state, choice, self._shipped)

    def private(self, state: State, seat: int) -> Private:
        return views.private(state, seat)

    def holds_secret(self, state: State, seat: int) -> bool:
        return suggestions.holds_secret(state, seat)

    def cards(self, state: State) -> object:
        return {"schemas": [views.card(each, self._shipped) for each in state.left("schema").values()]}

    def recap(self, state: State) -> object:
        return self.public(state, Choice())

    def step_words(self, state: State, step: Move) -> Message:
        return words.named(state, step)

    def undo_words(self, before: State, after: State, step: Move) -> Message:
        return words.undone(after, step)

    def layout_words(self, state: State) -> Message:
        return words.waiting(state)

    def press(self, state: State, choice: Choice, gesture: Gesture) -> Reaction | None:
        return controls.press(state, choice, gesture)

    def request(self, state: State, choice: Choice, move: Move) -> Reaction:
        return Reaction(suggestions.sealing(state, move))

    def lights(self, public: Public) -> Scene:
        return lights.scene(public.game, public.details)

    def flashes(self, before: Public, after: Public) -> Sequence[Flash]:
        return lights.flashes(before, after)

    def ceremony(self, public: Public) -> Sequence[Beat]:
        return lights.ceremony(public.details)

    def ceremony_lights(self, public: Public, beat: Beat) -> Scene:
        return lights.ceremony_scene(public.game, public.details, beat)
