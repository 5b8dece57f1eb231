"""Makes moves in the live game: checks who may, saves them, and tells the table."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct

from companion.errors import Forbidden, Refusal
from companion.games.protocol import Access, Choice, Move, Reaction, Role, sentences
from companion.language.message import say
from companion.records import lines
from companion.records.journal import Request
from companion.records.timeline import Redo, Undo
from companion.storage.store import Store
from companion.table.play import undoing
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
        if posted.prompt not in (None, match.prompt) and not (
            isinstance(move, Undo) and posted.prompt == self.preview_undo(caller).prompt
        ):
            raise refuse("stale")
        if isinstance(move, Undo):
            self.undo(move.confirm, request, caller)
        elif isinstance(move, Redo):
            for step, *_ in match.timeline.undone[-1:]:
                if match.game.is_redone_by_owner(step):
                    self._check_access(match, step, getattr(step, "seat", None), caller)
            self._commit(match, undoing.redos(match.timeline, self._seating.is_bot), request)
            self._notices.post("news", news("redone"), by=self._name(caller))
        else:
            if match.progress.over and match.game.role(match.state, move) is Role.REWRITES:
                self._check_not_final(match)
            self.react(match.game.request(match.state, match.choice, move), request, caller)
            if owner is not None and owner != caller:
                self._notices.post(
                    "news", news("for-seat", name=self._seating.name(owner)), by=self._name(caller)
                )

    def react(self, reaction: Reaction, request: Request | None = None, by: int | None = None) -> None:
        match = self._lifecycle.live()
        before = match.state
        if reaction.moves or request:
            self._commit(match, reaction.moves, request, by)
        if reaction.choice is not None:
            match.questions += bool(reaction.choice.question and reaction.choice != match.choice)
            match.choice = reaction.choice
        for move in reaction.moves:
            if said := match.game.announce(before, move):
                self._notices.post("instruction", said, by=self._name(by))
        if reaction.news:
            self._notices.post("instruction", reaction.news)
        self._warn(before, reaction.moves, None, by)
        if reaction.refusal:
            raise reaction.refusal

    def preview_undo(self, by: int | None) -> undoing.Preview:
        match = self._lifecycle.live()
        if match.choice.card or match.choice.question:
            return undoing.preview(match.prompt, [news("open-question")])
        plan = self._plan_undo(match)
        others = self._names(plan.wipes - {by})
        step = match.game.step_words(plan.step.before, plan.step.move)
        # Bots go on moving while a player reads this, and that does not change what is taken back.
        target = match.id, match.timeline.rewinds, match.game.progress(plan.step.before), step, others
        said = sentences(
            step,
            [news("would-undo-bots")] if len(plan.actions) > 1 else (),
            [news("would-undo-reveal")] if plan.crosses_reveal else (),
            [news("would-wipe", names=others)] if others and not plan.crosses_reveal else (),
        )
        own_choice = by in plan.wipes and not plan.crosses_reveal
        return undoing.preview(
            (target, plan.crosses_reveal), said, plan.crosses_reveal or bool(others), own_choice
        )

    def undo(self, confirmed: bool, request: Request | None = None, by: int | None = None) -> None:
        match = self._lifecycle.live()
        before = match.state
        if match.choice.card or match.choice.question:
            self.react(Reaction(choice=Choice()), request)
            self._notices.post("news", news("question-dropped"))
            return
        plan = self._plan_undo(match)
        if plan.crosses_reveal and not confirmed:
            raise refuse("confirm")
        if (others := self._names(plan.wipes - {by})) and not confirmed:
            raise Refusal("confirm", say("table-refusals.confirm-wipe", names=others))
        self._commit(match, plan.actions, request)
        said = sentences(
            match.game.undo_words(before, match.state, plan.step.move),
            [news("bots-undone")] if len(plan.actions) > 1 else (),
        )
        self._notices.post("instruction", said, by=self._name(by), warning=plan.crosses_reveal)

    def _plan_undo(self, match: Match) -> undoing.Plan:
        self._check_not_final(match)
        sitters = self._seating.sitters | self._lifecycle.leavers()
        return undoing.plan(match.timeline, lambda seat: seat in sitters and sitters[seat].bot)

    def _name(self, seat: int | None) -> str | None:
        return self._seating.name(seat) if seat else None

    def _names(self, seats: Iterable[int]) -> list[str]:
        return [self._seating.name(seat) for seat in sorted(seats)]

    def _warn(self, state: object, moves: Sequence[Move], refusal: Refusal | None, by: int | None) -> None:
        """Moves that are made together get one warning at most."""
        game = self._lifecycle.live().game
        for move in moves:
            name = self._name(by or getattr(move, "seat", None))
            if name and (said := game.warning(state, move, refusal, name)):
                self._notices.warn(said)
                return

    def _check_not_final(self, match: Match) -> None:
        if match.exported:
            raise refuse("exported")
        if not self._lifecycle.players_are_seated:
            raise refuse("seats-changed")

    def _check_access(self, match: Match, move: Move, owner: int | None, caller: int | None) -> None:
        access = match.game.access(move)
        if access is Access.DEALER:
            raise Forbidden(say("table-refusals.dealers-move"))
        if owner is None or (caller is None and access is Access.OPEN):
            return
        if caller != owner and not self._is_helping_bot(match, move, owner, caller):
            raise Forbidden(say("table-refusals.others-move"))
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
            self._warn(match.state, actions, refusal, by)
            raise
        prompt = match.prompt
        stepped = any(match.game.role(match.state, action) is Role.STEP for action in actions)
        known = partial(match.game.known_deck, final=False)
        learnt = self._lifecycle.library.learning(match.deck_name, known(match.state), known(timeline.state))
        also = [*(each.statement for each in learnt), *self._lifecycle.credits(timeline)]
        match.commit(self._store, timeline, done, request, also)
        self._lifecycle.settle_leavers()
        if stepped or match.prompt != prompt:
            match.choice = Choice()
            self._notices.clear()
