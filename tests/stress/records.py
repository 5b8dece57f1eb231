"""Feeds mangled game records to the reader that `companion replay` uses, under a memory cap."""

import json
import random
import resource
import signal
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
import msgspec
import msgspec.inspect

from companion.cli.games import GAMES
from companion.errors import CompanionError
from companion.games.protocol import Choice
from companion.records.lines import read_action, replay
from companion.records.timeline import Redo, Undo, advance
from tests.stress import playing
from tests.stress.served import Failure, Figures, Served, expect, report

_MEMORY_CAP = 2**30
_HANG_SECONDS = 60
ODD_VALUES: list[Any] = [
    *(None, True, 0, -1, 1, 2, 6, 7, 2**63, 10**30, 0.5, [], {}, [[]], [None]),
    *("", " ", "\0", "\ud800", "x" * 5000, "L01", "A01", "probe", "tokens", "scanned", "dealt", *GAMES),
]


def seeds(folder: Path, rng: random.Random) -> list[bytes]:
    """Real records of each game, and the header of one with real cards and tokens."""
    found = []
    with Served(folder) as table:
        table.start()
        table.join(1, 2, 3, 4)
        for settings in (playing.DEALT, {"game": "rat-race"}, {"game": "scoreboard"}):
            game_id = table.ok("POST", "/api/games", settings)["id"]
            if settings["game"] == "scoreboard":
                playing.post(table, {"do": "finish"})
            playing.play(table, rng)
            found.append(table.call("GET", f"/api/games/{game_id}/record").body)
    return [*found, _header(found[0], voting="tokens")]


def _header(record: bytes, **changes: str) -> bytes:
    header = json.loads(record.splitlines()[0])
    return json.dumps({**header, "lots": "scanned", "agendas": "scanned", **changes}).encode() + b"\n"


def invented(shape: msgspec.inspect.Type, rng: random.Random) -> Any:
    """A value that fits the type, so that it gets past validation and reaches the rules."""
    kinds = msgspec.inspect
    match shape:
        case kinds.UnionType():
            return invented(rng.choice(shape.types), rng)
        case kinds.StructType():
            fields = {each.encode_name: invented(each.type, rng) for each in shape.fields}
            return fields | ({shape.tag_field: shape.tag} if shape.tag_field else {})
        case kinds.LiteralType():
            return rng.choice(shape.values)
        case kinds.IntType():
            return rng.choice([1, 2, 3, 4, shape.ge or 0, shape.le or 5])
        case kinds.BoolType():
            return rng.random() < 0.5
        case kinds.StrType():
            return f"{rng.choice('LA')}{rng.randrange(1, 30):02}"
        case kinds.VarTupleType() | kinds.ListType():
            return [invented(shape.item_type, rng) for _ in range(rng.randrange(4))]
    return None


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def with_odd_value(line: bytes, rng: random.Random) -> bytes:
    fields = json.loads(line)
    holder, key = rng.choice([(fields, rng.choice(list(fields))), rng.choice(list(_places(fields)))])
    if rng.random() < 0.2:
        del holder[key]
    elif isinstance(holder[key], list) and rng.random() < 0.5:
        holder[key] = rng.choice([holder[key] * 2, holder[key][: rng.randrange(7)]])
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return json.dumps(fields).encode()


def mangled(record: bytes, rng: random.Random) -> bytes:
    lines = record.splitlines()
    at, luck = rng.randrange(len(lines)), rng.random()
    if luck < 0.25:
        lines[0] = with_odd_value(lines[0], rng)
    elif luck < 0.35:
        lines[at] = with_odd_value(lines[at], rng)
    elif luck < 0.45:
        lines.insert(rng.randrange(len(lines)), rng.choice([lines.pop(at), lines[-1] if lines else b""]))
    elif luck < 0.55:
        start = rng.randrange(len(lines[at]))
        noise = rng.choice([rng.randbytes(3), b"", b"[" * 100_000, b"9" * 5000, b"\n"])
        lines[at] = lines[at][:start] + noise + lines[at][start + rng.randrange(20) :]
    else:
        lines[at + 1 : at + 1] = _legal_oddities(lines[: at + 1], rng)
    return b"\n".join(lines)


def _legal_oddities(lines: list[bytes], rng: random.Random) -> Iterator[bytes]:
    """Invented moves, undos and redos that the rules accept at this point."""
    timeline, _ = replay(GAMES, b"\n".join(lines))
    shape = move_shape(timeline.game.name)
    for _attempt in range(100):
        fields = invented(shape, rng)
        try:
            timeline = advance(timeline, read_action(timeline.game, fields))
        except CompanionError:
            continue
        except Exception:
            yield json.dumps(fields).encode()  # So that the fault is met, and reported, with its record.
            return
        yield json.dumps(fields).encode()


@cache
def move_shape(game: str) -> msgspec.inspect.Type:
    return msgspec.inspect.type_info(GAMES[game].move_type | Undo | Redo)


def outcome(record: bytes) -> str:
    try:
        timeline, stop = replay(GAMES, record)
    except CompanionError as error:
        expect(error.message, "A refusal gave no reason.")
        return "refused"
    game = timeline.game
    msgspec.json.encode([game.public(timeline.state, Choice()), stop])
    if game.progress(timeline.state).over:
        game.result(timeline.state)
    return "stopped at a line" if stop else "read"


def excesses(record: bytes) -> dict[str, bytes]:
    """Given a record of Processing. The last three are within the limits of size."""
    header, many = _header(record), 30_000
    adjust = b'{"do":"adjust","player":1,"reason":"x","vp":1}\n'
    hold = b'{"do":"hold","seat":1,"card":"A01"}\n'
    return {
        "50 MB": header + b" " * 50_000_000,
        "nested a million deep": header + b'{"do": ' + b"[" * 1_000_000,
        "a million lines": header + b"{}\n" * 1_000_000,
        "undone and redone without end": record + b'{"do":"undo"}\n{"do":"redo"}\n' * many,
        "adjusted without end": header + adjust * many,
        "rewritten without end": header + adjust * 100 + (hold + hold.replace(b"hold", b"release")) * many,
    }


def fuzz(originals: list[bytes], count: int, rng: random.Random) -> Figures:
    outcomes: Counter[str] = Counter()
    slowest = 0.0
    for _ in range(count):
        record = mangled(rng.choice(originals), rng)
        began = time.process_time()
        try:
            outcomes[outcome(record)] += 1
        except Exception as error:
            raise Failure(f"This record was not handled: {record[:300]!r} ... {record[-600:]!r}") from error
        slowest = max(slowest, time.process_time() - began)
    return {"records": count, **outcomes, "ms for the slowest": round(1000 * slowest)}


def run(folder: Path, count: int, seed: int) -> Figures:
    rng = random.Random(seed)
    originals = seeds(folder, rng)
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
    signal.alarm(_HANG_SECONDS + count // 10)
    figures = fuzz(originals, count, rng)
    for name, record in excesses(originals[0]).items():
        began = time.process_time()
        figures[name] = f"{outcome(record)} in {time.process_time() - began:.2f} s"
    return figures


@click.command(help=__doc__)
@click.option("--count", default=20_000, type=click.IntRange(1, 1_000_000))
@click.option("--seed", default=1)
def main(count: int, seed: int) -> None:
    report(partial(run, count=count, seed=seed))


if __name__ == "__main__":
    main()
