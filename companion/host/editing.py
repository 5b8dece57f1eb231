"""Changing a config's text, with its owner's comments and layout kept."""

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from companion.config_file import parse_toml
from companion.errors import Refusal
from companion.language.message import say

Changes = dict[str, Any]


def merged(document: Changes, changes: Changes) -> Changes:
    """As a JSON merge patch: None removes a key, and tables are merged."""
    result = dict(document)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            before = result.get(key)
            result[key] = merged(before if isinstance(before, dict) else {}, value)
        else:
            result[key] = value
    return result


def rewritten(text: str, wanted: Changes) -> str:
    """The text, changed as little as makes it hold `wanted`."""
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        _edit(document, wanted, 0)
        result = tomlkit.dumps(document)
    except TOMLKitError:
        result = text
    if parse_toml(result) != wanted:
        raise Refusal("edit-by-hand", say("host.edit-by-hand"))
    return result.replace("\n", "\r\n") if "\r\n" in text else result


def _edit(table: Any, wanted: Changes, depth: int) -> None:
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _edit(table[key], value, depth + 1)
        elif key not in table or table[key] != value:
            table[key] = _item(value, depth)


def _item(value: object, depth: int) -> object:
    """Sections and the tables in them get headings, and anything deeper goes on one line."""
    if not isinstance(value, dict):
        return value
    table = tomlkit.table() if depth < 2 else tomlkit.inline_table()
    table.update({key: _item(each, depth + 1) for key, each in value.items()})
    return table
