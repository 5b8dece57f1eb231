"""Routes for playing: views, moves and starting a game."""

from typing import Any

from flask import Blueprint, Response

from companion.server.http import answer, at_table, body, caller
from companion.table.loop import Loop
from companion.table.play.moves import Posted
from companion.table.screens import log
from companion.table.table import Table


def routes(loop: Loop) -> Blueprint:
    blueprint = Blueprint("play", __name__)

    @blueprint.get("/view")
    def view() -> Response:
        return Response(caller().view, mimetype="application/json")

    @blueprint.post("/moves")
    def move() -> Response:
        seat, posted = caller().seat, body(Posted)
        return answer(at_table(loop, lambda table, _: table.moves.post(seat, posted)))

    @blueprint.get("/undo")
    def undo() -> Response:
        seat = caller().seat
        return answer(at_table(loop, lambda table, _: table.moves.preview_undo(seat)))

    @blueprint.get("/log")
    def table_log() -> Response:
        return answer({"entries": log.served(at_table(loop, lambda table, _: table.notices.log.entries))})

    @blueprint.get("/cards")
    def cards() -> Response:
        return answer(at_table(loop, lambda table, _: table.cards()))

    @blueprint.get("/lobby")
    def lobby() -> Response:
        def offers(table: Table, _: float) -> object:
            lobby, decks = table.lifecycle.lobby, table.lifecycle.library.list()
            return {
                "games": lobby.offers(list(table.seating.sitters)),
                "last": lobby.last_game(),
                "decks": decks,
            }

        return answer(at_table(loop, offers))

    @blueprint.put("/lobby/<game>")
    def remember(game: str) -> Response:
        changes = body(dict[str, Any])
        return answer(at_table(loop, lambda table, _: table.lifecycle.lobby.remember(game, changes)))

    @blueprint.post("/games")
    def start() -> Response:
        request = body(dict[str, Any])
        return answer({"id": at_table(loop, lambda table, _: table.lifecycle.start(request))})

    @blueprint.post("/games/again")
    def start_again() -> Response:
        return answer({"id": at_table(loop, lambda table, _: table.lifecycle.start_again())})

    @blueprint.delete("/games/live")
    def put_away() -> Response:
        return answer(at_table(loop, lambda table, _: table.lifecycle.put_away()))

    @blueprint.post("/bots/hurry")
    def hurry() -> Response:
        return answer(at_table(loop, lambda table, now: table.bots.hurry(now)))

    return blueprint
