"""The one sentence that every screen shows about what has just happened."""

from typing import Literal

from msgspec import Struct

# Pages show a refusal or news for a moment, and an instruction until the next step.
Kind = Literal["refusal", "news", "instruction"]


class Notice(Struct, frozen=True):
    id: int
    kind: Kind
    text: str


class Notices:
    def __init__(self) -> None:
        self.notice: Notice | None = None
        self.aside: tuple[int, str] | None = None  # A seat, and what only it is told besides.
        self._count = 0

    def post(self, kind: Kind, text: str, aside: tuple[int, str] | None = None) -> None:
        self._count += 1
        self.notice, self.aside = Notice(self._count, kind, text), aside

    def clear(self) -> None:
        self.notice = self.aside = None
