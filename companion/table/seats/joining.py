"""Sitting down, standing up, and moving a seat to a new phone."""

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Forbidden
from companion.history.past import Entrant, entrants, find
from companion.storage.store import Store
from companion.table.play.lifecycle import Lifecycle
from companion.table.screens.notices import Notices
from companion.table.screens.subscribers import Screens
from companion.table.seats.seating import PIN_MARK, Asker, Seating, Sitter, clean_name, digest, new_secret
from companion.table.words import SEAT_NAMES, bot_name, news, refuse


class Welcome(Struct, frozen=True, omit_defaults=True):
    """A token, or else the claim to ask again with while the table is asked to confirm."""

    token: str | None = None
    claim: str | None = None


class Joining:
    def __init__(
        self, store: Store, seating: Seating, lifecycle: Lifecycle, notices: Notices, screens: Screens
    ) -> None:
        self._store, self._seating, self._lifecycle, self._notices = store, seating, lifecycle, notices
        self._screens = screens

    def sit(self, seat: int, name: str | None = None, bot: bool = False) -> None:
        """Seats a bot, or a person with no phone."""
        sitter = self._seating.sitters.get(seat)
        if sitter and sitter.key:
            raise refuse("seat-taken", name=sitter.name)
        self._check_not_playing(seat)
        name = clean_name(name) or (bot_name(seat) if bot else SEAT_NAMES[seat])
        # Whoever stood up by mistake is still a player of the game that has just ended.
        ended = None if self._lifecycle.playing or bot else self._lifecycle.match
        played = ended and any(player.seat == seat for player in ended.timeline.header.players)
        self._seating.put(
            seat, replace(self._newcomer(name), bot=bot, game_id=ended.id if ended and played else None)
        )

    def free(self, seat: int) -> None:
        self._check_not_playing(seat)
        if sitter := self._seating.sitters.get(seat):
            self._seating.put(seat, None)
            if sitter.key:
                self._notices.post("news", news("freed", name=sitter.name))

    def stand_in(self, seat: int, bot: bool) -> None:
        """A bot keeps a person's seat, or hands it back. Their phone stays signed in."""
        sitter = self._seating.sitters.get(seat)
        if sitter is None:
            raise refuse("seat-empty")
        match = self._lifecycle.match_of(seat)
        if bot and match and self._lifecycle.playing and not match.game.has_bots:
            raise refuse("no-bots", title=match.game.title)
        if sitter.bot != bot:
            if not bot:
                sitter = replace(sitter, name=self._take_over(seat, None))
            self._seating.put(seat, replace(sitter, bot=bot))
            self._notices.post("news", news("bot-in" if bot else "bot-out", name=sitter.name))

    def join(self, seat: int, name: str | None, asker: Asker, now: float, pin: str | None = None) -> Welcome:
        """With a PIN, the token is no use alone, so that it can be left on a borrowed phone."""
        name, pending = clean_name(name), self._seating.claims.get(seat)
        if pending and pending.is_from(asker, name):
            return (
                self._give_phone(seat, pending.name, pin) if pending.approved else Welcome(claim=asker.claim)
            )
        if asker.claim is not None:
            raise refuse("no-claim")
        sitter, match = self._seating.sitters.get(seat), self._lifecycle.match_of(seat)
        has_secret = match is not None and match.game.holds_secret(match.state, seat)
        if pending or (sitter and sitter.key) or (has_secret and self._lifecycle.playing):
            return Welcome(claim=self._seating.open_claim(seat, name, asker.address, now))
        return self._give_phone(seat, name, pin, with_the_game=not has_secret)

    def approve(self, seat: int, by: int | None, has_buttons: bool = True) -> None:
        """`by` is the seat that says yes: another player's phone, or this seat's own buttons or phone.

        If none of those could, anyone at the table may, or the seat would be lost for good.
        """
        # In a game only its players count, or a stranger could sit down and approve themself.
        deciders = {
            each: sitter.key
            for each, sitter in self._seating.sitters.items()
            if self._lifecycle.match_of(each) or not self._lifecycle.match_of(seat)
        }
        if by not in deciders and (has_buttons or any(map(self._screens.is_open, deciders.values()))):
            chord = " Or press the seat's Process and Free together." if has_buttons else ""
            raise Forbidden(f"Only another player can approve that, on their phone.{chord}")
        claim = self._seating.waiting_claim(seat)
        if claim is None:
            raise refuse("no-claim")
        before = self._seating.sitters[seat]
        self._seating.put(seat, replace(before, key=None))
        self._seating.claims[seat], claim.approved = claim, True
        self._notices.post("news", news("moved" if before.key else "joined", name=before.name))

    def deny(self, seat: int) -> None:
        if self._seating.waiting_claim(seat):
            del self._seating.claims[seat]
            self._notices.post("news", news("claim-denied", name=self._seating.name(seat)))

    def _give_phone(
        self, seat: int, name: str | None, pin: str | None, with_the_game: bool = True
    ) -> Welcome:
        token, announced = new_secret(), seat in self._seating.claims
        before = self._seating.sitters.get(seat)
        playing = self._lifecycle.playing and self._lifecycle.match_of(seat)
        sitter = before if before and (playing or not before.bot) else self._newcomer(SEAT_NAMES[seat])
        game_id = sitter.game_id if with_the_game and self._lifecycle.match_of(seat) else None
        coming = self._store.next_game_id()
        sitter = Sitter(
            name=self._take_over(seat, name) if playing else name or sitter.name,
            # Games that were put away keep their secrets from a phone that was not there for them.
            since=coming - 1 if game_id == coming - 1 else coming,
            key=digest(f"{token}{PIN_MARK}{pin}" if pin else token),
            game_id=game_id,
        )
        self._seating.put(seat, sitter)
        if playing and not announced:
            self._notices.post("news", news("joined", name=sitter.name))
        return Welcome(token=token)

    def _take_over(self, seat: int, name: str | None) -> str:
        """The name that the seat goes by, now that a person has it. In a game, only a placeholder changes."""
        known_as, match = self._seating.name(seat), self._lifecycle.match_of(seat)
        if not (match and self._lifecycle.playing):
            return known_as
        began_as_bot = Entrant(seat, known_as, bot=True) in entrants(find(self._store, match.id))
        if not (began_as_bot or (name and known_as == SEAT_NAMES[seat])):
            return known_as
        name = name or (SEAT_NAMES[seat] if known_as == bot_name(seat) else known_as)
        self._lifecycle.credit(seat, name)
        return name

    def _newcomer(self, name: str) -> Sitter:
        return Sitter(name, since=self._store.next_game_id())

    def _check_not_playing(self, seat: int) -> None:
        if self._lifecycle.playing and self._lifecycle.match_of(seat):
            raise refuse("in-progress")
