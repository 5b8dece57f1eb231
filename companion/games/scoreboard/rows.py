"""The pad's rows. Undo keeps every earlier state, so a change must not copy them all."""

from typing import Any

from msgspec import Struct

_BITS = 5
_WIDTH = 1 << _BITS
_TOP_SHIFT = 3 * _BITS  # Room for a million rows, which is more than a record has lines.
_NO_BRANCHES = (None,) * _WIDTH


class Row(Struct, frozen=True):
    """A round, a category, or one entry in a running total."""

    cells: tuple[int | None, ...]  # One for each side.
    entered: frozenset[int] = frozenset()  # The sides that have finished with it.


class Rows(Struct, frozen=True):
    """An immutable list, kept as a tree so that a change copies only the path to one row."""

    count: int = 0
    root: tuple[Any, ...] = _NO_BRANCHES

    def __getitem__(self, index: int) -> Row:
        node: Any = self.root
        for shift in range(_TOP_SHIFT, -1, -_BITS):
            node = node[(index >> shift) % _WIDTH]
        row: Row = node
        return row

    def put(self, index: int, row: Row) -> "Rows":
        """Replaces a row, or adds one if `index` is the count."""
        return Rows(max(self.count, index + 1), _put(self.root, _TOP_SHIFT, index, row))


def _put(node: tuple[Any, ...], shift: int, index: int, row: Row) -> tuple[Any, ...]:
    at = (index >> shift) % _WIDTH
    branch = _put(node[at] or _NO_BRANCHES, shift - _BITS, index, row) if shift else row
    return (*node[:at], branch, *node[at + 1 :])
