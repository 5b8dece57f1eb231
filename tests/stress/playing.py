"""Players who make random legal moves, and a look at what the table stored."""

import json
import random
from pathlib import Path

from companion.storage import inspection
from companion.storage.folder import FILE_NAME
from tests.stress.served import Failure, Json, Served

DEALT = {"game": "processing", "lots": "dealt", "agendas": "dealt"}


def begin(table: Served) -> int:
    return table.begin(**DEALT, abandon=True)


def choose(table: Served, rng: random.Random) -> Json | None:
    """A move that takes the game forward, or None if there is no game to play."""
    public = table.view()
    if not public["table"]["playing"]:
        return None
    turn = public["game"].get("turn")
    for seat in [turn] if turn else rng.sample(list(table.tokens), len(table.tokens)):
        if moves := table.view(seat)["moves"]:
            move: Json = rng.choice(moves)
            return move
    raise Failure("The game is not over, and nobody has a move.")


def post(table: Served, move: Json, request: str | None = None) -> None:
    table.ok("POST", "/api/moves", {"move": move, "id": request}, table.token(move.get("seat")))


def play(table: Served, rng: random.Random, most: int = 10_000) -> int:
    """Plays to the end of the game, or for that many moves. Returns how many were made."""
    for made in range(most):
        if not (move := choose(table, rng)):
            return made
        post(table, move)
    return most


def play_to_a_vote(table: Served, rng: random.Random) -> Json:
    while (move := choose(table, rng)) is None or move["do"] != "vote":
        if move:
            post(table, move)
        else:
            begin(table)
    return move


def position(table: Served) -> str:
    """The game as everyone sees it, and each seat's secrets. It fails if a phone has lost its seat."""
    public = table.view()
    secrets = [(view["you"], view["moves"]) for view in map(table.view, table.tokens)]
    return json.dumps([public["prompt"], public["game"], secrets])


def journal(data_dir: Path, first_game: int = 1) -> list[Json]:
    """Every entry that is stored, oldest first. No table may be running."""
    query = "SELECT entry FROM journal WHERE game_id >= ? ORDER BY game_id, number"
    with inspection.peek(data_dir / FILE_NAME) as file:
        return [json.loads(entry) for (entry,) in file.execute(query, [first_game])]
