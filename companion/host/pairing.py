"""Giving a TV the table code: it shows four digits, and someone at the table types them."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from companion.errors import NotFound
from companion.language.message import say

SECONDS = 300
_COLLECTING_SECONDS = 30
MOST_FOR_ONE_ADDRESS = 3
# Few enough that a mistyped digit is unlikely to let in someone else's screen.
MOST_WAITING = 20


@dataclass
class Offer:
    digits: str
    ticket: str  # Known only to the TV, as anyone in the room can read the digits.
    address: str
    expires: float
    code: str | None = None


class Pairing:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._offers: list[Offer] = []
        self._lock = threading.Lock()

    def offer(self, address: str) -> Offer:
        """At a limit, the oldest offer of the address that has most gives way."""
        with self._lock:
            offers = self._live()
            taken = {each.digits for each in offers}
            while (digits := f"{secrets.randbelow(10_000):04}") in taken:
                pass
            offers.append(Offer(digits, secrets.token_urlsafe(24), address, self._clock() + SECONDS))
            addresses = [each.address for each in offers]
            busiest = max(addresses, key=addresses.count)
            if addresses.count(busiest) > MOST_FOR_ONE_ADDRESS or len(offers) > MOST_WAITING:
                del offers[addresses.index(busiest)]
            return offers[-1]

    def find(self, digits: str) -> Offer | None:
        with self._lock:
            return next((each for each in self._live() if each.digits == digits), None)

    def grant(self, offer: Offer, code: str) -> None:
        """The TV only asks now and then, so an offer that was about to expire must wait for it."""
        with self._lock:
            offer.code = code
            offer.expires = max(offer.expires, self._clock() + _COLLECTING_SECONDS)

    def collect(self, ticket: str) -> str | None:
        """The table code, once the digits have been typed."""
        with self._lock:
            for offer in self._live():
                if secrets.compare_digest(offer.ticket.encode(), ticket.encode()):
                    return offer.code
        raise NotFound(say("tv.expired"))

    def _live(self) -> list[Offer]:
        self._offers = [each for each in self._offers if each.expires > self._clock()]
        return self._offers
