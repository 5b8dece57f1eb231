"""Turning the table's computer off."""

from collections.abc import Callable

from companion.table.screens.notices import Notices
from companion.table.words import news, refuse


class Power:
    def __init__(self, notices: Notices, turn_off: Callable[[], None] | None) -> None:
        self._notices, self.turn_off = notices, turn_off

    def shut_down(self) -> None:
        if self.turn_off is None:
            raise refuse("no-shutdown")
        self.turn_off()
        self._notices.post("instruction", news("shutting-down"))
