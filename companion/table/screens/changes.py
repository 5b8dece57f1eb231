"""What differs between two pieces of JSON, so that a page need not be sent, and parse, what it has."""

from typing import Any

import msgspec
from msgspec import Raw

Path = tuple[str | int, ...]
Change = tuple[Path, Raw] | tuple[Path]  # A path and its new value, or a path that is gone.

# Anything shorter is quicker to send whole than to look into.
_WORTH_OPENING = 400

_members = msgspec.json.Decoder(dict[str, Raw] | list[Raw]).decode
_encode = msgspec.json.Encoder().encode


def changes(old: bytes, new: bytes) -> bytes:
    """Given two objects, the items of a JSON list that turn one into the other, each after a comma."""
    found: list[Change] = []
    _compare(_members(old), _members(new), (), found)
    return b"," + _encode(found)[1:-1] if found else b""


def _compare(old: Any, new: Any, path: Path, found: list[Change]) -> None:
    if isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    for name, value in new.items():
        before = old.pop(name, None)
        if value == before:
            continue
        if before and len(value) > _WORTH_OPENING and (opened := _open(before, value)):
            _compare(*opened, (*path, name), found)
        else:
            found.append(((*path, name), value))
    found += [((*path, name),) for name in old]


def _open(old: Raw, new: Raw) -> tuple[Any, Any] | None:
    """Their members, if both are objects, or both are lists of one length."""
    opening = memoryview(new)[0]
    if opening != memoryview(old)[0] or opening not in b"{[":
        return None
    before, after = _members(old), _members(new)
    return (before, after) if isinstance(after, dict) or len(before) == len(after) else None
