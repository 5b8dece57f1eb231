"""The table's parts, put together, and the views and lights that follow from them.

Only one thread may touch it: see loop.py.
"""

import random
from collections.abc import Callable, Mapping

from companion.config import Config
from companion.games.lights import Beat, Scene
from companion.games.protocol import AnyGame, Private, Public
from companion.language.catalogue import words
from companion.language.message import Text
from companion.storage.store import Store, add_to_log, set_setting
from companion.table.input.controls import Controls
from companion.table.lights.ceremony import Ceremony
from companion.table.lights.painter import Painter
from companion.table.lights.scenes import Cues, Lights, lobby_scene, with_seat_signals
from companion.table.play.bots import Bots
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.moves import Moves
from companion.table.play.practice import Coach
from companion.table.power import Power
from companion.table.screens import log, views
from companion.table.screens.notices import Notices
from companion.table.screens.subscribers import Screens
from companion.table.seats.code import renew_code, table_code
from companion.table.seats.joining import Joining
from companion.table.seats.seating import Seating, Sitter, digest
from companion.table.selftest.monitor import DeviceMonitor
from companion.table.words import news, refuse


def code_key(code: str) -> str:
    """People type codes, so letter case does not matter."""
    return digest(code.upper())


class Table:
    def __init__(
        self,
        store: Store,
        games: Mapping[str, AnyGame],
        config: Config,
        play: Callable[[Painter], None],
        power_off: Callable[[], None] | None = None,
        rng: random.Random | None = None,
    ) -> None:
        rng = rng or random.SystemRandom()
        starts = store.setting("starts", 0)
        store.write(set_setting("starts", starts + 1))
        self.store = store
        self._use_code(table_code(store, config))
        self.problems: dict[str, Text] = {}
        self.unfitted: dict[str, bool] = {}
        self._reader_is_on = config.reader.port != "none"
        self.screens = Screens(starts)
        self._play = play
        self.lights = Lights(config.leds, play)
        self.notices = Notices(store)
        self.power = Power(self.notices, power_off)
        self.seating = Seating(store)
        self.lifecycle = Lifecycle(store, games, self.seating, self.notices, rng)
        self.joining = Joining(store, self.seating, self.lifecycle, self.notices, self.screens)
        self.moves = Moves(store, self.seating, self.lifecycle, self.notices)
        self.monitor = DeviceMonitor(self.lifecycle)
        self.coach = Coach(store)
        self.ceremony = Ceremony()
        self._cues = Cues(self.ceremony)
        self.controls = Controls(
            self.seating,
            self.lifecycle,
            self.joining,
            self.moves,
            self.notices,
            self._cues,
            self.power.shut_down,
        )
        self.bots = Bots(self.seating, self.lifecycle, self.moves, self.controls, self.ceremony, rng)
        self._code_is_fixed = config.table_code is not None
        self._shown: tuple[int, int, Public] | None = None

    def renew_code(self) -> None:
        if self._code_is_fixed:
            raise refuse("fixed-code")
        self._use_code(renew_code(self.store))
        self.notices.post("news", news("code-renewed"))

    def reconfigure(self, config: Config) -> None:
        self._use_code(table_code(self.store, config))
        self._code_is_fixed = config.table_code is not None
        self._reader_is_on = config.reader.port != "none"
        self.lights = Lights(config.leds, self._play)

    def log_in_unfinished(self, said: Text, after: int) -> int | None:
        """Warns whoever resumes the next few games that were put away. Gives the last of them, if any."""
        entry = log.entry([said], warning=True)
        unfinished = self.store.unfinished_logs(after)
        if not unfinished:
            return None
        self.store.write(*(add_to_log(game_id, last + 1, entry) for game_id, last in unfinished))
        return unfinished[-1][0]

    def cards(self) -> object:
        match = self.lifecycle.live()
        return match.game.cards(match.state)

    def publish(self, now: float) -> None:
        self.notices.log.save()
        match = self.lifecycle.match
        public = match.game.public(match.state, match.choice) if match else Public(None, None)
        beats, run = (
            (match.game.ceremony(public), (match.id, match.timeline.rewinds)) if match else ((), None)
        )
        beat = self.ceremony.beat(beats, run, now)
        shared = views.Shared(match.prompt if match else None, public.game, public.details, self._view(beat))
        owns: dict[str, tuple[int | None, views.Own]] = {}
        for seat, sitter in self.seating.sitters.items():
            if sitter.key:
                owns[sitter.key] = seat, self._own(seat)
        # Last, so that a crowd of spectators never delays a seat.
        watching = [each.watch_key for each in self.seating.sitters.values() if each.watch_key]
        owns |= dict.fromkeys([self._code_key, *watching], (None, views.Own()))
        self.screens.publish(shared, owns)
        self._light_up(public, beat, now)

    def set_problem(self, device: str, problem: Text | None, unfitted: bool) -> None:
        """Screens do not warn of a device that was never fitted."""
        self.unfitted[device] = unfitted
        if problem:
            self.problems[device] = problem
        else:
            self.problems.pop(device, None)

    def _use_code(self, code: str) -> None:
        self.code, self._code_key = code, code_key(code)

    def _view(self, beat: Beat | None) -> views.TableView:
        match, playing = self.lifecycle.match, self.lifecycle.playing
        problems = dict(self.problems)
        if self.controls.stuck:
            problems["stuck"] = news("stuck", buttons=sorted(self.controls.stuck))
        if self.monitor.test:
            problems["test"] = news("testing")
        if waiting := self.bots.empty_handed():
            problems["bots"] = news("bot-needs-cards", name=self.seating.name(waiting[0]))
        if left := [each.name for each in self.seating.sitters.values() if each.vacant and not each.bot]:
            problems["left"] = news("seat-vacant", name=left[0])
        return views.TableView(
            game=match.game.name if match else None,
            game_id=match.id if match else None,
            playing=playing,
            seats=[self._seat_view(*each) for each in self.seating.sitters.items()],
            takes_bots=bool(match and match.game.has_bots),
            can_undo=bool(
                match
                and not match.exported
                and match.timeline.last_step
                and (playing or self.lifecycle.players_are_seated)
            ),
            can_redo=match is not None and bool(match.timeline.undone),
            scanning=self.controls.scanning,
            can_scan=self._reader_is_on and not {"reader", "scanner"} & problems.keys(),
            buzzers=self.controls.buzzers,
            notice=self.notices.notice,
            instruction=self.notices.instruction,
            log=(self.notices.log.length, self.notices.log.warnings),
            problems={name: words(each) for name, each in problems.items()},
            faults=[each for name, each in problems.items() if not self.unfitted.get(name)],
            beat=beat,
            coach=bool(match and self.coach.is_on(match)),
            practice=bool(match and match.game.is_practice(match.opening)),
        )

    def _seat_view(self, seat: int, sitter: Sitter) -> views.SeatView:
        claim = self.seating.waiting_claim(seat)
        return views.SeatView(
            seat,
            sitter.name,
            phone=bool(sitter.key),
            bot=sitter.bot,
            claimed=bool(claim),
            unattended=bool(claim and claim.succeeds),
            vacant=sitter.vacant,
            loan=sitter.watch_key and sitter.watch_key[:8],
        )

    def _own(self, seat: int) -> views.Own:
        aside = self.notices.aside[1] if self.notices.aside and self.notices.aside[0] == seat else None
        match = self.lifecycle.match_of(seat)
        private = match.game.private(match.state, seat) if match else Private({"seat": seat, "hand": []})
        return views.Own(private.you, private.moves, words(aside) if aside else None, aside)

    def _light_up(self, public: Public, beat: Beat | None, now: float) -> None:
        match = self.lifecycle.match
        flashes, self._cues.flashes = self._cues.flashes, []
        if match and self._shown and self._shown[:2] == (match.id, match.timeline.rewinds):
            flashes += match.game.flashes(self._shown[2], public)
        self._shown = (match.id, match.timeline.rewinds, public) if match else None
        scanning = self.controls.holding | ({self.controls.scanning} if self.controls.scanning else set())
        claimed = [seat for seat in self.seating.claims if self.seating.waiting_claim(seat)]
        scene = self.monitor.scene() or with_seat_signals(self._scene(public, beat), scanning, claimed)
        self.lights.update(scene, flashes, now)

    def _scene(self, public: Public, beat: Beat | None) -> Scene:
        """An ending stays lit until someone sits down or stands up."""
        match, seats = self.lifecycle.match, list(self.seating.sitters)
        if match and beat:
            return match.game.ceremony_lights(public, beat)
        if not self.lifecycle.playing and not (
            self.lifecycle.players_are_seated and all(map(self.lifecycle.match_of, seats))
        ):
            match = None
        return match.game.lights(public) if match else lobby_scene(seats)
