"""How lots and agendas look in print."""

from collections.abc import Iterator
from math import ceil

from companion.games.faces import (
    AMBER,
    FAINT,
    FATE_COLOURS,
    INK,
    RULE,
    WHITE,
    Box,
    Code,
    Face,
    Icon,
    Shape,
    Text,
)
from companion.games.labels import label
from companion.games.processing.cards import Agenda, Fate, Kind, Lot
from companion.language.message import Message, say

_LEFT, _WIDTH = 6.0, 51.0
_TINT = "#f7f1de"
_MOST_DRAWN = 8  # Beyond this, icons and spaces are given as numbers.
_ICONS = {"hipsters": "hipster", "cows": "cow"}


def lot_face(deck_name: str, lot: Lot) -> Face:
    shapes = [
        *_frame(deck_name, lot.id, INK, WHITE, say("print.lot-heading")),
        _title(lot.name, WHITE, _WIDTH),
    ]
    shapes += [Box(_LEFT, 25, _WIDTH, 32, _TINT, radius=2), *_contents(lot)]
    shapes += [Text(_LEFT, 59, 28, 3.5, say("print.votes"), 6, "Bold", FAINT), *_spaces(lot)]
    return Face(lot.id, tuple(shapes))


def agenda_face(deck_name: str, agenda: Agenda) -> Face:
    shapes = [*_frame(deck_name, agenda.id, AMBER, INK, say("print.agenda-heading"))]
    shapes.append(_title(agenda.name, INK, 40 if agenda.mark else _WIDTH))
    if agenda.mark:
        shapes += [
            Box(48, 8, 9, 9, INK, radius=4.5),
            Text(48, 8, 9, 9, str(agenda.mark), 15, "Black", WHITE, "centre"),
        ]
    shapes += [*_scores(agenda), Text(_LEFT, 63, 27, 18, say("print.small-print"), 7, colour=FAINT)]
    return Face(agenda.id, tuple(shapes))


def _frame(deck_name: str, card: str, band: str, lettering: str, heading: Message) -> Iterator[Shape]:
    yield Box(3, 3, 57, 19.5, band, radius=3)
    yield Box(3, 12, 57, 10.5, band)
    yield Box(3, 3, 57, 82, line=INK, radius=3, thickness=0.5)
    yield Text(_LEFT, 5, 40, 3.5, heading, 5.5, "Bold", lettering)
    yield Code(35.5, 58.7, 23, 23, label(deck_name, card))
    yield Text(35.5, 81.2, 23, 2.6, f"{deck_name} · {card}", 6, "Bold", FAINT, "centre")


def _title(name: Message | str, colour: str, width: float) -> Text:
    return Text(_LEFT, 8.8, width, 12.4, name, 13.5, "Black", colour)


def _grid(count: int, per_row: int, area: Shape, largest: float, gap: float) -> Iterator[tuple[float, ...]]:
    """Left, top and side of `count` squares, in even rows centred in `area`."""
    rows = ceil(count / per_row)
    columns = ceil(count / rows)
    pitch = min(largest + gap, (area.width + gap) / columns, (area.height + gap) / rows)
    for index in range(count):
        row, column = divmod(index, columns)
        across = min(columns, count - row * columns)
        left = area.x + (area.width + gap - across * pitch) / 2 + column * pitch
        yield left, area.y + (area.height + gap - rows * pitch) / 2 + row * pitch, pitch - gap


def _contents(lot: Lot) -> Iterator[Shape]:
    counts: dict[Kind, int] = {"hipsters": lot.hipsters, "cows": lot.cows}
    counts = {kind: count for kind, count in counts.items() if count}
    if not counts:
        return
    caption = say(
        "print.contents", kinds=[say(f"print.{kind}", count=count) for kind, count in counts.items()]
    )
    yield Text(_LEFT, 51.5, _WIDTH, 4.5, caption, 9, "Bold", align="centre")
    area = Shape(_LEFT + 1.5, 26.5, _WIDTH - 3, 24.5)
    if sum(counts.values()) <= _MOST_DRAWN:
        icons = [_ICONS[kind] for kind, count in counts.items() for _ in range(count)]
        places = _grid(len(icons), 3 if len(icons) in (5, 6) else 4, area, 21, 0.6)
        for icon, (left, top, side) in zip(icons, places, strict=True):
            yield Icon(left, top, side, side, icon)
        return
    for kind, (left, top, side) in zip(counts, _grid(len(counts), 2, area, 22, 2), strict=True):
        yield Icon(left + 3.5, top, 15, 15, _ICONS[kind])
        yield Text(left, top + 15, side, 7, f"× {counts[kind]}", 15, "Black", align="centre")


def _spaces(lot: Lot) -> Iterator[Shape]:
    area = Shape(_LEFT, 63, 28.5, 19)
    if lot.spaces > _MOST_DRAWN:
        printed = [
            say(f"print.printed-{fate}", count=lot.printed.count(fate)) for fate in dict.fromkeys(lot.printed)
        ]
        words = say("print.spaces", spaces=[say("print.open", count=lot.spaces - len(lot.printed)), *printed])
        yield Text(area.x, area.y, area.width, area.height, words, 11, "Bold")
    elif lot.spaces:
        for index, (left, top, side) in enumerate(
            _grid(lot.spaces, 3 if lot.spaces <= 6 else 4, area, 8.7, 1.2)
        ):
            if index < len(lot.printed):
                yield from _fate_badge(lot.printed[index], left, top, side)
            else:
                yield Box(left, top, side, side, line=INK, radius=side / 2)


def _fate_badge(fate: Fate, left: float, top: float, side: float) -> Iterator[Shape]:
    yield Box(left, top, side, side, FATE_COLOURS[fate], INK, side / 2)
    yield Icon(left + side * 0.17, top + side * 0.17, side * 0.66, side * 0.66, fate)


def _scores(agenda: Agenda) -> Iterator[Shape]:
    lines = [(score, score.vp, "vp") for score in agenda.scores if score.vp]
    lines += [(score, score.mad, "mad") for score in agenda.scores if score.mad]
    pitch = min(13, 34.5 / max(1, len(lines)))
    side = min(9, pitch * 0.8)
    for index, (score, points, unit) in enumerate(lines):
        top = 24 + index * pitch + (pitch - side) / 2
        yield Box(_LEFT, 24 + (index + 1) * pitch, _WIDTH, 0.2, RULE)
        yield from _fate_badge(score.fate, _LEFT, top, side)
        yield Icon(_LEFT + side + 0.8, top, side, side, _ICONS[score.kind])
        words = say(f"print.sent-{score.fate}-{score.kind}")
        yield Text(_LEFT + 2 * side + 2.4, top, 32.5 - 2 * side, side, words, 8.5, "Bold")
        fill, lettering = (WHITE, INK) if unit == "vp" else (INK, WHITE)
        name = say(f"print.unit-{unit}")
        yield Box(44, top, 13, side, fill, INK, side / 6)
        if side < 6:
            yield Text(
                44.5,
                top + side * 0.1,
                12,
                side * 0.8,
                say("print.points", points=points, unit=name),
                6,
                "Black",
                lettering,
                "centre",
            )
        else:
            yield Text(44, top + 0.4, 13, side * 0.58, f"+{points}", 12, "Black", lettering, "centre")
            yield Text(44, top + side * 0.6, 13, side * 0.32, name, 6, "Bold", lettering, "centre")
