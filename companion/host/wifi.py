"""When the Pi changes network: the hotspot opens and closes by itself, and the host may join another."""

import logging
import threading
import time
from collections.abc import Callable

import msgspec
from msgspec import Struct

from companion.errors import Malformed, Refusal, Unavailable
from companion.host.pi import Pi
from companion.host.root import is_joinable
from companion.language.message import say
from companion.network import LOOPBACK, local_address

log = logging.getLogger(__name__)

HOTSPOT_ADDRESS = "10.42.0.1"
OFFLINE_SECONDS = 60.0  # Long enough for Wi-Fi that has only stumbled.
LOOK_AGAIN_SECONDS = 180.0
TELLING_SECONDS = 90.0  # For the host's phone to find the table again, and be told its next address.
# After the address changes. While NetworkManager is busy, it can leave out the network or its password.
_REFRESH_SECONDS = (0, 5, 15, 45)
_ANSWER_SECONDS = 1.0  # For the page to hear of a join, before it loses the network.


class Hotspot(Struct):
    name: str
    password: str


class Status(Struct):
    name: str | None = None
    on_hotspot: bool = False
    hotspot: Hotspot | None = None


class Join(Struct):
    name: str
    outcome: str = "joining"
    address: str | None = None  # The table's, on that network.


def check_network(name: str, password: str) -> None:
    if not is_joinable(name, ""):
        raise Malformed(say("host.bad-network-name"))
    if not is_joinable(name, password):
        raise Malformed(say("host.bad-network-password"))


class WiFi:
    def __init__(self, pi: Pi, address: Callable[[], str] = local_address) -> None:
        self.status = Status()
        self.last_join: Join | None = None
        self._pi, self._address = pi, address
        self._known_address: str | None = None
        self._since = 0.0
        self._refreshes: list[float] = []
        self._joining = threading.Lock()
        self._told = threading.Event()
        self._playing = False

    def watch(self, playing: bool, now: float) -> None:
        """Called every few seconds. A change of network strands every phone, so it waits for the game."""
        self._playing = playing
        if self._joining.locked():
            return
        address = self._address()
        if address != self._known_address:
            self._known_address, self._since = address, now
            self._refreshes = [now + delay for delay in _REFRESH_SECONDS]
        if self._refreshes and self._refreshes[0] <= now:
            self.refresh()
            del self._refreshes[0]
        if playing or not self.status.hotspot:
            return
        if address == LOOPBACK and now - self._since >= OFFLINE_SECONDS:
            log.info("No known network answers, so the hotspot opens")
            self._since = now
            self._pi.ask("open-hotspot")
        elif self.status.on_hotspot and now - self._since >= LOOK_AGAIN_SECONDS:
            self._since = now
            self._pi.ask("leave-hotspot")

    def refresh(self) -> None:
        self.status = msgspec.convert(self._pi.ask("status"), Status)

    def report(self) -> dict[str, object]:
        """For the host. A join that was waiting to tell them the next address now goes ahead."""
        join = self.last_join
        if join and join.address:
            self._told.set()
        return {**msgspec.structs.asdict(self.status), "last_join": join}

    def join(self, name: str, password: str) -> None:
        """Returns at once, as the caller is about to lose its network. `last_join` says how it went."""
        check_network(name, password)
        if not self._joining.acquire(blocking=False):
            raise Refusal("joining", say("host.already-joining"))
        self.last_join = Join(name)
        self._told.clear()
        threading.Thread(target=self._join, args=(name, password), name="join", daemon=True).start()

    def _join(self, name: str, password: str) -> None:
        ended = Join(name, "no-answer")
        try:
            ended = self._move(name, password)
            self.refresh()
        except Unavailable as fault:
            log.error("%s", fault.message)
        finally:
            log.info("Joining a network: %s", ended.outcome)
            self.last_join, self._known_address = ended, None
            self._joining.release()

    def _move(self, name: str, password: str) -> Join:
        """Many phones cannot look up a .local name, so the Pi first brings back its address."""
        if self.status.name not in (None, name):
            tried = self._ask("try", name, password)
            if tried.outcome != "joined":
                return tried
            self.last_join = Join(name, address=tried.address)
            self._told.wait(TELLING_SECONDS)
            if self._playing:
                # To wait would be to drop every phone in the middle of the game's ending.
                return Join(name, "game-began")
        return self._ask("join", name, password)

    def _ask(self, action: str, name: str, password: str) -> Join:
        time.sleep(_ANSWER_SECONDS)
        return Join(name, **self._pi.ask(action, name, password))
