"""`companion serve --simulate`, with the far ends of its devices driven from standard input.

The simulator's routes would add their own time. Each line is answered with when it took effect.
SYNC_SECONDS in the environment slows every write down, as an SD card would.
"""

import os
import sys
import threading
import time
from typing import Any

from companion.cli import serve
from companion.devices.fitted import Devices
from companion.devices.leds.driver import Animation
from companion.games.labels import label
from companion.storage.guarded import GuardedStore


class WiredDevices(Devices):
    _lit = 0.0
    _newest: Animation | None = None

    def start(self) -> None:
        leds = self.simulated.leds
        assert leds is not None
        send = leds.writebytes2

        def timed_send(data: bytes) -> None:
            send(data)
            if self._newest and not self._lit:
                self._lit = time.monotonic()

        leds.writebytes2 = timed_send  # type: ignore[method-assign]
        super().start()
        threading.Thread(target=self._obey, daemon=True).start()

    def play(self, animation: Animation) -> None:
        def painted(now: float) -> tuple[bytes, float]:
            if painted is self._wanted:
                self._newest = animation
            return animation(now)

        self._wanted: Animation | None = painted
        assert self._leds
        self._leds.play(painted)

    def _obey(self) -> None:
        buttons, reader = self.simulated.buttons, self.simulated.reader
        assert buttons and reader
        for line in sys.stdin:
            verb, _, name = line.strip().partition(" ")
            if verb == "lit":
                print(self._lit, flush=True)
                continue
            self._wanted, self._newest, self._lit = None, None, 0.0
            at = time.monotonic()
            if verb == "scan":
                reader.send(f"{label('starter', name)}\r".encode())
            else:
                buttons.set(name, verb == "down")
            print(at, flush=True)


class SlowStore(GuardedStore):
    def write(self, *statements: Any) -> None:
        super().write(*statements)
        time.sleep(float(os.environ["SYNC_SECONDS"]))


if __name__ == "__main__":
    vars(serve)["Devices"] = WiredDevices
    if "SYNC_SECONDS" in os.environ:
        vars(serve)["GuardedStore"] = SlowStore
    serve.serve()
