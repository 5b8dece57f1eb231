"""Routes for following the game: skipping a reveal, and asking how the scores came about."""

from flask import Blueprint, Response

from companion.server.http import answer, at_table
from companion.table.loop import Loop
from companion.table.table import Table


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

    return blueprint
