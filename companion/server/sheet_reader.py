"""A program that reads one large sheet for the server: see workers.py."""

import pickle
import sys
from typing import Any

import msgspec
from msgspec import Struct

from companion.decks.sheets import SheetError, read_sheet
from companion.games.deck_format import Problem


class Reading(Struct):
    game: str = ""
    deck: Any = None
    problems: list[Problem] = []


if __name__ == "__main__":
    try:
        reading = Reading(*read_sheet(*pickle.load(sys.stdin.buffer)))
    except SheetError as error:
        reading = Reading(problems=error.problems)
    sys.stdout.buffer.write(msgspec.json.encode(reading))
