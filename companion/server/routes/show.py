"""Routes for following the game: skipping a reveal, explaining the scores, the coach and practice."""

from flask import Blueprint, Response
from msgspec import Struct

from companion.server.http import answer, at_table, body
from companion.server.routes.seats import Name, Switch
from companion.table.loop import Loop
from companion.table.play.practice import start_practice
from companion.table.table import Table


class Newcomer(Struct, forbid_unknown_fields=True):
    name: Name | None = None


def routes(loop: Loop) -> Blueprint:
    blueprint = Blueprint("show", __name__)

    @blueprint.delete("/ceremony")
    def skip() -> Response:
        return answer({"skipped": at_table(loop, lambda table, _: table.ceremony.skip())})

    @blueprint.get("/scores")
    def scores() -> Response:
        def explain(table: Table, _: float) -> object:
            match = table.lifecycle.live()
            return match.game.scores(match.state)

        return answer(at_table(loop, explain))

    @blueprint.put("/coach")
    def coach() -> Response:
        on = body(Switch).on
        return answer(at_table(loop, lambda table, _: table.coach.switch(table.lifecycle.live(), on)))

    @blueprint.post("/practice")
    def practice() -> Response:
        name = body(Newcomer).name

        def start(table: Table, _: float) -> object:
            return start_practice(table.store, table.lifecycle, table.seating, name)

        return answer(at_table(loop, start))

    return blueprint
