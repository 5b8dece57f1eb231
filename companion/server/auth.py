"""Who is calling, with a limit on guessing the table code or a PIN."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from companion.errors import CompanionError
from companion.table.screens.subscribers import Audience, Screens
from companion.table.seats.code import LONGEST_CODE
from companion.table.seats.seating import PIN_MARK, digest
from companion.table.table import code_key

GUESSES = 10
GUESS_SECONDS = 60.0
_MOST_REMEMBERED = 1000


class Unauthorised(CompanionError):
    def __init__(self) -> None:
        super().__init__("unauthorised", "This device is not signed in. Scan the table's join code.")


class TooManyGuesses(CompanionError):
    def __init__(self) -> None:
        super().__init__("too-many-guesses", "Too many wrong codes or PINs. Wait a minute, and try again.")


class Auth:
    """Guessers are limited by address. Seats, and devices that have shown the code, are never held up."""

    def __init__(self, screens: Screens, clock: Callable[[], float] = time.monotonic) -> None:
        self._screens, self._clock = screens, clock
        self._wrong: OrderedDict[str, list[float]] = OrderedDict()
        # By host name too, or a website that pointed its own name at the table would share a phone's trust.
        self._trusted: OrderedDict[tuple[str, str], Audience] = OrderedDict()
        self._lock = threading.Lock()

    def admit(self, authorization: str, address: str, host: str) -> Audience:
        scheme, _, secret = authorization.partition(" ")
        secret = secret.strip()
        if scheme.lower() != "bearer" or not secret:
            raise Unauthorised
        is_code = len(secret) <= LONGEST_CODE
        audience = self._screens.audience(code_key(secret) if is_code else digest(secret))
        if not is_code and PIN_MARK not in secret:
            if audience is None:
                raise Unauthorised
            return audience
        with self._lock:
            if audience and self._trusted.get((address, host)) is audience:
                return audience
            now = self._clock()
            wrong = [at for at in self._wrong.get(address, ()) if at > now - GUESS_SECONDS]
            if len(wrong) >= GUESSES:
                raise TooManyGuesses
            if audience is None:
                self._wrong[address] = [*wrong, now]
            elif is_code:
                self._trusted[address, host] = audience
            for remembered in (self._trusted, self._wrong):
                if len(remembered) > _MOST_REMEMBERED:
                    remembered.popitem(last=False)
        if audience is None:
            raise Unauthorised
        return audience
