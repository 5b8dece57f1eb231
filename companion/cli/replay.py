"""`companion replay`"""

import json
from pathlib import Path

import click
import msgspec

from companion.cli.games import GAMES
from companion.errors import CompanionError
from companion.games.protocol import Choice
from companion.language.catalogue import words
from companion.records import lines
from companion.records.timeline import Timeline


@click.command()
@click.argument("paths", metavar="RECORD...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print each game's state as one line of JSON.")
def replay(paths: tuple[Path, ...], as_json: bool) -> None:
    """Referee game records. Exits with 1 if any has an illegal move."""
    legal = [_replay_one(path, as_json) for path in paths]
    if not all(legal):
        raise SystemExit(1)


def _replay_one(path: Path, as_json: bool) -> bool:
    try:
        with path.open("rb") as file:
            timeline, stop = lines.replay(GAMES, file.read(lines.MOST_BYTES + 1))
    except (CompanionError, OSError) as error:
        message = f"{error.strerror}. Check the path." if isinstance(error, OSError) else error.message
        click.echo(_as_text(f"{path}: {message}"), err=True)
        if as_json:
            _print({"game": None, "refused": lines.Stop(1, getattr(error, "code", "malformed"), message)})
        return False
    if as_json:
        _print(
            {
                "game": timeline.game.public(timeline.state, Choice()).game,
                **({"refused": stop} if stop else {}),
            }
        )
    elif not stop:
        headline, *standings = _summary(timeline)
        click.echo("\n".join(map(_as_text, [f"{path}: {headline}", *standings])))
    if stop:
        click.echo(_as_text(f"{path}, line {stop.line}: {stop.message} ({stop.code})"), err=True)
    return stop is None


def _print(line: object) -> None:
    click.echo(_as_text(msgspec.json.encode(line).decode()))


def _as_text(line: str) -> str:
    """A record can put anything in a name. What a terminal would obey is shown as JSON's escape for it."""
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in line)


def _summary(timeline: Timeline) -> list[str]:
    game = timeline.game
    legal = f"{words(game.title)}, {len(timeline.moves)} legal move{'' if len(timeline.moves) == 1 else 's'}"
    if not game.progress(timeline.state).over:
        return [f"{legal}, unfinished."]
    names = {player.seat: player.name for player in timeline.header.players}
    lines = [f"{legal}."]
    for standing in game.result(timeline.state):
        parts = [str(part) for part in (standing.score, standing.outcome) if part is not None]
        lines.append(f"  {names[standing.seat]}: {', '.join(parts)}")
    return lines
