"""Routes for past games."""

import gzip
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import msgspec
from flask import Blueprint, Response, request, url_for
from msgspec import Meta, Struct

from companion.errors import Malformed
from companion.history import past
from companion.history.league import League, Leagues, write_csv
from companion.language.catalogue import words
from companion.language.message import Text, say
from companion.records import lines
from companion.server.http import answer, at_table, body, download
from companion.storage.store import StoredGame
from companion.table.loop import Loop
from companion.table.screens import log

_LAST_ID = 2**62
_GAME = f"/games/<int(max={_LAST_ID}):game_id>"
_ROWS_AT_ONCE = 100  # A move waits for no more than this many to be read.

_Number = Annotated[int, Meta(ge=1, le=_LAST_ID)]


class _Page(Struct, frozen=True):
    before: _Number = _LAST_ID
    limit: _Number = _LAST_ID


class _Room(Struct, frozen=True):
    abandon: bool = False  # Whether to put away a game that is in progress.


def routes(loop: Loop) -> Blueprint:
    blueprint = Blueprint("history", __name__)
    games, store = loop.table.lifecycle.games, loop.table.store
    leagues = Leagues(games, store)

    def newest_first(before: int) -> Iterator[StoredGame]:
        while rows := store.games(before, _ROWS_AT_ONCE):
            yield from rows
            before = rows[-1].id

    def titled(game: str, own_title: str | None) -> dict[str, Text]:
        title = own_title or (games[game].title if game in games else game)
        return {"game": game, "title": words(title), "title_said": title}

    def listed(row: StoredGame) -> dict[str, object]:
        filed = past.listing(row)
        return {
            "id": row.id,
            **titled(row.game, filed.title),
            "started": row.started,
            "deck": row.deck_name,
            "players": msgspec.Raw(row.players),
            "result": msgspec.Raw(row.result or "null"),
            "lowest_wins": filed.lowest_wins,
            "counts": filed.counts,
        }

    @blueprint.get("/games")
    def past_games() -> Response:
        page = _page()
        rows = newest_first(page.before)
        # Encoded one by one: encoding, collecting or freeing them all at once would hold up a move.
        shown = [
            msgspec.Raw(msgspec.json.encode(listed(row))) for row in past.paced(islice(rows, page.limit))
        ]
        return _compressed({"games": shown, "more": next(rows, None) is not None})

    @blueprint.get(f"{_GAME}/recap")
    def recap(game_id: int) -> Response:
        unread = past.unread(store, game_id)
        told = {
            "story": past.story(games, unread),
            "warnings": log.warnings(store.log(game_id)) if unread.row.result else [],
            "personal_bests": leagues.personal_bests(game_id),
        }
        return answer(listed(unread.row) | told)

    @blueprint.get(f"{_GAME}/replay")
    def replay(game_id: int) -> Response:
        unread = past.unread(store, game_id)
        return _compressed({**listed(unread.row), "frames": past.frames(games, unread)})

    @blueprint.get(f"{_GAME}/record")
    def record(game_id: int) -> Response:
        content = at_table(loop, lambda table, _: table.lifecycle.export(game_id))
        content = content or lines.write(past.finished(games, past.unread(store, game_id)))
        return download(content, "application/jsonl", f"game-{game_id}.jsonl")

    @blueprint.get(f"{_GAME}/displaced")
    def displaced(game_id: int) -> Response:
        return answer({"names": at_table(loop, lambda table, _: table.lifecycle.displaced(game_id))})

    @blueprint.post(f"{_GAME}/resume")
    def resume(game_id: int) -> Response:
        abandon = _abandons()
        return answer(at_table(loop, lambda table, _: table.lifecycle.resume(game_id, abandon)))

    @blueprint.post(f"{_GAME}/rematch")
    def rematch(game_id: int) -> Response:
        abandon = _abandons()
        return answer({"id": at_table(loop, lambda table, _: table.lifecycle.rematch(game_id, abandon))})

    @blueprint.delete(_GAME)
    def delete(game_id: int) -> Response:
        return answer(at_table(loop, lambda table, _: table.lifecycle.delete(game_id)))

    @blueprint.get("/leagues")
    def league_tables() -> Response:
        tables = [
            {
                **titled(game, league.own_title),
                "lowest_wins": league.lowest_wins,
                "played": league.played,
                "places": league.places,
                "csv": url_for(".league_sheet", name=game, title=league.own_title),
            }
            for (game, _), league in leagues.all().items()
        ]
        return _compressed({"leagues": tables})

    @blueprint.get("/leagues/<name>.csv")
    def league_sheet(name: str) -> Response:
        league = leagues.all().get(leagues.key(name, request.args.get("title")))
        if league is None:
            lines.find_game(games, name)
            league = League()
        return download(write_csv(league), "text/csv", f"league-{league.own_title or name}.csv")

    return blueprint


def _abandons() -> bool:
    return bool(request.content_length) and body(_Room).abandon


def _page() -> _Page:
    try:
        return msgspec.convert(request.args.to_dict(), _Page, strict=False)
    except msgspec.ValidationError:
        raise Malformed(say("history.bad-page")) from None


def _compressed(value: object) -> Response:
    """A replay is hundreds of views that are nearly alike."""
    response = answer(value)
    if request.accept_encodings["gzip"] > 0:
        response.set_data(gzip.compress(response.get_data(), compresslevel=3))
        response.content_encoding = "gzip"
    return response
