"""The refusal of a sheet, which lists all that is wrong with it."""

from collections.abc import Sequence

from companion.errors import Malformed
from companion.games.deck_format import Problem
from companion.language.catalogue import words
from companion.language.message import Text, say

MOST_LISTED = 200  # Problems in a message.


class SheetError(Malformed):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(problems)
        several = say("sheets.problems", count=len(problems))
        super().__init__(several if len(problems) > 1 else _located(problems[0]))

    def wording(self, language: str) -> str:
        if len(self.problems) == 1:
            return words(self.said, language)
        lines = [self.said, *map(_located, self.problems[:MOST_LISTED])]
        if len(self.problems) > MOST_LISTED:
            lines.append(say("sheets.more-problems", count=len(self.problems) - MOST_LISTED))
        return "\n".join(words(line, language) for line in lines)

    def details(self, language: str) -> dict[str, object]:
        listed = [
            {
                "row": each.row,
                "column": each.column,
                "card": each.card,
                "message": words(each.said, language),
                "said": _located(each),
            }
            for each in self.problems
        ]
        return {"problems": listed}


def sheet_error(said: Text, row: int | None = None) -> SheetError:
    return SheetError([Problem(row, None, said)])


def _located(problem: Problem) -> Text:
    if problem.row is None:
        return problem.said
    row, column, card, said = str(problem.row), problem.column, problem.card, problem.said
    if column and card:
        return say("sheets.at-card", row=row, card=card, column=column, problem=said)
    if column:
        return say("sheets.at-cell", row=row, column=column, problem=said)
    return say("sheets.at-row", row=row, problem=said)
