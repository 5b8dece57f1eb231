"""What every screen is told about what has just happened. All of it goes in the log."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from companion.games.protocol import Words, sentences
from companion.language.message import Text
from companion.storage.store import Store
from companion.table.screens.log import Handover, Log, entry

# Pages show an instruction until the next step, and the others for a moment.
Kind = Literal["refusal", "news", "instruction"]


class Notice(Struct, frozen=True):
    id: int
    kind: Kind
    text: str  # In English.
    said: Sequence[Text]


class Notices:
    def __init__(self, store: Store) -> None:
        self.log = Log(store)
        self.notice: Notice | None = None  # The latest.
        self.instruction: Notice | None = None  # Passing news does not take it down.
        self.aside: tuple[int, Text] | None = None  # A seat, and what only it is told besides.
        self._count = 0

    def post(
        self,
        kind: Kind,
        said: Words,
        aside: tuple[int, Text] | None = None,
        *,
        by: str | None = None,
        warning: bool = False,
        handover: Handover | None = None,
    ) -> None:
        logged = entry(sentences(said), by, warning, handover)
        self.log.add(logged)
        self._count += 1
        self.notice, self.aside = Notice(self._count, kind, logged.message, logged.said), aside
        if kind == "instruction":
            self.instruction = self.notice

    def warn(self, said: Words) -> None:
        self.post("refusal", said, warning=True)

    def clear(self) -> None:
        self.notice = self.instruction = self.aside = None
