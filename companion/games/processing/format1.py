"""Converts what Processing stored in format 1."""

from companion.games.format1 import Fields, Format1


class ProcessingFormat1(Format1):
    def header(self, header: Fields) -> Fields:
        return {**header, "draft": "in-turn"}

    def move(self, move: Fields, header: Fields) -> Fields:
        return {**move, "keeps_face": True} if move.get("do") == "release" else move

    def settings(self, settings: Fields) -> Fields:
        """Whoever had chosen a deck of their own has answered the first game's question."""
        return settings if settings.get("deck", "starter") == "starter" else {**settings, "box": "own"}
