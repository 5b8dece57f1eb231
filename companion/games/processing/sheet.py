"""Lots and agendas as rows of a sheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from companion.games.card_rows import CardRow, quote, read_tags, tag_cells, whole_number
from companion.games.deck_format import DeckFormat, Origin, Problem, Row, Table
from companion.games.faces import Face
from companion.games.processing import card_faces, catching_up, deck_report, learning
from companion.games.processing.cards import (
    FATES,
    KINDS,
    LONGEST_ID,
    LONGEST_NAME,
    MOST_CARDS,
    MOST_OF_ANYTHING,
    Agenda,
    Deck,
    Fate,
    Kind,
    Lot,
    Score,
)
from companion.games.processing.notes import Notes
from companion.games.processing.state import State
from companion.games.protocol import Move
from companion.language.message import Message, say

_LOT_COLUMNS = ("hipsters", "cows", "spaces", "printed")
_AGENDA_COLUMNS = ("mark", "vp", "mad")
_FATE_WORDS: dict[str, Fate] = {word: fate for fate in FATES for word in (fate, f"{fate.rstrip('e')}ed")}
_FATE_WORDS["freed"] = "free"
_KIND_WORDS: dict[str, Kind] = {word: kind for kind in KINDS for word in (kind, kind[:-1])}
_MARKS: dict[int | None, Literal[5, 6] | None] = {0: None, 5: 5, 6: 6}
_TIMES = re.compile(r"(?:([0-9]{1,9})\s*[x×]?\s*)?(.*)", re.DOTALL)


class ProcessingDecks(DeckFormat[Deck]):
    deck_type = Deck
    columns = ("type", "id", "name", *_LOT_COLUMNS, *_AGENDA_COLUMNS, "tags")
    optional_columns = ("name", "printed", "mark", "tags")
    card_types = ("lot", "agenda")
    package = "companion.games.processing"
    shipped = ("starter", "my-box")

    def read(self, rows: Sequence[Row]) -> tuple[Deck | None, list[Problem]]:
        problems: list[Problem] = []
        cards = [CardRow(row, problems) for row in rows]
        lots = tuple(_read_lot(row) for row in cards if row.type == "lot")
        agendas = tuple(_read_agenda(row) for row in cards if row.type == "agenda")
        for row in cards:
            if row.type not in self.card_types:
                row.refuse("type", say("sheets.not-processing-type", cell=quote(row.cells["type"])))
        tags = read_tags(cards, LONGEST_ID)
        if max(len(lots), len(agendas)) > MOST_CARDS:
            problems.append(Problem(None, None, say("sheets.large-deck", most=MOST_CARDS)))
        return (None if problems else Deck(lots, agendas, tags)), problems

    def write(self, deck: Deck) -> list[dict[str, str]]:
        tags = tag_cells(deck.tags)
        rows = [*map(_write_lot, deck.lots), *map(_write_agenda, deck.agendas)]
        return [row | {"tags": tags.get(row["id"], "")} for row in rows]

    def summary(self, deck: Deck) -> Message:
        blank = sum(lot.blank for lot in deck.lots) + sum(agenda.blank for agenda in deck.agendas)
        piles = [
            say("files.count-lot", count=len(deck.lots)),
            say("files.count-agenda", count=len(deck.agendas)),
        ]
        return (
            say("files.piles-with-blanks", piles=piles, count=blank)
            if blank
            else say("files.piles", piles=piles)
        )

    def tags(self, deck: Deck) -> Mapping[str, str]:
        return deck.tags

    def record_form(self, deck: Deck) -> Deck:
        return Deck(deck.lots, deck.agendas)

    def header_fields(self, origin: Origin) -> Mapping[str, object]:
        return {"notes": Notes(origin)}

    def learn(
        self, owned: Deck, facts: Sequence[learning.Fact], withdrawn: Sequence[learning.Fact] = ()
    ) -> Deck:
        return learning.learn(owned, facts, withdrawn)

    def catch_up(self, state: State, deck: Deck, edition: int, resumed: bool) -> Move | None:
        is_same_deck = edition == state.box.header.notes.edition
        return catching_up.catch_up(state, deck, resumed) if is_same_deck else None

    def report(self, deck: Deck) -> Sequence[Table]:
        return [deck_report.supported_setups(deck)]

    def study(self, deck: Deck, players: int | None) -> deck_report.DeckStudy:
        return deck_report.DeckStudy(deck, players)

    def faces(self, name: str, deck: Deck) -> Sequence[Face]:
        lots = [card_faces.lot_face(name, lot) for lot in deck.lots]
        return lots + [card_faces.agenda_face(name, agenda) for agenda in deck.agendas]


def _terms(row: CardRow, column: str) -> list[tuple[int, list[str]]]:
    """`2 process cows + free cows` gives each term's number and words."""
    cell = row.cells[column].casefold()
    if whole_number(cell) == 0:
        return []
    matches = (_TIMES.match(term.strip()) for term in cell.split("+") if term.strip())
    return [(int(match[1] or 1), match[2].split()) for match in matches if match]


