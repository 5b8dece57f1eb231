"""A few seconds of an imagined game on a board, drawn by the real painter, for the page that lays it out."""

from msgspec import Struct

from companion.board import PANEL_ROWS, is_panel
from companion.config import Leds
from companion.games.lights import Scene, seat_light
from companion.panel import SEATS, seat_name
from companion.table.lights.painter import Painter
from companion.table.lights.scenes import Lights, lobby_scene

_FRAME_SECONDS = 0.15
_FRAMES_A_SCENE = 20
_ROUNDS = ((0, 0, 0, 0, 0, 0), (9, 4, 12, 7, 2, 6), (17, 23, 19, 11, 14, 8))


class Preview(Struct, frozen=True):
    show: str
    could_be_panel: bool
    rows: list[list[int]]  # Which LED is at each place.
    frame_seconds: float
    frames: list[str]  # Six hex digits for each LED.
    still: int  # The frame to show where nothing may move.


def preview(leds: Leds, players: int) -> Preview:
    board = leds.board
    assert board is not None
    seats = SEATS[:players]
    scenes = [lobby_scene(seats)]
    for turn, points in enumerate(_ROUNDS):
        lights = {seat_name(seat): [seat_light(seat, seat == turn + 1)] for seat in seats}
        scenes.append(Scene(lights, {"vp": dict(zip(seats, points, strict=False))}))
    scenes.append(Scene({}, scenes[-1].tracks, winners=(2,)))
    painters: list[Painter] = []
    shown, frames = Lights(leds, painters.append), []
    for number, scene in enumerate(scenes):
        for frame in range(number * _FRAMES_A_SCENE, (number + 1) * _FRAMES_A_SCENE):
            shown.update(scene, (), frame * _FRAME_SECONDS)
            frames.append(painters[-1](frame * _FRAME_SECONDS)[0].hex())
    height = PANEL_ROWS if board.show == "digits" else 1
    rows = [[board.pixel(column, row) for column in range(board.width)] for row in range(height)]
    return Preview(
        board.show, is_panel(board.count), rows, _FRAME_SECONDS, frames, len(frames) - _FRAMES_A_SCENE - 1
    )
