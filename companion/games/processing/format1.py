"""Converts what Processing stored in format 1."""

from companion.games.format1 import Fields, Format1


class ProcessingFormat1(Format1):
    def header(self, header: Fields) -> Fields:
        return {**header, "draft": "in-turn"}
