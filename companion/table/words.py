"""What the table itself says to players."""

from companion.errors import Refusal
from companion.language.message import Message, say

SEAT_NAMES = {1: "Red", 2: "Blue", 3: "Yellow", 4: "Green", 5: "Pink", 6: "White"}


def bot_name(seat: int) -> str:
    return f"{SEAT_NAMES[seat]} bot"


def refuse(code: str, **blanks: object) -> Refusal:
    return Refusal(code, say(f"table-refusals.{code}", **blanks))


def news(what: str, **blanks: object) -> Message:
    return say(f"table.{what}", **blanks)
