"""How a game converts what it stored in format 1. Nothing else in a game knows of that format."""

from typing import Any

Fields = dict[str, Any]

# What a method may raise for a value that makes no sense: a record can hold anything.
UNREADABLE = (LookupError, TypeError, ValueError, AttributeError, RecursionError)


class Format1:
    """Each method takes plain JSON values, and gives those of today's format. Unless overridden, the same."""

    def header(self, header: Fields) -> Fields:
        """A stored game's header, or a record's. The caller sets `format`."""
        return header

    def move(self, move: Fields, header: Fields) -> Fields:
        """A move, an undo or a redo. `header` is that game's, still in format 1."""
        return move

    def deck(self, deck: Fields) -> Fields:
        """A deck in the owner's library."""
        return deck

    def settings(self, settings: Fields) -> Fields:
        """What the last game of this kind was started with."""
        return settings
