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
# After the address changes. While NetworkManager is busy, it can leave out the network or its password.
_REFRESH_SECONDS = (0, 5, 15, 45)
_ANSWER_SECONDS = 1.0  # For the page to hear that a join has begun, before it loses the network.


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

    def watch(self, playing: bool, now: float) -> None:
        """Called every few seconds. A change of network strands every phone, so it waits for the game."""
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
        return {**msgspec.structs.asdict(self.status), "last_join": self.last_join}

    def join(self, name: str, password: str) -> None:
        """Returns at once, as the caller is about to lose its network. `last_join` says how it went."""
        check_network(name, password)
        if not self._joining.acquire(blocking=False):
            raise Refusal("joining", say("host.already-joining"))
        self.last_join = Join(name)
        threading.Thread(target=self._join, args=(name, password), name="join", daemon=True).start()

    def _join(self, name: str, password: str) -> None:
        outcome = "no-answer"
        try:
            time.sleep(_ANSWER_SECONDS)
            outcome = self._pi.ask("join", name, password)
            self.refresh()
        except Unavailable as fault:
            log.error("%s", fault.message)
        finally:
            log.info("Joining a network: %s", outcome)
            self.last_join, self._known_address = Join(name, outcome), None
            self._joining.release()
