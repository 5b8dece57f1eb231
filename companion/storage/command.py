"""The store of a command that writes, whether or not a table is running."""

from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from companion.errors import CompanionError, Unavailable
from companion.games.protocol import AnyGame
from companion.language.message import say
from companion.storage import folder
from companion.storage.database import Statement
from companion.storage.spare import Spare
from companion.storage.store import Store


class CommandStore(Store):
    def __init__(self, data_dir: Path, games: Mapping[str, AnyGame]) -> None:
        super().__init__(data_dir, games)
        self._identity = folder.identity(self.path)

    def write(self, *statements: Statement) -> None:
        super().write(*statements)
        # Asked afterwards, since a mending that starts any later will read what was written.
        if folder.is_exchanging(self.data_dir) or folder.identity(self.path) != self._identity:
            raise Unavailable("busy", say("storage.busy"))
        # A table that is running does this itself, and damage is left for the next one.
        with suppress(CompanionError), folder.locked(self.data_dir), closing(Spare(self.data_dir)) as spare:
            spare.step()
