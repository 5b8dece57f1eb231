"""Makes moves in the live game: checks who may, saves them, and tells the table."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct

from companion.errors import Forbidden, Refusal
from companion.games.protocol import Access, Choice, Move, Reaction, Role
from companion.records import lines
from companion.records.journal import Request
from companion.records.timeline import Redo, Undo
from companion.storage.store import Store
from companion.table.play.lifecycle import Lifecycle
from companion.table.play.match import Match, with_deals
from companion.table.screens.notices import Notices
from companion.table.seats.seating import Seating
from companion.table.words import news, refuse


class Posted(Struct, frozen=True, forbid_unknown_fields=True):
    """A move from a screen or a script."""

    move: dict[str, Any]
    id: Annotated[str, Meta(max_length=200)] | None = None
    prompt: str | None = None


class Moves:
    def __init__(self, store: Store, seating: Seating, lifecycle: Lifecycle, notices: Notices) -> None:
        self._store, self._seating, self._lifecycle, self._notices = store, seating, lifecycle, notices

    def post(self, caller: int | None, posted: Posted) -> None:
        match = self._lifecycle.live()
        move = lines.read_action(match.game, posted.move)
        request = (caller, posted.id) if posted.id else None
        if request in match.requests:
            return
        owner: int | None = getattr(move, "seat", None)
        self._check_access(match, move, owner, caller)
        if posted.prompt is not None and posted.prompt != match.prompt:
            raise refuse("stale")
        if isinstance(move, Undo):
            self.undo(move.confirm, request)
        elif isinstance(move, Redo):
            self._commit(match, [move], request)
            self._notices.post("news", news("redone"))
        else:
            if match.progress.over and match.game.role(match.state, move) is Role.REWRITES:
                self._check_not_final(match)
            self.react(match.game.request(match.state, match.choice, move), request, caller)
            if owner is not None and owner != caller:
                self._notices.post("news", news("for-seat", name=self._seating.name(owner)))

    def react(self, reaction: Reaction, request: Request | None = None, by: int | None = None) -> None:
        match = self._lifecycle.live()
        before = match.state
        if reaction.moves or request:
            self._commit(match, reaction.moves, request, by)
        if reaction.choice is not None:
            match.questions += bool(reaction.choice.question and reaction.choice != match.choice)
            match.choice = reaction.choice
        for move in reaction.moves:
            if sentence := match.game.announce(before, move):
                self._notices.post("instruction", sentence)
        if reaction.refusal:
            raise reaction.refusal

    def undo(self, confirmed: bool, request: Request | None = None) -> None:
        match = self._lifecycle.live()
        before = match.timeline
        if match.choice.card or match.choice.question:
            self.react(Reaction(choice=Choice()), request)
            self._notices.post("news", news("question-dropped"))
            return
        self._check_not_final(match)
        if before.undo_crosses_reveal and not confirmed:
            raise refuse("confirm")
        self._commit(match, [Undo()], request)
        assert before.last_step is not None
        words = match.game.undo_words(before.state, match.state, before.last_step.move)
        self._notices.post("instruction", words)

    def _check_not_final(self, match: Match) -> None:
        if match.exported:
            raise refuse("exported")
        if not self._lifecycle.players_are_seated:
            raise refuse("seats-changed")

    def _check_access(self, match: Match, move: Move, owner: int | None, caller: int | None) -> None:
        access = match.game.access(move)
        if access is Access.DEALER:
            raise Forbidden("Only the companion makes that move. Leave it out.")
        if owner is None or (caller is None and access is Access.OPEN):
            return
        if caller != owner and not self._is_helping_bot(match, move, owner, caller):
            raise Forbidden("That move is another seat's to make. Send it from their phone.")
        if not self._lifecycle.match_of(owner) and any(
            each.seat == owner for each in match.timeline.header.players
        ):
            raise refuse("not-playing")

    def _is_helping_bot(self, match: Match, move: Move, owner: int, caller: int | None) -> bool:
        by_player = caller is not None and self._lifecycle.match_of(caller) is not None
        return by_player and self._seating.is_bot(owner) and match.game.helps_bot(match.state, move)

    def _commit(
        self, match: Match, actions: Sequence[Move], request: Request | None, by: int | None = None
    ) -> None:
        try:
            timeline, done = with_deals(match.timeline, actions, match.piles)
        except Refusal as refusal:
            # Offering cards until one is refused would find out a hand, so the table gets to see it.
            if refusal.code == "already-held":
                name = self._seating.name(by or getattr(actions[0], "seat", 0))
                self._notices.post("refusal", news("already-held", name=name))
            raise
        prompt = match.prompt
        stepped = any(match.game.role(match.state, action) is Role.STEP for action in actions)
        known = partial(match.game.known_deck, final=False)
        learnt = self._lifecycle.library.learning(match.deck_name, known(match.state), known(timeline.state))
        match.commit(self._store, timeline, done, request, [each.statement for each in learnt])
        if stepped or match.prompt != prompt:
            match.choice = Choice()
            self._notices.clear()
