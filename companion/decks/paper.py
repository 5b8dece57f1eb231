"""What goes to the printer: paper and label stock, in millimetres, and the network on a table card."""

from msgspec import Struct

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}


class WiFi(Struct, frozen=True):
    name: str
    password: str | None = None


class Grid(Struct, frozen=True):
    """Equal cells centred on a page, touching from top to bottom and `gap` apart across."""

    paper: str
    columns: int
    rows: int
    width: float
    height: float
    gap: float = 0

    @property
    def per_page(self) -> int:
        return self.columns * self.rows

    def corner(self, column: int, row: int) -> tuple[float, float]:
        page_width, page_height = PAPERS[self.paper]
        pitch = self.width + self.gap
        left = (page_width + self.gap - self.columns * pitch) / 2
        return left + column * pitch, (page_height - self.rows * self.height) / 2 + row * self.height

    def place(self, index: int) -> tuple[float, float]:
        """The top left corner of a cell, counting across and then down, page after page."""
        row, column = divmod(index % self.per_page, self.columns)
        return self.corner(column, row)


# By Avery's numbers, which other makers quote. Each paper's first is its default, and fits across a card.
LABEL_SHEETS = {
    "L7651": Grid("a4", 5, 13, 38.1, 21.2, 2.5),
    "L7160": Grid("a4", 3, 7, 63.5, 38.1, 2.54),
    "5195": Grid("letter", 4, 15, 44.45, 16.93, 7.62),
    "5160": Grid("letter", 3, 10, 66.675, 25.4, 3.175),
}


def default_label_sheet(paper: str) -> str:
    return next(name for name, grid in LABEL_SHEETS.items() if grid.paper == paper)
