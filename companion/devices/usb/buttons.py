"""The USB devices whose keys are buttons. The USB wiring is kept here, as it follows them about."""

import contextlib
import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from companion.devices.buttons.router import Key, Router
from companion.devices.buttons.wiring import save
from companion.devices.device import DeviceProblem, Listener
from companion.devices.usb.bus import BUZZ, Bus, Plugged
from companion.devices.usb.driver import UsbDriver
from companion.devices.usb.lamps import Show, lamp
from companion.devices.usb.wiring import (
    BUZZERS_IN_A_SET,
    PAGE,
    Place,
    UsbWiring,
    buzzer_keys,
    load_usb_wiring,
    place_of,
)
from companion.language.message import Message, say
from companion.panel import BUTTONS
from companion.paths import USB_WIRING_NAME

log = logging.getLogger(__name__)

# A macro pad's press can be shorter than the debouncer's idea of noise, and so can one that was read late.
SHORTEST_PRESS_SECONDS = 0.008


def missing(wiring: UsbWiring, place: Place) -> DeviceProblem:
    seats = wiring.seats_of(place)
    cause = (
        say("devices.usb-seats-missing", port=place.usb, seats=seats, count=len(seats))
        if seats
        else say("devices.usb-missing", port=place.usb)
    )
    return DeviceProblem(cause, say("devices.usb-missing-fix"))


