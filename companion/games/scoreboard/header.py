"""The rules that a host sets for one title."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.errors import Malformed
from companion.games.protocol import Header, Seat
from companion.language.message import say
from companion.names import fold_name

MOST_POINTS = 9_999_999
MOST_ROUNDS = 999
MOST_CATEGORIES = 24

Points = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]
Label = Annotated[str, Meta(max_length=60, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]


class PadHeader(Header, frozen=True, kw_only=True, omit_defaults=True):
    title: Label = ""
    shape: Literal["total", "rounds", "categories"] = "total"
    wins: Literal["highest", "lowest"] = "highest"
    start: Points = 0
    target: Points | None = None
    rounds: Annotated[int, Meta(ge=1, le=MOST_ROUNDS)] | None = None
    step: Annotated[int, Meta(ge=1, le=MOST_POINTS)] = 1
    second: Label | None = ""  # The second track's name. One with no name is shown once it is used.
    categories: Annotated[tuple[Label, ...], Meta(max_length=MOST_CATEGORIES)] = ()
    secret: bool = False
    teams: tuple[tuple[Seat, ...], ...] = ()
    deals: Literal["nobody", "left", "winner", "loser"] = "nobody"
    dealer: Seat | None = None  # Who deals first, if not the first seat.
    ties: Literal["shared", "broken"] = "shared"

    @property
    def shown_title(self) -> str | None:
        return " ".join(self.title.split()) if fold_name(self.title) else None

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats that share each column: a team, or one player."""
        teamed = {seat for team in self.teams for seat in team}
        alone = [(each.seat,) for each in self.players if each.seat not in teamed]
        return tuple(sorted([*(tuple(sorted(team)) for team in self.teams if team), *alone]))


def check(header: PadHeader) -> None:
    """Refuses settings that cannot go together."""
    seats = {each.seat for each in header.players}
    teamed = [seat for team in header.teams for seat in team]
    names = [fold_name(each) for each in header.categories]
    if len(set(teamed)) < len(teamed) or not seats.issuperset(teamed):
        raise Malformed(say("pad-refusals.teams"))
    if header.dealer not in (None, *seats):
        raise Malformed(say("pad-refusals.dealer"))
    if header.target == header.start:
        raise Malformed(say("pad-refusals.target-is-start"))
    if header.shape == "categories" and not (names and all(names) and len(set(names)) == len(names)):
        raise Malformed(say("pad-refusals.categories"))
