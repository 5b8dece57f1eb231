"""The scorepad, as the table sees it."""

from collections.abc import Mapping, Sequence

from companion.games.lights import Scene
from companion.games.protocol import (
    Choice,
    Game,
    Gesture,
    Listing,
    Move,
    Private,
    Progress,
    Public,
    Reaction,
    Role,
    Settings,
    Standing,
)
from companion.games.scoreboard import controls, lights, rules, traditional, views, words
from companion.games.scoreboard import moves as m
from companion.games.scoreboard.header import PadHeader
from companion.games.scoreboard.seating import suited
from companion.games.scoreboard.state import Pad
from companion.language.message import Message, say


class Scoreboard(Game[PadHeader, Pad]):
    name = "scoreboard"
    title = say("pad.title")
    blurb = say("pad-setup.blurb")
    player_counts = range(1, 7)
    header_type = PadHeader
    move_type = m.AnyMove

    def __init__(self, wordings: traditional.Wordings) -> None:
        self._wordings = wordings

    def default_settings(self, last: Settings, seats: Sequence[int], first: int) -> Settings:
        return suited(last, seats, first, self._wordings)

    def known_titles(self, seats: Sequence[int]) -> Mapping[str, Settings]:
        return traditional.rules(seats)

    def offer(self, seats: Sequence[int]) -> object:
        return {"titles": traditional.rules(seats)}

    def listing(self, header: PadHeader) -> Listing:
        return Listing(header.shown_title, header.wins == "lowest")

    def begin(self, header: PadHeader) -> Pad:
        return rules.begin(header)

    def apply(self, state: Pad, move: Move) -> Pad:
        return rules.apply(state, move)

    def progress(self, state: Pad) -> Progress:
        # Everyone may score at once, and a move names its round, so only the end changes the step.
        return Progress(("play", "tie", "over").index(state.phase), state.revealed, state.phase == "over")

    def result(self, state: Pad) -> Sequence[Standing]:
        players = views.public(state).game.players
        return [Standing(each.seat, each.vp, "winner" if each.won else None, each.won) for each in players]

    def role(self, state: Pad, move: Move) -> Role:
        if isinstance(move, m.Score) and move.repeated:
            return Role.FOLLOWS
        return Role.STAYS if isinstance(move, m.Switch) else Role.STEP

    def public(self, state: Pad, choice: Choice) -> Public:
        return views.public(state)

    def private(self, state: Pad, seat: int) -> Private:
        return views.private(state, seat)

    def holds_secret(self, state: Pad, seat: int) -> bool:
        # Only what everyone can see, or a refused claim would tell of a number not yet entered.
        return state.has_secrets

    def cards(self, state: Pad) -> object:
        return {"rows": views.rows(state)}

    def recap(self, state: Pad) -> object:
        return views.recap(state)

    def announce(self, state: Pad, move: Move) -> Message | None:
        return words.secret_changed(state, move)

    def step_words(self, state: Pad, step: Move) -> Message:
        return words.step(state, step)

    def undo_words(self, before: Pad, after: Pad, step: Move) -> list[Message]:
        return words.undone(before, after, step)

    def press(self, state: Pad, choice: Choice, gesture: Gesture) -> Reaction | None:
        move = controls.meaning(state, gesture)
        return Reaction((move,)) if move else None

    def lights(self, public: Public) -> Scene:
        return lights.scene(public)
