"""Who sits where, which phone speaks for them, and how a seat moves to another phone."""

import hashlib
import math
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from companion.errors import Malformed
from companion.storage.database import Statement
from companion.storage.store import Store, set_seat
from companion.table.words import SEAT_NAMES, refuse

LONGEST_NAME = 24
CLAIM_SECONDS = 90.0
PIN_MARK = "."  # Joins a token to its PIN, and is in no token.


class Sitter(Struct, frozen=True, omit_defaults=True):
    name: str
    since: int  # The id of the first game that they could have played in.
    key: str | None = None  # The digest of their phone's token.
    bot: bool = False
    game_id: int | None = None  # The game whose secrets are theirs to see.


class Asker(Struct, frozen=True):
    """A device that asks for a seat, with the claim that it was given when it first asked."""

    address: str = ""
    claim: str | None = None


@dataclass
class Claim:
    """A new phone's wish to have a seat, which the table must confirm."""

    key: str  # The digest of what that phone shows when it asks again.
    name: str | None
    address: str
    expires: float
    approved: bool = False

    def is_from(self, asker: Asker, name: str | None) -> bool:
        """Once it is approved, the same request from the same address is enough."""
        if asker.claim is None:
            return self.approved and (asker.address, name) == (self.address, self.name)
        return secrets.compare_digest(self.key, digest(asker.claim))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_secret() -> str:
    """Longer than any table code, so that the two are never confused."""
    return secrets.token_urlsafe(32)


def clean_name(name: str | None) -> str | None:
    """None where no name was given."""
    cleaned = " ".join(unicodedata.normalize("NFC", name or "").split())
    if len(cleaned) > LONGEST_NAME:
        raise Malformed(f"A name is at most {LONGEST_NAME} characters. Shorten it.")
    if any(unicodedata.category(each) == "Cc" or each in "\u202d\u202e" for each in cleaned):
        raise Malformed("That name has a control character in it. Type it again.")
    return cleaned or None


class Seating:
    def __init__(self, store: Store) -> None:
        self._store = store
        decoded = {seat: msgspec.json.decode(text, type=Sitter) for seat, text in store.seats().items()}
        self.sitters = dict(sorted(decoded.items()))
        self.claims: dict[int, Claim] = {}

    def name(self, seat: int) -> str:
        return self.sitters[seat].name if seat in self.sitters else SEAT_NAMES[seat]

    def is_bot(self, seat: int) -> bool:
        return seat in self.sitters and self.sitters[seat].bot

    def statements(self, changes: Mapping[int, Sitter | None]) -> list[Statement]:
        return [set_seat(seat, sitter) for seat, sitter in changes.items()]

    def accept(self, changes: Mapping[int, Sitter | None]) -> None:
        """For changes whose statements have been written."""
        merged = {**self.sitters, **changes}
        self.sitters = {seat: sitter for seat, sitter in sorted(merged.items()) if sitter}

    def put(self, seat: int, sitter: Sitter | None) -> None:
        self._store.write(set_seat(seat, sitter))
        self.accept({seat: sitter})
        self.claims.pop(seat, None)

    def open_claim(self, seat: int, name: str | None, address: str, now: float) -> str:
        # One at a time, so that the table always knows whose claim it is confirming.
        if seat in self.claims:
            raise refuse("claim-pending", name=self.name(seat))
        secret = new_secret()
        self.claims[seat] = Claim(digest(secret), name, address, now + CLAIM_SECONDS)
        return secret

    def waiting_claim(self, seat: int) -> Claim | None:
        claim = self.claims.get(seat)
        return claim if claim and not claim.approved else None

    @property
    def deadline(self) -> float:
        return min((claim.expires for claim in self.claims.values()), default=math.inf)

    def expire(self, now: float) -> None:
        self.claims = {seat: claim for seat, claim in self.claims.items() if claim.expires > now}
