"""Game records: a header, then the moves that stand, as JSON Lines."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from companion.errors import CompanionError, Malformed, Refusal
from companion.games.format1 import UNREADABLE, Fields
from companion.games.protocol import RECORD_FORMAT, AnyGame, Header, Move, Role
from companion.language.message import say
from companion.records import timeline as timelines
from companion.records.timeline import Redo, Timeline, Undo

MOST_BYTES = 5_000_000
MOST_MOVES = 100_000
MOST_LEVELS = 32  # Of nesting. Far below Python's own limit, which depends on who is reading.

T = TypeVar("T")
Subject = Literal["request", "header", "move", "settings", "stored-game"]  # What an error calls the input.

# msgspec tells which limit was passed only in the text of its error.
_PAST_LIMIT = re.compile(r"Expected `.+` (of length <=|<=|>=) (-?\d+) - at `\$\.(?:move\.)?(.+)`")
_LIMIT_WORDS = {"<=": "records.too-high", ">=": "records.too-low", "of length <=": "records.too-long"}


class Stop(Struct, frozen=True):
    line: int
    code: str
    message: str


def decode(data: bytes | str, what: Subject) -> Fields:
    try:
        fields = msgspec.json.decode(data, type=Fields)
        level: list[Any] = [fields]
        for _ in range(MOST_LEVELS):
            inside = (each.values() if isinstance(each, dict) else each for each in level)
            if not (level := [each for values in inside for each in values if isinstance(each, dict | list)]):
                return fields
    except RecursionError:
        pass
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Malformed(say("records.not-json", what=say(f"records.the-{what}"), why=str(error))) from None
    raise Malformed(say("records.too-deep", what=say(f"records.the-{what}")))


def convert(fields: object, shape: type[T], what: Subject) -> T:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        if past := _PAST_LIMIT.fullmatch(str(error)):
            raise Malformed(say(_LIMIT_WORDS[past[1]], limit=int(past[2]), field=past[3])) from None
        raise Malformed(say("records.wrong-shape", what=say(f"records.the-{what}"), why=str(error))) from None


def find_game(games: Mapping[str, AnyGame], name: object) -> AnyGame:
    if not isinstance(name, str) or name not in games:
        raise Malformed(f'There is no such game. Set "game" to one of: {", ".join(games)}.')
    return games[name]


def read_header(games: Mapping[str, AnyGame], fields: Mapping[str, Any]) -> tuple[AnyGame, Header]:
    version = fields.get("format")
    if isinstance(version, int) and version > RECORD_FORMAT:
        raise Malformed(f"This record is in format {version}, from a newer companion. Update this one.")
    if version != RECORD_FORMAT:
        raise Malformed(f'The first line is not a header. It must have "format": {RECORD_FORMAT}.')
    game = find_game(games, fields.get("game"))
    header = convert(fields, game.header_type, "settings")
    seats = {player.seat for player in header.players}
    if len(seats) < len(header.players):
        raise Malformed("Two players have the same seat. Give each their own.")
    if len(seats) not in game.player_counts:
        fewest, most = game.player_counts[0], game.player_counts[-1]
        key = "records.player-count" if fewest == most else "records.player-range"
        said = say(key, title=game.title, fewest=fewest, most=most, seated=len(seats), count=len(seats))
        raise Refusal("player-count", said)
    return game, header


def read_action(game: AnyGame, fields: object) -> Move:
    """A move, an undo or a redo."""
    action: Move = convert({"move": fields}, _holder_of_action(game), "move").move
    return action


@cache
def _holder_of_action(game: AnyGame) -> type[Any]:
    """msgspec studies a struct's types once, but a bare union's on every call."""
    return msgspec.defstruct("Holder", [("move", game.move_type | Undo | Redo)])


def replay(games: Mapping[str, AnyGame], data: bytes) -> tuple[Timeline, Stop | None]:
    """The game as far as its record is legal, and why it stopped. A bad header is an error."""
    if len(data) > MOST_BYTES:
        raise Malformed(f"A record is at most {MOST_BYTES // 10**6} MB. Check that this is the right file.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Malformed("The record is not UTF-8 text. Download it again, or save it as UTF-8.") from None
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise Malformed("The record is empty. Download it again.")
    if len(lines) > MOST_MOVES:
        raise Malformed(f"A record has at most {MOST_MOVES} lines. Check that this is the right file.")
    first = decode(lines[0][1], "header")
    steps = find_game(games, first.get("game")).format1 if first.get("format") == 1 else None
    header = _converted(steps.header, deepcopy(first)) | {"format": RECORD_FORMAT} if steps else first
    timeline = timelines.begin(*read_header(games, header))
    game, reread = timeline.game, 0
    if private := [key for key in game.private_keys if key in first]:
        raise Malformed(f'A record has no "{private[0]}" in its header. Take that key out.')
    for number, line in lines[1:]:
        try:
            fields = decode(line, "move")
            action = read_action(game, _converted(steps.move, fields, first) if steps else fields)
            if isinstance(action, Undo | Redo) or game.role(timeline.state, action) is Role.REWRITES:
                # Each of these can go back over every line before it.
                reread += number
                if reread > MOST_MOVES:
                    raise Malformed("Too many lines take others back. Keep only the moves that stand.")
            timeline = timelines.advance(timeline, action)
        except CompanionError as error:
            return timeline, Stop(number, error.code, error.message)
    return timeline, None


def _converted(step: Callable[..., Fields], *old: Fields) -> Fields:
    try:
        return step(*old)
    except UNREADABLE:
        raise Malformed("That line is not in format 1. Correct it, and try again.") from None


def write(timeline: Timeline) -> bytes:
    header, moves = timeline.game.export(timeline.header, timeline.moves)
    return msgspec.json.Encoder().encode_lines([header, *moves])
