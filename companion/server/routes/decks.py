"""Routes for the owner's decks."""

from importlib import resources
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, request
from msgspec import Struct

from companion.decks import editing
from companion.decks.paper import LABEL_SHEETS, PAPERS
from companion.decks.sheets import write_sheet
from companion.errors import Malformed, Unavailable
from companion.server.http import answer, at_table, body, download
from companion.server.workers import Workers
from companion.table.loop import Loop

_TRIES = 20


class Copy(Struct, forbid_unknown_fields=True):
    name: str
    source: str
    as_shipped: bool = False


def routes(loop: Loop) -> Blueprint:
    blueprint = Blueprint("decks", __name__)
    library = loop.table.lifecycle.library
    workers = Workers()
    pages = resources.files("companion") / "web" / "games"
    games = {
        name: {
            "title": loop.table.lifecycle.games[name].title,
            "editor": (pages / name / "editor.js").is_file(),
        }
        for name in library.formats
    }

    def fetch(name: str) -> tuple[str, Any]:
        return at_table(loop, lambda *_: library.get(name))

    def shown(game: str, cards: object) -> Response:
        deck_format = library.formats[game]
        return answer(
            {
                "game": game,
                "deck": cards,
                "summary": deck_format.summary(cards),
                "cards": list(editing.entries(deck_format, cards).values()),
                "codes": editing.codes(deck_format, cards),
            }
        )

    def pdf(name: str, command: str, options: list[str]) -> Response:
        game, cards = fetch(name)
        content, warning = workers.make_pdf(command, options, write_sheet(library.formats[game], cards))
        response = download(content, "application/pdf", f"{name}-{command}.pdf")
        if warning:
            response.headers["Companion-Warning"] = quote(warning)
        return response

    @blueprint.get("/decks")
    def decks() -> Response:
        listed = at_table(loop, lambda *_: library.list())
        return answer({"decks": listed, "games": games, "label_sheets": list(LABEL_SHEETS.items())})

    @blueprint.post("/decks")
    def copy() -> Response:
        wanted = body(Copy)
        source = library.as_shipped if wanted.as_shipped else library.get
        return answer(at_table(loop, lambda *_: library.add(wanted.name, *source(wanted.source))))

    @blueprint.get("/decks/<name>")
    def deck(name: str) -> Response:
        return shown(*fetch(name))

    @blueprint.put("/decks/<name>")
    def upload(name: str) -> Response:
        game, cards = workers.read_sheet(request.get_data(), library.formats)
        store = library.add if "new" in request.args else library.put
        at_table(loop, lambda *_: store(name, game, cards))
        return answer({"game": game, "summary": library.formats[game].summary(cards)})

    @blueprint.delete("/decks/<name>")
    def delete(name: str) -> Response:
        return answer(at_table(loop, lambda *_: library.delete(name)))

    @blueprint.post("/decks/<name>/edits")
    def edit(name: str) -> Response:
        wanted = body(editing.Edit)

        # Checking a deck is too slow for the table's thread, which only swaps the result in.
        def attempt() -> Response | None:
            game, before = fetch(name)
            after = editing.edited(library.formats[game], before, wanted)
            swapped = at_table(loop, lambda *_: library.swap(name, before, after))
            return shown(game, after) if swapped else None

        for _ in range(_TRIES):
            if response := attempt():
                return response
        raise Unavailable("busy", "The deck is changing too fast for that card to be saved. Try again.")

    @blueprint.get("/decks/<name>/sheet.csv")
    def export(name: str) -> Response:
        game, cards = fetch(name)
        return download(write_sheet(library.formats[game], cards), "text/csv", f"{name}.csv")

    @blueprint.get("/decks/<name>/cards.pdf")
    def cards(name: str) -> Response:
        return pdf(name, "cards", [_option("paper", list(PAPERS))])

    @blueprint.get("/decks/<name>/labels.pdf")
    def labels(name: str) -> Response:
        stock = (
            _option("sheet", list(LABEL_SHEETS))
            if "sheet" in request.args
            else _option("paper", list(PAPERS))
        )
        return pdf(name, "labels", [stock, *(["--outlines"] if "outlines" in request.args else [])])

    return blueprint


def _option(name: str, choices: list[str]) -> str:
    """A command-line option from the query, whose value is always one of ours."""
    value = request.args.get(name, choices[0])
    if value not in choices:
        raise Malformed(f"There is no such {name}. Use one of: {', '.join(choices)}.")
    return f"--{name}={value}"
