"""Routes for past games."""

import gzip
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import msgspec
from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from companion.errors import Malformed
from companion.history import league, past
from companion.language.catalogue import words
from companion.records import lines
from companion.server.http import answer, at_table, download
from companion.storage.store import StoredGame
from companion.table.loop import Loop

_LAST_ID = 2**62
_GAME = f"/games/<int(max={_LAST_ID}):game_id>"
_ROWS_AT_ONCE = 100  # A move waits for no more than this many to be read.

_Number = Annotated[int, Meta(ge=1, le=_LAST_ID)]


class _Page(Struct, frozen=True):
    before: _Number = _LAST_ID
    limit: _Number = _LAST_ID


def routes(loop: Loop) -> Blueprint:
    blueprint = Blueprint("history", __name__)
    games = loop.table.lifecycle.games

    def rows_before(game_id: int) -> list[StoredGame]:
        return at_table(loop, lambda table, _: table.store.games(game_id, _ROWS_AT_ONCE))

    def newest_first(before: int = _LAST_ID) -> Iterator[StoredGame]:
        while rows := rows_before(before):
            yield from rows
            before = rows[-1].id

    def title(name: str) -> str:
        return words(games[name].title) if name in games else name

    def listed(row: StoredGame) -> dict[str, object]:
        return {
            "id": row.id,
            "game": row.game,
            "title": title(row.game),
            "started": row.started,
            "deck": row.deck_name,
            "players": msgspec.Raw(row.players),
            "result": msgspec.Raw(row.result or "null"),
        }

    def fetch(game_id: int) -> past.UnreadGame:
        return at_table(loop, lambda table, _: past.unread(table.store, game_id))

    @blueprint.get("/games")
    def past_games() -> Response:
        page = _page()
        rows = newest_first(page.before)
        shown = [listed(row) for row in past.paced(islice(rows, page.limit))]
        return _compressed({"games": shown, "more": next(rows, None) is not None})

    @blueprint.get(f"{_GAME}/recap")
    def recap(game_id: int) -> Response:
        unread = fetch(game_id)
        return answer({**listed(unread.row), "story": past.story(games, unread)})

    @blueprint.get(f"{_GAME}/replay")
    def replay(game_id: int) -> Response:
        unread = fetch(game_id)
        return _compressed({**listed(unread.row), "frames": past.frames(games, unread)})

    @blueprint.get(f"{_GAME}/record")
    def record(game_id: int) -> Response:
        content = at_table(loop, lambda table, _: table.lifecycle.export(game_id))
        content = content or lines.write(past.finished(games, fetch(game_id)))
        return download(content, "application/jsonl", f"game-{game_id}.jsonl")

    @blueprint.post(f"{_GAME}/resume")
    def resume(game_id: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.lifecycle.resume(game_id)))

    @blueprint.post(f"{_GAME}/rematch")
    def rematch(game_id: int) -> Response:
        return answer({"id": at_table(loop, lambda table, _: table.lifecycle.rematch(game_id))})

    @blueprint.delete(_GAME)
    def delete(game_id: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.lifecycle.delete(game_id)))

    @blueprint.get("/leagues")
    def leagues() -> Response:
        tables = [
            {"game": name, "title": title(name), "played": each.played, "places": each.places}
            for name, each in league.leagues(newest_first()).items()
        ]
        return _compressed({"leagues": tables})

    @blueprint.get("/leagues/<name>.csv")
    def league_sheet(name: str) -> Response:
        tables = league.leagues(row for row in newest_first() if row.game == name)
        if name not in tables:
            lines.find_game(games, name)
        return download(league.write_csv(tables.get(name, league.League())), "text/csv", f"league-{name}.csv")

    return blueprint


def _page() -> _Page:
    try:
        return msgspec.convert(request.args.to_dict(), _Page, strict=False)
    except msgspec.ValidationError:
        raise Malformed(
            '"before" and "limit" are whole numbers from 1. Correct them, or leave them out.'
        ) from None


def _compressed(value: object) -> Response:
    """A replay is hundreds of views that are nearly alike."""
    response = answer(value)
    if request.accept_encodings["gzip"] > 0:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response
