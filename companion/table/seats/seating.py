"""Who sits where, which phone speaks for them, and how a seat moves to another phone."""

import hashlib
import math
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Malformed
from companion.history.past import Occupant
from companion.language.message import say
from companion.names import fold_name
from companion.storage.database import Statement
from companion.storage.store import Store, set_seat
from companion.table.words import SEAT_NAMES, refuse

LONGEST_NAME = 24
CLAIM_SECONDS = 90.0
OBJECTION_SECONDS = 30.0  # For anyone to say no to a claim that nobody is there to allow.
PIN_MARK = "."  # Joins a token to its PIN, and is in no token.
WATCH_MARK = "-watching"  # After a token that has a PIN, it opens what is public, for the lock screen.


class Sitter(Struct, frozen=True, omit_defaults=True):
    name: str
    since: int  # The id of the first game that they could have played in.
    key: str | None = None  # The digest of their phone's token.
    bot: bool = False
    game_id: int | None = None  # The game whose secrets are theirs to see.
    watch_key: str | None = None  # Set while the token needs a PIN.
    vacant: bool = False  # No person belongs here: it is a bot's own seat, or its player has left.
    one_game: bool = False  # A practice round's bot, which leaves when that is over.

    @property
    def stays(self) -> bool:
        """Whether they are there for the next game."""
        return (self.bot and not self.one_game) or not self.vacant

    @property
    def occupant(self) -> Occupant:
        return Occupant(self.name, self.bot, self.vacant)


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
    succeeds: float | None = None  # When it does so by itself.

    def count_down(self, now: float) -> None:
        if self.succeeds is None:
            self.succeeds, self.expires = now + OBJECTION_SECONDS, now + CLAIM_SECONDS

    def seconds_left(self, now: float) -> int | None:
        return None if self.succeeds is None else max(math.ceil(self.succeeds - now), 0)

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


def signed_in(sitter: Sitter, token: str | None, pin: str | None = None) -> Sitter:
    """The sitter with this token as their only way in, or with none."""
    if token and pin:
        return replace(sitter, key=digest(f"{token}{PIN_MARK}{pin}"), watch_key=digest(token + WATCH_MARK))
    return replace(sitter, key=token and digest(token), watch_key=None)


def clean_name(name: str | None) -> str | None:
    """None where no name was given."""
    cleaned = " ".join(unicodedata.normalize("NFC", name or "").split())
    if len(cleaned) > LONGEST_NAME:
        raise Malformed(say("table-refusals.name-long", most=LONGEST_NAME))
    if any(unicodedata.category(each) == "Cc" or each in "\u202d\u202e" for each in cleaned):
        raise Malformed(say("table-refusals.name-control"))
    if cleaned and not fold_name(cleaned):
        raise Malformed(say("table-refusals.name-invisible"))
    return cleaned or None


class Seating:
    def __init__(self, store: Store) -> None:
        self._store = store
        decoded = {seat: msgspec.json.decode(text, type=Sitter) for seat, text in store.seats().items()}
        self.sitters = dict(sorted(decoded.items()))
        self.claims: dict[int, Claim] = {}

    def name(self, seat: int) -> str:
        return self.sitters[seat].name if seat in self.sitters else SEAT_NAMES[seat]

    def name_for(self, seat: int, typed: str | None, otherwise: str, *also_taken: str) -> str:
        """A name that no other seat goes by. One that was not typed is given a number if it needs one."""
        taken = {fold_name(each.name) for other, each in self.sitters.items() if other != seat}
        taken.update(map(fold_name, also_taken))
        if typed and fold_name(typed) in taken:
            raise refuse("name-taken", name=typed)
        numbered = (f"{otherwise} {number}" if number > 1 else otherwise for number in count(1))
        return typed or next(name for name in numbered if fold_name(name) not in taken)

    def is_bot(self, seat: int) -> bool:
        return seat in self.sitters and self.sitters[seat].bot

    def statements(self, changes: Mapping[int, Sitter | None]) -> list[Statement]:
        return [set_seat(seat, sitter) for seat, sitter in changes.items()]

    def accept(self, changes: Mapping[int, Sitter | None]) -> None:
        """For changes whose statements have been written."""
        merged = {**self.sitters, **changes}
        self.sitters = {seat: sitter for seat, sitter in sorted(merged.items()) if sitter}
        self.claims = {seat: claim for seat, claim in self.claims.items() if seat in self.sitters}

    def put(self, seat: int, sitter: Sitter | None, *also: Statement) -> None:
        self._store.write(set_seat(seat, sitter), *also)
        self.accept({seat: sitter})

    def open_claim(self, seat: int, name: str | None, address: str, now: float) -> tuple[str, Claim]:
        # One at a time, so that the table always knows whose claim it is confirming.
        if seat in self.claims:
            raise refuse("claim-pending", name=self.name(seat))
        secret = new_secret()
        self.claims[seat] = Claim(digest(secret), name, address, now + CLAIM_SECONDS)
        return secret, self.claims[seat]

    def waiting_claim(self, seat: int) -> Claim | None:
        claim = self.claims.get(seat)
        return claim if claim and not claim.approved else None

    @property
    def deadline(self) -> float:
        return min((claim.expires for claim in self.claims.values()), default=math.inf)

    def expire(self, now: float) -> None:
        self.claims = {seat: claim for seat, claim in self.claims.items() if claim.expires > now}
