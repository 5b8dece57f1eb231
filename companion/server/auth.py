"""Who is calling, with a limit on guessing the table code or a PIN."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

from companion.errors import CompanionError
from companion.language.message import say
from companion.table.screens.subscribers import Audience, Screens
from companion.table.seats.code import LONGEST_CODE
from companion.table.seats.seating import PIN_MARK, digest
from companion.table.table import code_key

K = TypeVar("K")
V = TypeVar("V")

GUESSES = 10
GUESS_SECONDS = 60.0
_MOST_REMEMBERED = 1000


class Unauthorised(CompanionError):
    def __init__(self) -> None:
        super().__init__("unauthorised", say("link.signed-out"))


class TooManyGuesses(CompanionError):
    def __init__(self) -> None:
        super().__init__("too-many-guesses", say("link.too-many-guesses"))


def bearer(authorization: str) -> str:
    """The secret in an Authorization header, or "" if it has none."""
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


class Auth:
    """Guessers are limited by address. Seats, and devices that have shown the code, are never held up."""

    def __init__(self, screens: Screens, clock: Callable[[], float] = time.monotonic) -> None:
        self._screens, self._clock = screens, clock
        self._wrong: OrderedDict[str, list[float]] = OrderedDict()
        # By host name too, or a website that pointed its own name at the table would share a phone's trust.
        self._trusted: OrderedDict[tuple[str, str], Audience] = OrderedDict()
        self._lock = threading.Lock()

    def admit(self, authorization: str, address: str, host: str) -> Audience:
        if not (secret := bearer(authorization)):
            raise Unauthorised
        is_code = len(secret) <= LONGEST_CODE
        audience = self._screens.audience(code_key(secret) if is_code else digest(secret))
        if not is_code and PIN_MARK not in secret:
            if audience is None:
                raise Unauthorised
            return audience
        if not (audience and self._trusted.get((address, host)) is audience):
            self.guess(address, right=audience is not None)
        if audience is None:
            raise Unauthorised
        if is_code:
            with self._lock:
                _remember(self._trusted, (address, host), audience)
        return audience

    def guess(self, address: str, right: bool) -> None:
        """Counts a wrong guess. After too many, even a right one is refused."""
        with self._lock:
            now = self._clock()
            wrong = [at for at in self._wrong.get(address, ()) if at > now - GUESS_SECONDS]
            if len(wrong) >= GUESSES:
                raise TooManyGuesses
            if not right:
                _remember(self._wrong, address, [*wrong, now])


def _remember(memory: OrderedDict[K, V], key: K, value: V) -> None:
    memory[key] = value
    if len(memory) > _MOST_REMEMBERED:
        memory.popitem(last=False)
