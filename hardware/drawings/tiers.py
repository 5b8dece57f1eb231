"""The three tables that need no soldering, seen from above."""

from .pen import AMBER, FAINT, GREY, INK, SEAT_COLOURS, WASH, WHITE, Pen, Point

TIERS = ("table-phones", "table-buzzers", "table-lights")
_PAGE = (240.0, 132.0)
_SEATS = {1: (62.0, 108.0), 2: (62.0, 24.0), 3: (122.0, 24.0), 4: (122.0, 108.0)}
_WOOD = "#f3e7d3"
_FATES = ("#ff5a36", "#7c6cff", "#2fd6a3")
_HUB, _PI = (152.0, 66.0), (180.0, 66.0)


def pictures() -> bytes:
    pen = Pen("Tables with no soldering")
    for tier in range(len(TIERS)):
        pen.page(_PAGE)
        pen.box((8, 8), (194, 116), _WOOD, FAINT, 14)
        if tier:
            _plugged_in(pen, with_lights=tier == 2)
        else:
            _laptop(pen)
        for slot in range(5):
            pen.box((48 + 17 * slot, 55), (15, 21), WHITE if slot < 4 else None, GREY, 1.5, dashed=slot == 4)
        pen.text((89, 80), "Your cards", 10, "centre", GREY)
        for seat, (x, y) in _SEATS.items():
            pen.box((x - 26, y - 9), (10, 18), INK, INK, 2)
            pen.box((x - 25, y - 7.5), (8, 15), SEAT_COLOURS[seat], INK, 1)
        pen.text((41, 38), "Phones", 10, "centre", GREY)
    return pen.finish()


def _laptop(pen: Pen) -> None:
    pen.box((160, 44), (5, 44), INK, INK, 1)
    pen.box((166, 44), (26, 44), WASH, INK, 2)
    for column in range(3):
        for row in range(8):
            pen.box((168.5 + column * 4.5, 47 + row * 4.8), (3.5, 3.8), WHITE, FAINT, 0.6)
    pen.text((176, 94), "A laptop runs the table,\nand is its screen", 10, "centre")


def _plugged_in(pen: Pen, with_lights: bool) -> None:
    for seat, (x, y) in _SEATS.items():
        lane = y + (20 if y < _HUB[1] else -20)
        pen.line((x, y), (x, lane), (_HUB[0], lane), _HUB, colour=GREY, width=0.6)
        (_arcade_box if with_lights else _buzzer)(pen, (x, y), seat)
    pen.text((92, 38), "Arcade buttons" if with_lights else "Quiz buzzers", 10, "centre")
    pen.line(_HUB, _PI, (222, _PI[1]), colour=GREY, width=0.6)
    pen.line((_HUB[0] + 3, _HUB[1]), (_HUB[0] + 3, 100), (174, 100), colour=GREY, width=0.6)
    _labelled(pen, _HUB, (18, 12), "USB hub", WASH)
    _labelled(pen, _PI, (22, 14), "Pi", "#bfe8cf")
    _labelled(pen, (180, 100), (22, 16), "Scanner", WHITE)
    pen.box((222, 36), (6, 60), INK, INK, 1)
    pen.text((222, 103), "A TV or tablet,\nif you like", 10, "centre")
    if with_lights:
        _panel(pen)


def _labelled(pen: Pen, centre: Point, size: Point, words: str, fill: str) -> None:
    pen.box((centre[0] - size[0] / 2, centre[1] - size[1] / 2), size, fill, INK, 2)
    pen.text(centre, words, 10, "centre")


def _buzzer(pen: Pen, centre: Point, _seat: int) -> None:
    x, y = centre
    pen.box((x - 6, y - 12), (12, 24), INK, INK, 5)
    pen.disc((x, y - 6), 9, "#e5484d")
    for index, colour in enumerate(("#3e8bff", "#ff9a2e", "#2fb86b", "#ffd21f")):
        pen.box((x - 3.5, y + 0.2 + index * 2.5), (7, 1.8), colour, colour, 0.5)


def _arcade_box(pen: Pen, centre: Point, seat: int) -> None:
    x, y = centre
    pen.box((x - 13, y - 9), (32, 18), WASH, SEAT_COLOURS[seat], 2)
    for index, colour in enumerate(_FATES):
        pen.disc((x - 6.5 + index * 9.5, y + 3), 7.5, colour)
    for index in range(2):
        pen.disc((x - 1.7 + index * 9.5, y - 4.7), 5, WHITE)


def _panel(pen: Pen) -> None:
    pen.box((148, 16), (48, 13), INK, INK, 1)
    for index, (seat, score) in enumerate(zip(_SEATS, (17, 23, 19, 11), strict=True)):
        pen.text((155 + index * 11.3, 23.3), str(score), 17, "centre", SEAT_COLOURS[seat], bold=True)
    pen.line((163, 18.3), (169.6, 18.3), colour=AMBER, width=0.9)
    pen.text((174, 34), "WLED panel, on Wi-Fi", 10, "centre")
