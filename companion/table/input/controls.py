"""Hands presses and scans to whatever they are meant for: the lobby, undo, a claim or the game."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from companion.errors import CompanionError, Refusal
from companion.games.protocol import Gesture, Holder, NeedsHolder
from companion.language.message import say
from companion.panel import BUTTONS, EXTRA_SEAT_KEYS, PAIRS, SEAT_KEYS, Button, confirming_buttons
from companion.table.input.debounce import Debouncer, Kind
from companion.table.input.repeats import RepeatFilter
from companion.table.lights.scenes import Cues
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.moves import Moves
from companion.table.screens.notices import Notices
from companion.table.seats.joining import Joining
from companion.table.seats.seating import Seating
from companion.table.words import news, refuse

SCANNING_SECONDS = 30.0
STAND_UP_SECONDS = 5.0
SHUTDOWN_SECONDS = 5.0
# How long a seat holds its two extra keys to undo, and to undo what needs confirming.
SEAT_UNDO_SECONDS = 0.45
SEAT_CONFIRM_SECONDS = 3.0

_UNDO, _DOUBLER = BUTTONS["undo"], BUTTONS["doubler"]


class Controls:
    def __init__(
        self,
        seating: Seating,
        lifecycle: Lifecycle,
        joining: Joining,
        moves: Moves,
        notices: Notices,
        cues: Cues,
        shut_down: Callable[[], None],
    ) -> None:
        self._seating, self._lifecycle, self._joining, self._moves = seating, lifecycle, joining, moves
        self._notices, self._cues, self._shut_down = notices, cues, shut_down
        self.debouncer: Debouncer[str] = Debouncer()
        self.buzzers: tuple[int, ...] = ()  # The seats that have a Buzz! buzzer.
        self.stuck: set[str] = set()
        self._scanning_until = math.inf
        self._down: dict[Button, float] = {}
        self._answered: set[Button] = set()  # Down, and already acted on.
        self._used_to_scan: set[Button] = set()
        self._undoing: dict[int, float] = {}  # For each seat with both extra keys down, when that acts.
        self._pairing: tuple[int, str] | None = None  # The seat that chose with a pair, and at which prompt.
        self._repeats = RepeatFilter()
        self._scan_was_ownerless = False
        self._may_stand_until: dict[int, float] = {}

    @property
    def holding(self) -> set[int]:
        """The seats that hold a button down, ready to scan."""
        return {button.seat for button in self._down if button.seat and self._is_holding(button)}

    @property
    def scanning(self) -> int | None:
        return self._lifecycle.live().scanning if self._lifecycle.playing else None

    @property
    def deadline(self) -> float:
        return self._scanning_until

    def expire(self, now: float) -> None:
        if now >= self._scanning_until:
            self._lend(None, now)

    def lend_reader(self, seat: int, wanted: bool, now: float) -> None:
        if self.scanning not in (None, seat):
            raise refuse("reader-busy", name=self._seating.name(self.scanning))
        if wanted and not (self._lifecycle.playing and self._lifecycle.match_of(seat)):
            raise refuse("not-playing")
        self._lend(seat if wanted else None, now)
        self._offer_last_scan_again()

    def _lend(self, seat: int | None, now: float) -> None:
        self._scanning_until = now + SCANNING_SECONDS if seat else math.inf
        if match := self._lifecycle.match:
            match.scanning = seat

    def set_buzzers(self, seats: Collection[int]) -> None:
        self.buzzers = tuple(seats)

    def found_stuck(self, name: str) -> None:
        self.debouncer.found_down(name)
        self.button(name, "stuck", 0.0)

    def button(self, name: str, kind: Kind, now: float) -> None:
        button = BUTTONS[name]
        if kind == "stuck":
            self.stuck.add(name)
            self._let_go(button)
            return
        if kind == "down":
            self._down[button] = now
            # A press that skips a reveal may still begin a move, but is not refused, and frees no seat.
            if self._cues.ceremony.skip() and button.seat in self._seating.sitters:
                (self._used_to_scan if self._lifecycle.playing else self._answered).add(button)
        with self._shown_if_refused(button):
            if kind != "up":
                self._gesture(Gesture(kind, button), now)
                return
            self.stuck.discard(name)
            if self._let_go(button):
                self._gesture(Gesture("tap", button), now)

    def recognises(self, tag: str, whole: bool) -> bool:
        """Whether doubtful text names a card, and could not be part of another card's code."""
        match = self._lifecycle.match
        tags = match.game.tags(match.state) if match and self._lifecycle.playing else ()
        return tag in tags and (whole or not any(tag in other and tag != other for other in tags))

    def scan(self, tag: str, now: float) -> None:
        match = self._lifecycle.match
        if not self._repeats.is_new((tag, match and match.id), now) or not (
            match and self._lifecycle.playing
        ):
            return
        holders = self._holders(now)
        # With two holders the card may need neither. If it needs one, that must not be guessed.
        holder = holders[0] if len(holders) == 1 else None
        self._used_to_scan.update(button for button in self._down if button.seat)
        self._scan_was_ownerless = False
        before = self._notices.notice
        try:
            if reaction := match.game.scan(match.state, match.choice, tag, holder):
                self._moves.react(reaction)
                if holder and not reaction.choice and all(hasattr(move, "seat") for move in reaction.moves):
                    self._cues.accepted(holder.seat)
        except Refusal as refusal:
            self._cues.refused(holder.seat if holder else None)
            if holder is None:
                self._scan_was_ownerless = isinstance(refusal, NeedsHolder)
                crowded = self._scan_was_ownerless and holders
                self._notices.post("refusal", refuse("two-holders").said if crowded else refusal.said)
            elif self._notices.notice is before:
                public = news("card-refused", name=self._seating.name(holder.seat))
                self._notices.post("refusal", public, aside=(holder.seat, refusal.said))

    def _holders(self, now: float) -> list[Holder]:
        held = [name for name, button in BUTTONS.items() if button.seat and self._is_holding(button)]
        # A button that is on its way up gives way to one that is down.
        seats = Counter(BUTTONS[name].seat for name in [*filter(self.debouncer.is_closed, held)] or held)
        if not seats and self.scanning:
            self._scanning_until = now + SCANNING_SECONDS
            return [Holder(self.scanning, "enter")]
        return [
            Holder(seat, "take-back" if buttons > 1 else "enter" if self._seating.is_bot(seat) else "choose")
            for seat, buttons in seats.items()
            if seat
        ]

    def _is_holding(self, button: Button) -> bool:
        # A buzzer's big button is the one to hold for a scan, even if it has just stepped to a lot.
        return button in self._down and (button not in self._answered or button.key == "next")

    def _offer_last_scan_again(self) -> None:
        """Someone told to hold a button may do so with the card still on the reader."""
        if self._scan_was_ownerless:
            self._repeats.forget()

    def _let_go(self, button: Button) -> bool:
        """Whether it was a tap: pressed, and not yet used for anything."""
        tapped = button in self._down and button not in self._answered | self._used_to_scan
        self._down.pop(button, None)
        self._answered.discard(button)
        self._used_to_scan.discard(button)
        return tapped

    @contextmanager
    def _shown_if_refused(self, button: Button) -> Iterator[None]:
        try:
            yield
        except CompanionError as error:
            self._answer(button)
            self._cues.refused(button.seat)
            self._notices.post("refusal", error.said)

    def _answer(self, *buttons: Button) -> None:
        self._answered.update(button for button in buttons if button in self._down)

    def _gesture(self, gesture: Gesture, now: float) -> None:
        button = gesture.button
        if self._chord(gesture, now) or (button in self._answered and gesture.kind != "repeat"):
            return
        if button == _UNDO:
            if gesture.kind in ("tap", "long"):
                self._answer(_UNDO)
                self._undo(confirmed=gesture.kind == "long")
        elif not self._lifecycle.playing:
            self._between_games(gesture, now)
        elif button.seat and not self._lifecycle.match_of(button.seat):
            if gesture.kind == "down":
                raise refuse("not-playing")
        else:
            self._in_game(gesture)

    def _chord(self, gesture: Gesture, now: float) -> bool:
        """Whether the press is part of a two-button signal, or could be about to be."""
        button = gesture.button
        if button in (_UNDO, _DOUBLER) and _UNDO in self._down and _DOUBLER in self._down:
            self._answer(_UNDO, _DOUBLER)
            if now - max(self._down[_UNDO], self._down[_DOUBLER]) >= SHUTDOWN_SECONDS:
                self._let_go(_UNDO)
                self._shut_down()
            return True
        if button.seat and button.key in EXTRA_SEAT_KEYS:
            return self._seat_undo(gesture, button.seat, now)
        if button.seat and gesture.kind == "tap" and self._pair(button, button.seat):
            return True
        if button.seat and button.key != "probe" and self._seating.waiting_claim(button.seat):
            pair = confirming_buttons(button.seat)
            if all(each in self._down for each in pair):
                self._answer(*pair)
                self._joining.approve(button.seat, by=button.seat)
                self._cues.accepted(button.seat)
            elif gesture.kind == "tap" and self._lifecycle.playing:
                # A claim must not be able to silence a seat's buttons, so alone they act on release.
                self._in_game(Gesture("down", button))
            return True
        return self._waits_for_pair(gesture)

    def _pair(self, released: Button, seat: int) -> bool:
        """Two buttons that meant nothing to the game when pressed, and held no scan, stand for a third."""
        if not (self._lifecycle.playing and self._lifecycle.match_of(seat)):
            return False
        # One of the pair may stay down while the other is tapped again.
        spent = self._used_to_scan | (set() if self._is_pairing(seat) else self._answered)
        others = [each for each in self._down if each.seat == seat and each not in spent]
        keys = {each.key for each in (released, *others)}
        for key, pair in PAIRS.items():
            if keys == set(pair):
                self._answer(*others)
                prompt = self._lifecycle.live().prompt
                self._in_game(Gesture("tap", Button(seat, key)))
                self._pairing = seat, prompt
                return True
        return False

    def _is_pairing(self, seat: int | None) -> bool:
        match = self._lifecycle.match
        return bool(self._pairing and match and match.choice.slot and self._pairing == (seat, match.prompt))

    def _waits_for_pair(self, gesture: Gesture) -> bool:
        """After a pair, a press may be the start of another, so it votes only on release."""
        button = gesture.button
        if not (button.key in SEAT_KEYS and self._is_pairing(button.seat)):
            return False
        if gesture.kind == "tap":
            self._in_game(Gesture("down", button))
            self._pairing = None
        return True

    def _seat_undo(self, gesture: Gesture, seat: int, now: float) -> bool:
        """A thumb that rolls from one key to the other holds both for a moment, and means two presses."""
        pair = [Button(seat, key) for key in EXTRA_SEAT_KEYS]
        if not (all(each in self._down for each in pair) and self._lifecycle.match_of(seat)):
            return False
        if gesture.kind == "down":
            self._undoing[seat] = SEAT_UNDO_SECONDS
            return False
        held = now - max(self._down[each] for each in pair)
        if held >= self._undoing.get(seat, math.inf):
            self._answer(*pair)
            confirmed = self._undoing.pop(seat) == SEAT_CONFIRM_SECONDS
            try:
                self._undo(confirmed, by=seat)
            except Refusal as refusal:
                if refusal.code == "confirm":
                    self._undoing[seat] = SEAT_CONFIRM_SECONDS
                raise
        return True

    def _undo(self, confirmed: bool, by: int | None = None) -> None:
        self._moves.undo(confirmed, by=by)
        self._cues.undone()

    def _between_games(self, gesture: Gesture, now: float) -> None:
        button, seat = gesture.button, gesture.button.seat
        # At a taken seat the extra keys wait to be let go, as holding them starts a game or undoes.
        acts_on = "tap" if seat in self._seating.sitters and button.key in EXTRA_SEAT_KEYS else "down"
        if button.key == "doubler" and gesture.kind == "long":
            self._answer(button)
            self._lifecycle.start_again()
        elif button.key == "doubler" and seat and gesture.kind == "tap":
            raise Refusal("hold-it", say("buttons.hold-to-start"))
        elif seat and gesture.kind == acts_on:
            self._answer(button)
            sitter = self._seating.sitters.get(seat)
            if sitter is None:
                self._joining.sit(seat)
            elif (sitter.key or self._lifecycle.match_of(seat)) and self._may_stand_until.pop(
                seat, -math.inf
            ) < now:
                # One idle press must not sign a phone out, or put an ending's lights out.
                self._may_stand_until[seat] = now + STAND_UP_SECONDS
                raise refuse("stand-up", name=sitter.name)
            else:
                self._joining.free(seat)

    def _in_game(self, gesture: Gesture) -> None:
        match, button = self._lifecycle.live(), gesture.button
        if reaction := match.game.press(match.state, match.choice, gesture):
            self._answer(button)
            self._moves.react(reaction)
        elif gesture.kind == "down" and button.seat:
            self._offer_last_scan_again()
