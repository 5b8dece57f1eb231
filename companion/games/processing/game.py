"""Processing, as the table sees it."""

from collections.abc import Collection, Mapping, Sequence

from companion.errors import Refusal
from companion.games.deck_format import Learnt
from companion.games.lights import Beat, Flash, Scene
from companion.games.processing import (
    bots,
    card_views,
    ceremony,
    controls,
    corrections,
    dealer,
    learning,
    lights,
    news,
    recap,
    requests,
    rules,
    scanning,
    views,
)
from companion.games.processing import moves as m
from companion.games.processing.format1 import ProcessingFormat1
from companion.games.processing.refusals import refuse
from companion.games.processing.setups import SETUPS, find_setup, shortfall
from companion.games.processing.sheet import ProcessingDecks
from companion.games.processing.state import State
from companion.games.protocol import (
    Access,
    Choice,
    Game,
    Gesture,
    Holder,
    Listing,
    Move,
    Private,
    Progress,
    Public,
    Reaction,
    Role,
    Seated,
    Settings,
    Standing,
    Words,
)
from companion.language.message import Text, say


class Processing(Game[m.ProcessingHeader, State]):
    name = "processing"
    title = "Processing"
    blurb = say("cards.blurb")
    player_counts = range(3, 7)
    header_type = m.ProcessingHeader
    move_type = m.AnyMove
    deck_format = ProcessingDecks()
    format1 = ProcessingFormat1()
    private_keys = ("covers", "notes")
    has_bots = True
    practice = (
        ("practice", True),
        ("rules", "intro"),
        ("lots", "dealt"),
        ("agendas", "dealt"),
        ("box", "none"),
        ("deck", "starter"),
    )
    last_outcome = "processed"

    def default_settings(self, last: Settings, seats: Sequence[int], first: int) -> Settings:
        settings = {"rules": "full", **last, "overseer": first}
        # A rematch starts from the last game's header, and these were that game's alone.
        settings = {key: value for key, value in settings.items() if key not in ("draft", "notes")}
        if not find_setup(settings["rules"], len(seats), settings.get("mini_races")):
            settings.pop("mini_races", None)
        return settings

    def offer(self, seats: Sequence[int]) -> object:
        return {
            "mini_races": [
                each.mini_races for each in SETUPS if each.players == len(seats) and each.mini_races
            ]
        }

    def check_start(self, state: State, seated: Seated) -> None:
        header = state.box.header
        if lacking := shortfall(header.deck, state.box.setup):
            raise refuse(
                "short-deck",
                lacking=[
                    say(f"processing-refusals.lacking-{pile}", count=short) for pile, short in lacking.items()
                ],
            )
        if header.lots == "dealt" and header.voting == "tokens":
            raise refuse("tokens-need-lots")
        if header.voting == "tokens" and seated.bots:
            raise refuse("tokens-need-hands")
        if header.lots == "dealt" and any(lot.blank for lot in header.deck.lots):
            raise refuse("blank-lots")
        if header.agendas == "dealt" and any(agenda.blank for agenda in header.deck.agendas):
            raise refuse("blank-agendas")
        if header.agendas == "dealt" and seated.phoneless:
            raise refuse("no-phone", names=[state.name(seat) for seat in seated.phoneless])

    def is_practice(self, header: m.ProcessingHeader) -> bool:
        return header.practice

    def listing(self, header: m.ProcessingHeader) -> Listing:
        return Listing(counts=not header.practice)

    def piles(self, header: m.ProcessingHeader) -> Mapping[str, Sequence[str]]:
        return dealer.piles(header)

    def begin(self, header: m.ProcessingHeader) -> State:
        return rules.begin(header)

    def apply(self, state: State, move: Move) -> State:
        return rules.apply(state, move)

    def progress(self, state: State) -> Progress:
        return Progress(state.step, len(state.reveals) + bool(state.undescribed), state.phase == "over")

    def result(self, state: State) -> Sequence[Standing]:
        return [Standing(each.seat, each.vp, each.outcome, each.outcome == "winner") for each in state.finals]

    def deal(self, state: State, piles: Mapping[str, Sequence[str]]) -> Move | None:
        return dealer.deal(state, piles)

    def role(self, state: State, move: Move) -> Role:
        return rules.role(state, move)

    def access(self, move: Move) -> Access:
        if isinstance(move, m.Deal | m.Filing):
            return Access.DEALER
        return Access.SECRET if isinstance(move, m.Secret) else Access.OPEN

    def revise(
        self, state: State, header: m.ProcessingHeader, moves: Sequence[Move], move: Move
    ) -> corrections.Record:
        return corrections.revise(state, moves, move)

    def export(self, header: m.ProcessingHeader, moves: Sequence[Move]) -> corrections.Record:
        return corrections.export(header, moves)

    def public(self, state: State, choice: Choice) -> Public:
        return views.public(state, choice)

    def private(self, state: State, seat: int) -> Private:
        return card_views.private(state, seat)

    def holds_secret(self, state: State, seat: int) -> bool:
        player = state.player(seat)
        return bool(player and player.hand)

    def cards(self, state: State) -> object:
        return card_views.cards(state)

    def recap(self, state: State) -> object:
        return recap.recap(state)

    def known_deck(self, state: State, final: bool) -> Learnt:
        return learning.learnt(state, final)

    def step_words(self, state: State, step: Move) -> Words:
        return news.step(state, step)

    def undo_words(self, before: State, after: State, step: Move) -> Words:
        return news.undone(before, after, step)

    def layout_words(self, state: State) -> Words:
        return news.layout(state)

    def announce(self, state: State, move: Move) -> Words | None:
        return news.announcement(state, move) or None

    def warning(self, state: State, move: Move, refusal: Refusal | None, name: str) -> Text | None:
        return news.warning(move, refusal, name)

    def press(self, state: State, choice: Choice, gesture: Gesture) -> Reaction | None:
        return controls.press(state, choice, gesture)

    def tags(self, state: State) -> Collection[str]:
        return scanning.known_codes(state)

    def scan(self, state: State, choice: Choice, tag: str, holder: Holder | None) -> Reaction | None:
        return scanning.scan(state, choice, tag, holder)

    def request(self, state: State, choice: Choice, move: Move) -> Reaction:
        return requests.request(state, choice, move)

    def lights(self, public: Public) -> Scene:
        return lights.scene(public.game, public.details)

    def flashes(self, before: Public, after: Public) -> Sequence[Flash]:
        return lights.flashes(before.details, after.details)

    def ceremony(self, public: Public) -> Sequence[Beat]:
        return ceremony.beats(public.game, public.details)

    def ceremony_lights(self, public: Public, beat: Beat) -> Scene:
        return lights.staged(public.game, public.details, beat)

    def scores(self, state: State) -> object:
        return recap.recap(state)

    def needs_cards(self, state: State, seat: int) -> bool:
        player = state.player(seat)
        return state.phase == "pick" and player is not None and not player.hand

    def helps_bot(self, state: State, move: Move) -> bool:
        if isinstance(move, m.Hold | m.HoldUnknown):
            return self.needs_cards(state, move.seat)
        return isinstance(move, m.EmptyHand)

    def bot(self, public: Public, private: Private, luck: int) -> Move | None:
        return bots.choose(public.game, public.details, private, luck)
