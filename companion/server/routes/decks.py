"""Routes for the owner's decks."""

from contextlib import nullcontext
from functools import partial
from importlib import resources
from typing import Any

from flask import Blueprint, Response, request
from msgspec import Struct
from msgspec.structs import asdict

from companion.decks import editing, jobs
from companion.decks.paper import LABEL_SHEETS, PAPERS, default_label_sheet
from companion.decks.sheets import MOST_BYTES, accented_names, read_sheet, write_sheet
from companion.decks.workbooks import is_workbook
from companion.errors import Malformed, Unavailable
from companion.language.catalogue import words
from companion.language.message import Text, say
from companion.server.http import answer, at_table, body, download, language
from companion.server.workers import Workers
from companion.table.loop import Loop
from companion.table.table import Table

_TRIES = 20
SMALL_SHEET_BYTES = 16_000  # Read in less time than it takes to start a process.


class Copy(Struct, forbid_unknown_fields=True):
    name: str
    source: str
    as_shipped: bool = False


def routes(loop: Loop, workers: Workers) -> Blueprint:
    blueprint = Blueprint("decks", __name__)
    library = loop.table.lifecycle.library
    pages = resources.files("companion") / "web" / "games"
    games = {
        name: {
            "title": loop.table.lifecycle.games[name].title,
            "editor": (pages / name / "editor.js").is_file(),
        }
        for name in library.formats
    }

    @blueprint.url_value_preprocessor
    def spell_name(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        if values and "name" in values:
            values["name"] = library.spelling(values["name"])

    def fetch(name: str) -> tuple[str, Any]:
        return at_table(loop, lambda *_: library.get(name))

    def shown(game: str, cards: object, **more: object) -> Response:
        deck_format = library.formats[game]
        return answer(
            {
                "game": game,
                "deck": cards,
                **_summary(deck_format.summary(cards)),
                "cards": list(editing.entries(deck_format, cards).values()),
                "codes": editing.codes(deck_format, cards),
                **more,
            }
        )

    @blueprint.get("/decks")
    def decks() -> Response:
        found = at_table(loop, lambda *_: library.list())
        listed = [asdict(each) | _summary(each.summary) for each in found]
        return answer({"decks": listed, "games": games, "label_sheets": list(LABEL_SHEETS.items())})

    @blueprint.post("/decks")
    def copy() -> Response:
        wanted = body(Copy)
        source = library.as_shipped if wanted.as_shipped else library.get
        name, original = library.spelling(wanted.name), library.spelling(wanted.source)
        return answer(at_table(loop, lambda *_: library.add(name, *source(original))))

    @blueprint.get("/decks/<path:name>")
    def deck(name: str) -> Response:
        game, cards = fetch(name)
        if code := request.args.get("scan"):
            return shown(game, cards, scanned=editing.scanned(library.formats[game], name, cards, code))
        return shown(game, cards)

    @blueprint.put("/decks/<path:name>")
    def upload(name: str) -> Response:
        data, formats, encoding = request.get_data(), library.formats, request.args.get("encoding")
        if len(data) > SMALL_SHEET_BYTES:
            sheet = workers.run(read_sheet, data, formats, encoding)
        else:
            # A workbook is unpacked in a process of its own, however small it is.
            with workers.reserved() if is_workbook(data) else nullcontext():
                sheet = read_sheet(data, formats, encoding)
        if "check" not in request.args:
            put = library.add if "new" in request.args else library.put

            def store(table: Table, _now: float) -> None:
                put(name, sheet.game, sheet.deck)
                table.lifecycle.catch_up()

            at_table(loop, store)
        found: dict[str, object] = {
            "game": sheet.game,
            **_summary(formats[sheet.game].summary(sheet.deck)),
        }
        if sheet.guessed or encoding:
            found |= {
                "encoding": encoding or "windows-1252",
                "names": accented_names(formats[sheet.game], sheet.deck),
            }
        return answer(found)

    @blueprint.delete("/decks/<path:name>")
    def delete(name: str) -> Response:
        return answer(at_table(loop, lambda *_: library.delete(name)))

    @blueprint.post("/decks/<path:name>/edits")
    def edit(name: str) -> Response:
        wanted = body(editing.Edit, MOST_BYTES)

        def swap(before: object, after: object, table: Table, _now: float) -> bool:
            if swapped := library.swap(name, before, after):
                table.lifecycle.catch_up()
            return swapped

        # Checking a deck is too slow for the table's thread, which only swaps the result in.
        for _ in range(_TRIES):
            game, before = fetch(name)
            after = editing.edited(library.formats[game], before, wanted)
            if at_table(loop, partial(swap, before, after)):
                return shown(game, after)
        raise Unavailable("busy", say("files.changing-fast"))

    @blueprint.get("/decks/<path:name>/sheet.csv")
    def export(name: str) -> Response:
        game, cards = fetch(name)
        return download(write_sheet(library.formats[game], cards), "text/csv", f"{name}.csv")

    @blueprint.get("/decks/<path:name>/cards.pdf")
    def cards(name: str) -> Response:
        game, deck = fetch(name)
        paper = _option("paper", list(PAPERS))
        content = workers.run(jobs.cards_pdf, library.formats[game], name, deck, paper, language())
        return download(content, "application/pdf", f"{name}-cards.pdf")

    @blueprint.get("/decks/<path:name>/labels.pdf")
    def labels(name: str) -> Response:
        game, deck = fetch(name)
        usual = default_label_sheet(_option("paper", list(PAPERS)))
        grid = LABEL_SHEETS[_option("sheet", list(LABEL_SHEETS)) if "sheet" in request.args else usual]
        outlines = "outlines" in request.args
        content = workers.run(jobs.labels_pdf, library.formats[game], name, deck, grid, outlines, language())
        return download(content, "application/pdf", f"{name}-labels.pdf")

    return blueprint


def _summary(said: Text) -> dict[str, object]:
    return {"summary": words(said, language()), "said": said}


def _option(name: str, choices: list[str]) -> str:
    value = request.args.get(name, choices[0])
    if value not in choices:
        raise Malformed(say("files.no-such-option", name=name, choices=choices, count=len(choices)))
    return value
