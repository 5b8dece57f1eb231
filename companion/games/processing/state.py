"""The whole of a game, secrets included.

Every lot is in exactly one of `face_down`, `face_up`, `belt`, `tallied`, `set_aside` and `missing`.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from companion.games.processing.cards import FATES, Agenda, Fate, Kind, Lot
from companion.games.processing.moves import Adjust, ProcessingHeader
from companion.games.processing.setups import Setup, Side

Phase = Literal["draft", "flip", "vote", "pick", "over"]
Outcome = Literal["winner", "probed", "meat", "processed"]
Cause = Literal["full", "pushed", "round-end", "sent"]
Tiebreak = Literal["vp", "mad", "seat"]

ROUNDS = 3
VOTES_EACH = 6
SHORTEST_BELT = 3
DOUBLER_VP = 2


class ByFate(Struct, frozen=True):
    process: int = 0
    probe: int = 0
    free: int = 0

    def of(self, fate: Fate) -> int:
        count: int = getattr(self, fate)
        return count

    def plus(self, fate: Fate, count: int) -> "ByFate":
        return replace(self, **{fate: self.of(fate) + count})

    @property
    def leader(self) -> Fate | None:
        """The fate with most, or None if that is shared."""
        counts = (self.process, self.probe, self.free)
        most = max(counts)
        return FATES[counts.index(most)] if counts.count(most) == 1 else None


FRESH_TOKENS = ByFate(3, 3, 3)


class BeltLot(Struct, frozen=True):
    card: str
    slot: str
    votes: ByFate
    open: int


class Voter(Struct, frozen=True):
    seat: int
    name: str
    doubler: bool
    vp: int = 0
    mad: int = 0
    tokens: ByFate = FRESH_TOKENS
    held: tuple[str, ...] = ()  # Scored cards included.
    scored: tuple[str, ...] = ()
    choice: str | None = None  # The card picked.
    passing: Mapping[Side, str] = {}  # The cards chosen in the draft.
    late: tuple[str, ...] = ()  # Entered during this round's picks.
    doubted: str | None = None  # Such a card, picked and then replaced: perhaps a neighbour's.

    @property
    def hand(self) -> tuple[str, ...]:
        return tuple([card for card in self.held if card not in self.scored])


class Tally(Struct, frozen=True):
    step: int
    card: str
    slot: str | None
    fate: Fate | None  # None for a tie.
    cause: Cause


class Term(Struct, frozen=True):
    """One line of a score: so many icons of a kind met a fate, for these points in all."""

    kind: Kind
    fate: Fate
    count: int
    vp: int
    mad: int


class Gain(Struct, frozen=True):
    seat: int
    card: str
    terms: tuple[Term, ...]
    vp: int
    mad: int


class Reveal(Struct, frozen=True):
    round: int
    tallied: tuple[Tally, ...]
    gains: tuple[Gain, ...]
    overseer: int
    decided_by: Tiebreak | None  # None after the last round, which needs no new Overseer.


class Final(Struct, frozen=True):
    """How a final score came about: `vp` is the sum of the three before it."""

    seat: int
    scored: int
    doubler: int
    passive: int
    vp: int
    outcome: Outcome


class Icons(Struct, frozen=True):
    """How many of each kind have met each fate."""

    hipsters: ByFate = ByFate()
    cows: ByFate = ByFate()


class Box(Struct, frozen=True):
    """What stays the same all game."""

    header: ProcessingHeader
    setup: Setup
    lots: Mapping[str, Lot]
    public_faces: Mapping[str, Agenda]  # The agendas as everyone but their holders takes them to be.
    agendas: Mapping[str, Agenda]  # With the faces that their holders gave in private.
    ids: Mapping[str, str]  # Every reader code that stands for a card.


class State(Struct, frozen=True):
    box: Box
    players: tuple[Voter, ...]  # In turn order.
    overseer: int
    face_down: frozenset[str]
    by_tokens: bool
    phase: Phase = "draft"
    round: int = 1
    step: int = 0
    passes_made: int = 0
    votes_cast: int = 0  # This round.
    overseer_flip_owed: bool = True
    belt: tuple[BeltLot, ...] = ()
    face_up: tuple[str, ...] = ()
    tallied: tuple[Tally, ...] = ()  # This round's, without ties.
    icons: Icons = Icons()  # On those lots.
    set_aside: frozenset[str] = frozenset()
    missing: frozenset[str] = frozenset()
    shuffles: int = 0
    ran_dry: bool = False  # A flip was due and there was no lot.
    last_vote: tuple[int, str, Fate, bool] | None = None  # Seat, slot, fate and whether it was doubled.
    last_flip: str | None = None  # Until the next vote.
    scanned: Mapping[str, str | None] = {}  # The tag by which each lot was last flipped, if any.
    latest_tallies: tuple[Tally, ...] = ()  # Since that vote, ties included.
    reveals: tuple[Reveal, ...] = ()
    adjustments: tuple[Adjust, ...] = ()
    finals: tuple[Final, ...] = ()

    def player(self, seat: int) -> Voter | None:
        for player in self.players:
            if player.seat == seat:
                return player
        return None

    def name(self, seat: int) -> str:
        player = self.player(seat)
        return player.name if player else str(seat)

    def after(self, seat: int, places: int) -> Voter:
        """The player so many places to the left of `seat`."""
        index = [player.seat for player in self.players].index(seat)
        return self.players[(index + places) % len(self.players)]

    def with_player(self, changed: Voter) -> tuple[Voter, ...]:
        return tuple([changed if player.seat == changed.seat else player for player in self.players])

    def with_tally(self, tally: Tally) -> "State":
        """With a lot that has met its fate."""
        assert tally.fate is not None
        lot = self.box.lots[tally.card]
        icons = Icons(
            self.icons.hipsters.plus(tally.fate, lot.hipsters), self.icons.cows.plus(tally.fate, lot.cows)
        )
        return replace(self, tallied=(*self.tallied, tally), icons=icons)

    def in_slot(self, slot: str) -> BeltLot | None:
        return next((lot for lot in self.belt if lot.slot == slot), None)

    def is_unplayed(self, card: str) -> bool:
        """Whether it is a lot that no standing move has flipped or sent."""
        return card in self.face_down and card not in self.scanned

    @property
    def taken_back(self) -> list[str]:
        """New lots that are not in play after all. Each may have been a slip, or may come again."""
        return [card for card in self.box.header.notes.new if self.is_unplayed(card)]

    @property
    def is_last_round(self) -> bool:
        return self.round == ROUNDS or self.box.header.practice

    @property
    def turn(self) -> Voter | None:
        if self.phase != "vote" or self.by_tokens:
            return None
        return self.after(self.overseer, self.votes_cast)

    @property
    def passes_due(self) -> tuple[Side, ...]:
        """The ways in which everyone is now choosing a card to pass."""
        left = self.box.setup.passes[self.passes_made :] if self.phase == "draft" else ()
        return left[:1] if self.box.header.draft == "in-turn" else left

    @property
    def undecided(self) -> tuple[Voter, ...]:
        """Those who have yet to pick, or to choose all that they pass."""
        if self.phase == "draft":
            return tuple(each for each in self.players if len(each.passing) < len(self.passes_due))
        return tuple(each for each in self.players if not each.choice) if self.phase == "pick" else ()

    @property
    def undescribed(self) -> tuple[Voter, ...]:
        """Those whose pick has been shown, but cannot be scored until the table describes it."""
        if self.phase != "pick" or self.undecided:
            return ()
        return tuple(each for each in self.players if each.choice and self.box.agendas[each.choice].blank)

    @property
    def shown_agendas(self) -> set[str]:
        shown = {card for player in self.players for card in player.scored}
        if self.undescribed:
            shown.update(player.choice for player in self.players if player.choice)
        return shown

    def is_new(self, card: str) -> bool:
        """Whether it was blank until this game turned it up, or is an agenda that still is in public."""
        face = self.box.public_faces.get(card)
        return card in self.box.header.notes.new or (face is not None and face.blank)

    @property
    def seen_agendas(self) -> set[str]:
        """Those shown, and any from an undone reveal that one of them has since turned out to be."""
        notes, shown = self.box.header.notes, self.shown_agendas
        deck_ids = {notes.deck_id(card) for card in shown}
        return shown.union(
            card for card in notes.new if card not in notes.doubles and notes.deck_id(card) in deck_ids
        )

    @property
    def unchecked_agendas(self) -> list[str]:
        """Those described in private, or at a reveal that was undone."""
        notes, shown = self.box.header.notes, self.shown_agendas
        undone = (card for card in notes.new if card in self.box.agendas and card not in shown)
        return list(dict.fromkeys((*notes.private, *undone)))
