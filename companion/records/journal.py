"""A game's append-only journal, and the one function that reads it back."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import msgspec
from msgspec import Struct

from companion.errors import CompanionError
from companion.records import lines
from companion.records.timeline import Timeline, advance

Request = tuple[int | None, str]  # The seat that sent it, or None for the table, and its id.


class Entry(Struct, frozen=True, omit_defaults=True):
    """One write: a move, undo or redo, with whatever was dealt because of it."""

    actions: tuple[Any, ...]
    request: Request | None = None
    # Set on the first entry after ones that could not be read back: the last number that still counts.
    follows: int | None = None


class Reading(Struct, frozen=True):
    timeline: Timeline
    requests: Iterable[Request]  # Oldest first.
    last_good: int  # The number of the last entry that counts.
    last: int


def read(opening: Timeline, rows: Iterable[tuple[int, str]]) -> Reading:
    """Entries that are damaged, or that the rules now refuse, end the game at the move before."""
    timeline, last_good, last = opening, 0, 0
    requests: list[Request] = []
    for last, text in rows:
        try:
            entry = msgspec.json.decode(text, type=Entry)
            if (last - 1 if entry.follows is None else entry.follows) != last_good:
                continue
            actions = [lines.read_action(opening.game, fields) for fields in entry.actions]
            timeline = reduce(advance, actions, timeline)
        except (CompanionError, msgspec.DecodeError):
            continue
        last_good = last
        if entry.request:
            requests.append(entry.request)
    return Reading(timeline, requests, last_good, last)
