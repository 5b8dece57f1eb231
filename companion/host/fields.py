"""The settings that the host page offers, read from the config's types."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import NODEFAULT, Struct, inspect

from companion.config import Config, keys_of

_DEV = Path("/dev")


class Field(Struct, omit_defaults=True):
    """`kind` is section, table, choice, switch, number or text. It is file if only the file may set it."""

    key: str
    kind: str
    default: Any = None
    choices: list[Any] = []
    # A section's fields, or a table's rows.
    parts: "list[Field]" = []
    found: bool = False  # The choices are the devices that are there now.
    secret: bool = False
    between_games: bool = False


def config_fields(config: Config, usb_ports: list[str]) -> list[Field]:
    return list(_fields(inspect.type_info(Config), config, usb_ports))


def _fields(section: Any, values: object, usb_ports: list[str]) -> Iterator[Field]:
    for each in section.fields:
        if each.name in keys_of(section.cls):
            field = _field(each.name, each.type, getattr(values, each.name, None), usb_ports)
            if field.kind != "section" and each.default is not NODEFAULT:
                field.default = each.default
            yield field


def _field(key: str, info: Any, value: object, usb_ports: list[str]) -> Field:
    notes: dict[str, Any] = {}
    while isinstance(info, inspect.Metadata | inspect.UnionType):
        if isinstance(info, inspect.Metadata):
            notes |= info.extra or {}
            info = info.type
        else:
            info = next(each for each in info.types if not isinstance(each, inspect.NoneType))
    field = Field(key, "text", secret="secret" in notes, between_games="between_games" in notes)
    if "file_only" in notes:
        field.kind = "file"
    elif "found" in notes:
        found = [str(path) for pattern in notes["found"] for path in sorted(_DEV.glob(pattern))]
        choices = [*notes["words"], *found, *(usb_ports if "usb" in notes else []), value]
        field.kind, field.choices, field.found = "choice", list(dict.fromkeys(choices)), True
    elif isinstance(info, inspect.LiteralType):
        field.kind, field.choices = "choice", list(info.values)
    elif isinstance(info, inspect.StructType):
        field.kind, field.parts = "section", list(_fields(info, value, usb_ports))
    elif isinstance(info, inspect.DictType):
        field.kind, field.parts = (
            "table",
            [_field(name, info.value_type, None, []) for name in notes["names"]],
        )
    elif isinstance(info, inspect.BoolType):
        field.kind = "switch"
    elif isinstance(info, inspect.IntType | inspect.FloatType):
        field.kind = "number"
    return field
