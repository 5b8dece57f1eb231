"""Sitting down, leaving, and moving a seat to a new phone."""

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import Forbidden
from companion.language.message import Message, say
from companion.storage.store import Store
from companion.table.play.lifecycle import Lifecycle
from companion.table.screens.notices import Notices
from companion.table.screens.subscribers import Screens
from companion.table.seats.seating import Asker, Claim, Seating, Sitter, clean_name, new_secret, signed_in
from companion.table.words import SEAT_NAMES, bot_name, news, refuse


class Welcome(Struct, frozen=True, omit_defaults=True):
    """A token, or else the claim to ask again with while the table is asked to confirm."""

    token: str | None = None
    claim: str | None = None
    seconds: int | None = None  # Until the claim succeeds, where nobody is there to allow it.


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
        name = self._seating.name_for(seat, clean_name(name), bot_name(seat) if bot else SEAT_NAMES[seat])
        # Whoever stood up by mistake is still a player of the game that has just ended.
        ended = None if self._lifecycle.playing or bot else self._lifecycle.match
        played = ended and any(player.seat == seat for player in ended.timeline.header.players)
        game_id = ended.id if ended and played else None
        self._seating.put(seat, replace(self._newcomer(name), bot=bot, vacant=bot, game_id=game_id))

    def free(self, seat: int) -> None:
        self._check_not_playing(seat)
        if sitter := self._seating.sitters.get(seat):
            self._seating.put(seat, None)
            if sitter.key:
                self._notices.post("news", news("freed", name=sitter.name))

    def leave(self, seat: int, by: int | None, bot: bool) -> None:
        """In mid-game the seat stays, with its cards, for a bot or for whoever takes it next."""
        sitter = self._sitter(seat)
        if sitter.key and by != seat:
            raise Forbidden(say("table-refusals.not-yours-to-leave"))
        if not self._in_play(seat):
            self.free(seat)
            return
        self._check_takes_bots(seat, bot)
        name = self._seating.name_for(seat, None, bot_name(seat)) if bot else sitter.name
        left = replace(signed_in(sitter, None), name=name, bot=bot, vacant=True)
        self._hand_over(seat, left, news("left-to-bot" if bot else "left", name=sitter.name), by)

    def stand_in(self, seat: int, bot: bool, by: int | None = None, name: str | None = None) -> None:
        """A bot keeps a person's seat, or hands it to them. Their phone stays signed in."""
        sitter = self._sitter(seat)
        self._check_takes_bots(seat, bot)
        if sitter.vacant and not bot:
            if not (name := clean_name(name)):
                raise refuse("needs-person", name=sitter.name)
            name = self._seating.name_for(seat, name, name)
            taken = (
                Sitter(name, sitter.since, game_id=sitter.game_id)
                if self._in_play(seat)
                else self._newcomer(name)
            )
            self._hand_over(seat, taken, news("took-seat", name=name, seat=sitter.name), by)
        elif sitter.bot != bot:
            told = news("bot-in" if bot else "bot-out", name=sitter.name)
            name = self._seating.name_for(seat, None, bot_name(seat)) if sitter.vacant else sitter.name
            self._hand_over(seat, replace(sitter, name=name, bot=bot), told, by)

    def join(
        self,
        seat: int,
        name: str | None,
        asker: Asker,
        now: float,
        pin: str | None = None,
        has_buttons: bool = True,
    ) -> Welcome:
        """With a PIN, the token is no use alone, so that it can be left on a borrowed phone."""
        name, claim = clean_name(name), self._seating.claims.get(seat)
        sitter, secret = self._seating.sitters.get(seat), asker.claim
        if not (claim and claim.is_from(asker, name)):
            if secret is not None:
                raise refuse("no-claim")
            if not (claim or (sitter and sitter.key) or self._in_play(seat)):
                return self._give_phone(seat, name, pin)
            self._name_on_phone(seat, name)  # So that a name in use is refused before anyone is asked.
            secret, claim = self._seating.open_claim(seat, name, asker.address, now)
        if not claim.approved and self._is_unattended(seat, has_buttons):
            claim.count_down(now)
        if not claim.approved and claim.seconds_left(now) == 0:
            self._grant(seat, claim, news("unanswered", name=self._seating.name(seat)))
        if claim.approved:
            return self._give_phone(seat, claim.name, pin)
        return Welcome(claim=secret, seconds=claim.seconds_left(now))

    def approve(self, seat: int, by: int | None, has_buttons: bool = True) -> None:
        """`by` is the seat that says yes: another player's phone, or this seat's own buttons or phone.

        If none of those could, a script with the table code may, or the seat would be lost for good.
        """
        deciders = self._deciders(seat)
        if by not in deciders and (has_buttons or self._any_is_open(deciders)):
            raise Forbidden(
                say(
                    "table-refusals.players-or-buttons-approve"
                    if has_buttons
                    else "table-refusals.players-approve"
                )
            )
        claim = self._seating.waiting_claim(seat)
        if claim is None:
            raise refuse("no-claim")
        if by in deciders:
            self._grant(seat, claim, by=self._seating.name(by))
        else:
            self._grant(seat, claim, news("unwitnessed"))

    def deny(self, seat: int) -> None:
        if self._seating.waiting_claim(seat):
            del self._seating.claims[seat]
            told = news("claim-denied", name=self._seating.name(seat))
            self._notices.post("news", told, warning=self._in_play(seat))

    def set_pin(self, seat: int, token: str, pin: str | None) -> None:
        """Locks a phone's own seat while the phone is lent, or unlocks it."""
        self._seating.put(seat, signed_in(self._sitter(seat), token, pin))

    def _deciders(self, seat: int) -> dict[int, Sitter]:
        """In a game only its players count, or a stranger could sit down and approve themself."""
        return {
            each: sitter
            for each, sitter in self._seating.sitters.items()
            if self._lifecycle.match_of(each) or not self._lifecycle.match_of(seat)
        }

    def _any_is_open(self, sitters: dict[int, Sitter]) -> bool:
        return any(self._screens.is_open(sitter.key) for sitter in sitters.values())

    def _is_unattended(self, seat: int, has_buttons: bool) -> bool:
        """Whether nobody could allow a claim: no player's phone is open, and nobody else has buttons."""
        deciders = self._deciders(seat)
        company = any(each != seat and not sitter.vacant for each, sitter in deciders.items())
        return not (self._any_is_open(deciders) or (has_buttons and company))

    def _grant(self, seat: int, claim: Claim, *how: Message, by: str | None = None) -> None:
        before = self._sitter(seat)
        self._seating.put(seat, signed_in(before, None))
        claim.approved = True
        told = [news("moved" if before.key else "joined", name=before.name), *how]
        self._notices.post("news", told, by=by, warning=self._in_play(seat))

    def _give_phone(self, seat: int, name: str | None, pin: str | None) -> Welcome:
        token, before = new_secret(), self._seating.sitters.get(seat)
        match, playing = self._lifecycle.match_of(seat), self._in_play(seat)
        # Once a game is over, the cards that were left in a hand are not for a phone that nobody vouched for.
        vouched = seat in self._seating.claims or not (match and match.game.holds_secret(match.state, seat))
        stays = match and vouched and (playing or not self._seating.is_bot(seat))
        game_id, coming = match.id if match and stays else None, self._store.next_game_id()
        # Games that were put away keep their secrets from a phone that was not there for them.
        since = coming - 1 if game_id == coming - 1 else coming
        sitter = signed_in(Sitter(self._name_on_phone(seat, name), since, game_id=game_id), token, pin)
        if before and playing and before.occupant.player != sitter.name:
            same = before.name == sitter.name
            told = news("bot-out" if same else "took-seat", name=sitter.name, seat=before.name)
            self._hand_over(seat, sitter, told, None)
        else:
            self._seating.put(seat, sitter)
        self._seating.claims.pop(seat, None)
        return Welcome(token=token)

    def _name_on_phone(self, seat: int, typed: str | None) -> str:
        """In a game, a person who is playing under a name of their own keeps it."""
        sitter, playing = self._seating.sitters.get(seat), self._in_play(seat)
        if sitter is None or sitter.vacant or (sitter.bot and not playing):
            return self._seating.name_for(seat, typed, SEAT_NAMES[seat])
        if playing and not sitter.bot and sitter.name != SEAT_NAMES[seat]:
            return sitter.name
        return self._seating.name_for(seat, typed, sitter.name)

    def _hand_over(self, seat: int, sitter: Sitter, told: Message, by: int | None) -> None:
        """Someone else plays the seat from now on. The log keeps how far the last one had got."""
        handover = None
        if self._in_play(seat):
            handover = self._lifecycle.reseat(seat, sitter)
        else:
            self._seating.put(seat, sitter)
        self._notices.post("news", told, by=self._seating.name(by) if by else None, handover=handover)

    def _sitter(self, seat: int) -> Sitter:
        if seat not in self._seating.sitters:
            raise refuse("seat-empty")
        return self._seating.sitters[seat]

    def _newcomer(self, name: str) -> Sitter:
        return Sitter(name, since=self._store.next_game_id())

    def _in_play(self, seat: int) -> bool:
        return self._lifecycle.playing and self._lifecycle.match_of(seat) is not None

    def _check_takes_bots(self, seat: int, bot: bool) -> None:
        if bot and self._in_play(seat) and not (game := self._lifecycle.live().game).has_bots:
            raise refuse("no-bots", title=game.title)

    def _check_not_playing(self, seat: int) -> None:
        if self._in_play(seat):
            raise refuse("in-progress")