def _read_lot(row: CardRow) -> Lot:
    hipsters, cows, spaces = (row.count(column, MOST_OF_ANYTHING) for column in _LOT_COLUMNS[:3])
    readable = row.sound
    row.leave_empty(_AGENDA_COLUMNS)
    lot = Lot(row.id, row.text("name", LONGEST_NAME), hipsters, cows, spaces, _read_printed(row))
    if readable and lot != Lot(row.id):
        if not (hipsters or cows):
            row.refuse("hipsters", say("sheets.empty-lot"))
        if not spaces:
            row.refuse("spaces", say("sheets.no-spaces"))
        elif len(lot.printed) >= spaces:
            row.refuse("spaces", say("sheets.no-open-space"))
    return lot


def _read_printed(row: CardRow) -> tuple[Fate, ...]:
    printed: list[Fate] = []
    for times, words in _terms(row, "printed"):
        if len(words) != 1 or words[0] not in _FATE_WORDS:
            cell = quote(row.cells["printed"])
            row.refuse("printed", say("sheets.bad-printed", cell=cell))
            return ()
        if len(printed) + times > MOST_OF_ANYTHING:
            row.refuse("printed", say("sheets.many-printed", most=MOST_OF_ANYTHING))
            return ()
        printed += [_FATE_WORDS[words[0]]] * times
    return tuple(printed)


def _read_agenda(row: CardRow) -> Agenda:
    vp, mad = _read_points(row, "vp"), _read_points(row, "mad")
    readable = row.sound
    row.leave_empty(_LOT_COLUMNS)
    mark = whole_number(row.cells["mark"])
    if mark not in _MARKS:
        row.refuse("mark", say("sheets.bad-mark", cell=quote(row.cells["mark"])))
    scores = tuple(Score(*pair, vp.get(pair, 0), mad.get(pair, 0)) for pair in vp | mad)
    agenda = Agenda(row.id, row.text("name", LONGEST_NAME), _MARKS.get(mark), scores)
    if readable and agenda != Agenda(row.id) and agenda.fault:
        row.refuse("vp", say("sheets.empty-agenda"))
    return agenda


def _read_points(row: CardRow, column: str) -> dict[tuple[Kind, Fate], int]:
    points: dict[tuple[Kind, Fate], int] = {}
    for times, words in _terms(row, column):
        kinds = [_KIND_WORDS[word] for word in words if word in _KIND_WORDS]
        fates = [_FATE_WORDS[word] for word in words if word in _FATE_WORDS]
        if not (len(words) == 2 and kinds and fates):
            row.refuse(column, say("sheets.bad-points", cell=quote(row.cells[column])))
            return {}
        points[kinds[0], fates[0]] = points.get((kinds[0], fates[0]), 0) + times
    if any(each > MOST_OF_ANYTHING for each in points.values()):
        row.refuse(column, say("sheets.many-points", most=MOST_OF_ANYTHING))
    return {pair: each for pair, each in points.items() if each}


def _write_lot(lot: Lot) -> dict[str, str]:
    row = {"type": "lot", "id": lot.id, "name": lot.name}
    if lot == Lot(lot.id):
        return row
    counts = {"hipsters": str(lot.hipsters), "cows": str(lot.cows), "spaces": str(lot.spaces)}
    return row | counts | {"printed": " + ".join(lot.printed)}


def _write_agenda(agenda: Agenda) -> dict[str, str]:
    row = {"type": "agenda", "id": agenda.id, "name": agenda.name, "mark": str(agenda.mark or "")}
    for column in ("vp", "mad"):
        row[column] = " + ".join(
            f"{points} {score.fate} {score.kind}".removeprefix("1 ")
            for score in agenda.scores
            if (points := getattr(score, column))
        )
    return row
