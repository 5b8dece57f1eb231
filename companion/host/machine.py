"""All that the host looks after, put together."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.config import Config
from companion.errors import CompanionError, Unavailable
from companion.host import wled
from companion.host.backups import Backups
from companion.host.key import HostKey
from companion.host.log import RecentLog, without_secrets
from companion.host.pi import Pi
from companion.host.settings import Settings
from companion.host.wifi import WiFi
from companion.network import LOOPBACK, address_towards_network

_WATCH_SECONDS = 3.0
_FOLLOW_SECONDS = 30.0
_SETTLING_SECONDS = 10.0  # A device that crashes the program does so just after it has started.


class HostMachine:
    """`pi` is None on any computer that the installer did not set up, and then so is `wifi`."""

    def __init__(self, settings: Settings, data_dir: Path, pi: Pi | None) -> None:
        self.settings, self.data_dir, self.pi = settings, data_dir, pi
        self.wifi = WiFi(pi) if pi else None
        self.key = HostKey(data_dir, settings.config.host_key)
        self.backups = Backups(data_dir)
        self.run_id = secrets.token_hex(4)  # How a page knows that a restart has happened.
        self.stop_serving: Callable[[], None] = lambda: None
        self.restarting = self.restoring = False
        self.recent_log = RecentLog()
        self.listening_on = LOOPBACK

    def make_first_key(self) -> str | None:
        """A disk that cannot take it must not stop the game."""
        with suppress(Unavailable):
            return None if self.key.value else self.key.renew()
        return None

    def restart(self, restore: bool = False) -> None:
        self.restarting, self.restoring = True, self.restoring or restore
        # After a moment, so that the page hears its answer.
        threading.Timer(0.3, self.stop_serving).start()

    def log(self) -> list[str]:
        """The journal goes back before the last restart, which is where a crash is."""
        with suppress(Unavailable):
            if self.pi:
                return without_secrets(self.pi.ask("log"))
        return without_secrets(self.recent_log.text)

    def watch(
        self, playing: Callable[[], bool], display_link: Callable[[], str], address: Callable[[], str]
    ) -> None:
        """Call once the table is serving."""
        settled = threading.Timer(_SETTLING_SECONDS, self.settings.started_well)
        settled.daemon = True
        settled.start()
        pi, wifi = self.pi, self.wifi
        if pi and wifi:
            # Apart, as a change of network can take a minute.
            _repeat("wifi", lambda: wifi.watch(playing(), time.monotonic()))
            _repeat(
                "announce",
                lambda: pi.announce(playing(), f"{display_link()}\n{address()} {wifi.status}"),
            )

    def follow_lights(self, playing: Callable[[], bool], apply: Callable[[Config], None]) -> None:
        def look() -> None:
            # The network may go while it is being listened to, and the config may be half edited.
            with suppress(OSError, CompanionError):
                if self.settings.config.leds.driver == "wled" and not playing():
                    own_address = address_towards_network(self.listening_on)
                    wled.follow(self.settings, self.data_dir, own_address, apply)

        _repeat("wled", look, _FOLLOW_SECONDS)


def _repeat(name: str, work: Callable[[], None], seconds: float = _WATCH_SECONDS) -> None:
    def run() -> None:
        while True:
            with suppress(Unavailable):  # The installer opens root's socket after the table has started.
                work()
            time.sleep(seconds)

    threading.Thread(target=run, name=name, daemon=True).start()