class UsbButtons(UsbDriver):
    def __init__(
        self,
        buses: Sequence[Bus],
        router: Router,
        listener: Listener,
        data_dir: Path,
        is_reader: Callable[[Plugged], bool],
    ) -> None:
        super().__init__("usb", buses, listener)
        self._router, self._is_reader, self._path = router, is_reader, data_dir / USB_WIRING_NAME
        self._lock = threading.RLock()
        self._damage: DeviceProblem | None = None
        try:
            self.wiring = load_usb_wiring(data_dir)
        except DeviceProblem as problem:
            self.wiring, self._damage = UsbWiring(), problem
        self._saved = self.wiring
        router.wire(Key, self.wiring.keys)
        self._plugged: Sequence[Plugged] | None = None
        self._seen: set[Place] = set()
        self._lent: Collection[str] | None = None
        self._pressed_at: dict[Key, float] = {}
        self._releases: dict[Key, float] = {}
        self._show: Show | None = None
        self._lamp_seats: dict[tuple[Plugged, int], int] = {}
        self._lamps: dict[tuple[Plugged, int], bool] = {}

    def change(self, edit: Callable[[UsbWiring], UsbWiring]) -> None:
        """Saves the change and then applies it. Raises OSError, or what `edit` raises."""
        with self._lock:
            wiring = edit(self.wiring)
            if wiring != self.wiring or self._damage:
                save(wiring, self._path)
            self._saved, self._damage = wiring, None
            self._use(wiring)
        self.look_now()

    def open_also(self, keyboards: Collection[str] | None) -> None:
        """While the wiring is learnt: every game controller, and the keyboards on these ports."""
        self._lent = keyboards
        self.look_now()

    def is_open(self, key: Key) -> bool:
        return place_of(key) in map(place_of, self.opened.copy())

    def play(self, show: Show) -> None:
        self._show = show
        if self._lamp_seats:
            self._wake()

    def close(self) -> None:
        super().close()
        self._router.wire(Key, {})

    def _use(self, wiring: UsbWiring) -> None:
        self.wiring = wiring
        self._router.wire(Key, wiring.keys)

    def _choose(self, plugged: Sequence[Plugged]) -> Collection[Plugged]:
        with self._lock:
            wiring, playing = self.wiring, self._listener.is_playing()
            for device in plugged:
                if device not in (self._plugged or ()) and not self._is_reader(device):
                    wiring = wiring.after_arrival(device, plugged, self._seen if playing else None)
            if self._plugged is None and not playing:
                wiring = wiring.with_lone_set_first(plugged)
            self._plugged = plugged
            self._use(wiring)
        self._seen.update(map(place_of, plugged))
        places, lent = wiring.places(), self._lent
        wanted = [
            device
            for device in plugged
            if not self._is_reader(device)
            and (
                place_of(device) in places
                or device.kind == "buzz"
                or (lent is not None and (device.kind != "keyboard" or device.port in lent))
            )
        ]
        self._find_lamps(wanted)
        self.description = _describe([each for each in wanted if place_of(each) in places])
        return wanted

    def _find_lamps(self, devices: Sequence[Plugged]) -> None:
        found = {}
        for device in devices:
            buttons = self.wiring.buttons_of(place_of(device)) if device.kind == "buzz" else {}
            for buzzer in range(1, BUZZERS_IN_A_SET + 1):
                seats = (BUTTONS[buttons[key]].seat for key in buzzer_keys(buzzer) if key in buttons)
                if seat := next(filter(None, seats), None):
                    found[device, buzzer] = seat
        if found != self._lamp_seats:
            self._lamp_seats = found
            self._listener.buzzers(sorted(set(found.values())))

    def _other_problem(self) -> DeviceProblem | None:
        if self._damage:
            return self._damage
        present = set(map(place_of, self._plugged or ()))
        places = self.wiring.places()
        seatless = any(place.model == BUZZ and place not in places for place in present)
        for place in places:
            # Buzzers need no set-up, so a set that stays in the cupboard tonight is not missed.
            expected = place.model != BUZZ or place in self._seen or seatless
            if expected and place not in present and not place.usb.startswith(PAGE):
                return missing(self.wiring, place)
        return None

    def _found_down(self, device: Plugged, key: str) -> None:
        self._router.found_down(Key(device.port, key, device.model))

    def _key(self, device: Plugged, key: str, down: bool) -> None:
        source, now = Key(device.port, key, device.model), time.monotonic()
        if not down:
            self._releases[source] = self._pressed_at.pop(source, -math.inf) + SHORTEST_PRESS_SECONDS
            self._release_due(now)
            return
        if device.kind == "buzz" and not self._listener.is_playing():
            self._seat_spare_buzzer(device, key)
        if self._releases.pop(source, None) is None:
            self._router.edge(source, True)
        self._pressed_at[source] = time.monotonic()

    def _seat_spare_buzzer(self, device: Plugged, key: str) -> None:
        with self._lock:
            if key not in self.wiring.buttons_of(place_of(device)) and self._lent is None:
                plugged = self._plugged or ()
                self._use(self.wiring.after_arrival(device, plugged).with_lone_set_first(plugged))
                self._next_look = -math.inf

    def _release_due(self, now: float) -> None:
        for source in [each for each, at in self._releases.items() if at <= now]:
            del self._releases[source]
            self._router.edge(source, False)

    def _tick(self, now: float) -> float:
        self._release_due(now)
        next_change = self._light_lamps(now)
        self._keep_wiring()
        return min([next_change, *self._releases.values()])

    def _keep_wiring(self) -> None:
        with self._lock:
            if self.wiring is self._saved or self._damage:
                return
            changed, self._saved = self.wiring != self._saved, self.wiring
            try:
                if changed:
                    save(self.wiring, self._path)
            except OSError as error:
                # The buttons work all the same, and the table names a failing disk itself.
                log.warning("The USB wiring could not be saved: %s", error.strerror)

    def _light_lamps(self, now: float) -> float:
        next_change = math.inf
        for device, buzzer in self._lamp_seats.keys() | self._lamps.keys():
            on, seat = False, self._lamp_seats.get((device, buzzer))
            if self._show and seat:
                on, until = lamp(self._show, seat, now)
                next_change = min(next_change, until)
            self._light(device, buzzer, on)
        return next_change

    def _light(self, device: Plugged, buzzer: int, on: bool) -> None:
        if device in self.opened and self._lamps.get((device, buzzer)) != on:
            # A lamp that cannot be lit stops no game. The doctor names it.
            with contextlib.suppress(OSError):
                self.opened[device].bus.light(device, buzzer, on)
                self._lamps[device, buzzer] = on

    def _close_device(self, device: Plugged) -> None:
        for buzzer in range(1, BUZZERS_IN_A_SET + 1):
            if self._lamps.get((device, buzzer)):
                self._light(device, buzzer, False)
            self._lamps.pop((device, buzzer), None)
        super()._close_device(device)


def _describe(devices: Sequence[Plugged]) -> Message:
    named = [say("devices.on-port", name=each.name, port=each.port) for each in devices]
    return say("devices.in-use", devices=named) if named else say("devices.none-in-use")
