"""All that the table gives away, for comparing two games that differ only in a secret."""

import re

from companion.errors import CompanionError

# The time of the start, and the lobby's random first player, are not secrets of the game.
_CHANCE = rb'[\d-]{10}T[\d:+]+|"(overseer|liaison)":\d'
# These only repeat what is compared already: views, a deck's cards and the LEDs.
_LEFT_OUT = "events|pdf|simulator/"


def seen_by(table, seats):
    """Each of these seats' views, the table's, and the LEDs for the next second."""
    frames = [table.painter(table.now + tenth / 10) for tenth in range(0, 10, 3)]
    return [table.view_bytes(seat) for seat in (None, *seats)], frames


def every_route(table, seat):
    """Whatever can be read, including by routes added later."""
    match = table.table.lifecycle.match
    answers = {}
    for rule in table.app.url_map.iter_rules():
        if "GET" in rule.methods and rule.rule.startswith("/api/") and not re.search(_LEFT_OUT, rule.rule):
            name = match.game.name if "leagues" in rule.rule else match.deck_name
            path = (
                re.sub(r"<[^<]*game_id>", str(match.id), rule.rule)
                .replace("<path:", "<")
                .replace("<name>", name)
            )
            assert "<" not in path, f"Say what to put in {path}."
            answer = table.call("GET", path, seat=seat)
            assert answer.status_code in ((403,) if path.startswith("/api/host/") else (200, 409)), path
            answers[path] = answer.status_code, re.sub(_CHANCE, b"", answer.data)
    assert {"/api/hardware", "/api/cards", f"/api/games/{match.id}/record"} <= answers.keys()
    return answers


def refusal_of(post, *arguments):
    try:
        return post(*arguments)
    except CompanionError as error:
        return error.code, error.message
