"""A ready-made strip or panel that is given over to the scores, and where its LEDs are."""

from typing import Literal

from msgspec import Struct

from companion.panel import SEATS, Segment

PANEL_ROWS = 8
NARROWEST_PANEL = 16
_USUAL_PANEL = PANEL_ROWS * 32
_SHORTEST_LANE = 8
_SHORTEST_WITH_TWO_TRACKS = 45

Show = Literal["lanes", "track", "digits"]


def proposed_show(count: int) -> Show:
    if count == _USUAL_PANEL:
        return "digits"
    return "lanes" if count >= _SHORTEST_LANE * len(SEATS) else "track"


def is_panel(count: int) -> bool:
    return count % PANEL_ROWS == 0 and count // PANEL_ROWS >= NARROWEST_PANEL


class Board(Struct, frozen=True):
    count: int
    show: Show
    reverse: bool = False  # The first LED is at the right.
    upside_down: bool = False  # A panel's first LED is at the bottom.
    by_rows: bool = False  # A panel takes row after row, and does not snake down and up its columns.

    @property
    def width(self) -> int:
        return self.count // PANEL_ROWS if self.show == "digits" else self.count

    def pixel(self, column: int, row: int = 0) -> int:
        """The LED at this place, counted from the top left."""
        column = self.width - 1 - column if self.reverse else column
        if self.show != "digits":
            return column
        row = PANEL_ROWS - 1 - row if self.upside_down else row
        if self.by_rows:
            return row * self.width + column
        return column * PANEL_ROWS + (PANEL_ROWS - 1 - row if column % 2 else row)

    def segments(self) -> dict[str, Segment]:
        if self.show != "track":
            return {"board": Segment(0, self.count)}
        second = self.count // 3 if self.count >= _SHORTEST_WITH_TWO_TRACKS else 0
        first = self.count - second
        tracks = {
            "vp": Segment(second if self.reverse else 0, first, self.reverse),
            "mad": Segment(0 if self.reverse else first, second, self.reverse),
        }
        return {name: each for name, each in tracks.items() if each.count}
