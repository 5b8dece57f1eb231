"""A message is a value: a key in the catalogue, and its parameters. It is put into words at the edge."""

from typing import Any

from msgspec import Struct


class Message(Struct, frozen=True, omit_defaults=True, rename={"key": "say", "parameters": "with"}):
    key: str
    parameters: dict[str, Any] = {}


# A plain string is shown as it is: something that a player typed, or a detail for whoever writes scripts.
Text = Message | str


def say(key: str, /, **parameters: object) -> Message:
    """A parameter is text, a number, a message, or a list of those. `count` chooses the plural form."""
    return Message(key, parameters)
