"""The card that stands on a table with no screen: how to join, and what the buttons do."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from segno.helpers import make_wifi_data

from companion.decks.paper import PAPERS, WiFi
from companion.decks.pdf import Document
from companion.games.faces import AMBER, FAINT, FATE_COLOURS, INK, RULE, WHITE, Box, Code, Icon, Shape, Text
from companion.language.catalogue import ENGLISH
from companion.language.message import Message, say
from companion.panel import EXTRA_SEAT_KEYS, PAIRS, SEAT_KEYS, Fittings

_WIDTH, _HEIGHT = 180.0, 250.0
_LEFT, _INNER = 10.0, 160.0
_ROW = 13.6

_HOLD, _THEN, _PHONE = say("print.key-hold"), say("print.key-then"), say("print.key-phone")
# The keys of a Buzz! buzzer, from top to bottom.
_BUZZER = {
    "next": "#e8202a",
    "probe": "#2f7df6",
    "process": "#ff8a1e",
    "free": "#2fbf4f",
    "doubler": "#ffe21f",
}


class _Line(NamedTuple):
    action: str
    buttons: tuple[Message | str, ...]  # Those to draw, with any words between them.
    how: str | None = None  # Its wording in the catalogue, if that is not named after the action.


def print_table_card(
    paper: str,
    site: str,
    code: str,
    link: str,
    wifi: WiFi | None,
    fittings: Fittings,
    language: str = ENGLISH,
) -> Document:
    document = Document(paper, say("print.table-card"), language)
    document.add_page()
    page_width, page_height = PAPERS[paper]
    shapes = (*_frame(), *_joining(site, code, link, wifi), *_key(fittings))
    document.draw(shapes, (page_width - _WIDTH) / 2, (page_height - _HEIGHT) / 2)
    return document


def _frame() -> Iterator[Shape]:
    yield Box(0, 0, _WIDTH, 34, INK, radius=6)
    yield Box(0, 20, _WIDTH, 14, INK)
    yield Box(0, 0, _WIDTH, _HEIGHT, line=INK, radius=6, thickness=0.8)
    yield Text(_LEFT, 6, 115, 6, say("print.notice"), 10, "Bold", AMBER)
    yield Text(_LEFT, 12, 115, 16, say("print.report"), 32, "Black", WHITE)
    for left, icon in ((127, "cow"), (150, "hipster")):
        yield Box(left, 7, 20, 20, AMBER, radius=10)
        yield Icon(left + 2.5, 9.5, 15, 15, icon)


def _joining(site: str, code: str, link: str, wifi: WiFi | None) -> Iterator[Shape]:
    facts = (say("print.address"), site), (say("print.table-code"), code)
    if wifi is None:
        yield from _panel(52, say("print.join-table"), link, *facts)
        return
    content = make_wifi_data(wifi.name, wifi.password, "WPA" if wifi.password else "nopass")
    password = (say("print.password"), wifi.password or say("print.no-password"))
    yield from _panel(_LEFT, say("print.first-wifi"), content, (say("print.network"), wifi.name), password)
    yield from _panel(94, say("print.second-table"), link, *facts)


def _panel(
    left: float, title: Message, content: str, *facts: tuple[Message, Message | str]
) -> Iterator[Shape]:
    yield Box(left, 42, 76, 93, line=RULE, radius=4, thickness=0.5)
    yield Text(left + 3, 45, 70, 10, title, 17, "Black", align="centre")
    yield Code(left + 7, 54, 62, 62, content)
    for index, (label, value) in enumerate(facts):
        yield Text(left + 6, 116.5 + index * 7.5, 18, 7.5, label, 9, colour=FAINT)
        yield Text(left + 25, 116.5 + index * 7.5, 47, 7.5, value, 12, "Bold")


def _lines(fittings: Fittings) -> Iterator[_Line]:
    usual = "free" if fittings.buttons in ("with-slots", "three-a-seat") else "next"
    if fittings.buttons == "with-slots":
        yield _Line("sit", SEAT_KEYS)
        yield _Line("start", (_HOLD, "doubler"))
        vote = _Line("vote", ("A", _THEN, "probe"))
    else:
        yield _Line("sit", (usual,), "sit-any")
        yield _Line("start", (_PHONE,), "start-phone")
        vote = _Line("vote", ("next", _THEN, "probe"), "vote-next")
    if fittings.reader:
        yield _Line("flip", (say("print.key-scan-lot"),))
        yield vote
        yield _Line("pick", (_HOLD, usual, say("print.key-and-scan")))
    else:
        yield _Line("flip", (_PHONE,), "flip-phone")
        yield vote
        yield _Line("pick", (_PHONE,), "pick-phone")
    if fittings.buttons == "with-slots":
        yield _Line("undo", ("undo",))
        yield _Line("shut-down", (_HOLD, "undo", "doubler"))
    elif fittings.buttons != "three-a-seat":
        yield _Line("undo", (_HOLD, *EXTRA_SEAT_KEYS), "undo-both")


def _key(fittings: Fittings) -> Iterator[Shape]:
    yield Text(_LEFT, 141, 60, 9, say("print.buttons"), 17, "Black")
    if fittings.reader:  # The motto is that phones are optional.
        yield Text(_LEFT + 60, 142, _INNER - 60, 9, say("print.motto"), 10, colour=FAINT, align="right")
    top, colours = 151.5, _BUZZER if fittings.buttons == "buzzers" else FATE_COLOURS
    if fittings.buttons != "with-slots":
        yield from _names(colours, top)
        top += _ROW
    if fittings.buttons == "three-a-seat":
        for index, (key, pair) in enumerate(PAIRS.items()):
            yield from _buttons((pair[0], "+", pair[1], "=", key), colours, _LEFT + index * 64, top + 1)
        top += _ROW
    for action, buttons, how in _lines(fittings):
        yield Box(_LEFT, top, _INNER, 0.25, RULE)
        yield Text(_LEFT, top, 27, _ROW, say(f"print.action-{action}"), 13, "Black")
        yield from _buttons(buttons, colours, 39, top + 1.9)
        yield Text(88, top + 1, 82, 11.8, say(f"print.how-{how or action}"), 11)
        top += _ROW


def _names(colours: Mapping[str, str], top: float) -> Iterator[Shape]:
    for index, key in enumerate(key for key in colours if key in SEAT_KEYS):
        left = _LEFT + index * 54
        yield from _buttons((key,), colours, left, top + 1.9)
        yield Text(left + 12, top, 40, _ROW, say(f"buttons.key-{key}"), 13, "Bold")


def _buttons(
    buttons: tuple[Message | str, ...], colours: Mapping[str, str], left: float, top: float
) -> Iterator[Shape]:
    for button in buttons:
        width = 10.0
        if isinstance(button, Message):
            width = 11 if len(buttons) > 1 else 17
            yield Text(left, top, width, 10, button, 7.5, "Bold", FAINT, "centre")
        elif button in ("+", "="):
            width = 4
            yield Text(left, top, width, 10, button, 12, "Black", align="centre")
        else:
            yield from _button(button, colours.get(button), left, top)
        left += width + 2


def _button(key: str, colour: str | None, left: float, top: float) -> Iterator[Shape]:
    yield Box(left, top, 10, 10, colour, INK, 5) if colour else Box(left, top, 10, 10, WHITE, INK, 2.5, 0.5)
    if key in (*SEAT_KEYS, "undo"):
        yield Icon(left + 1.7, top + 1.7, 6.6, 6.6, key)
    elif key == "next":
        yield Text(
            left + 0.6,
            top + 3,
            8.8,
            4,
            say("buttons.key-next"),
            9,
            "Black",
            WHITE if colour else INK,
            "centre",
        )
    else:
        yield Text(left, top, 10, 10, "×2" if key == "doubler" else key, 12, "Black", align="centre")
