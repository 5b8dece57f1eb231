"""The card that stands on a table with no screen: how to join, and what the buttons do."""

from collections.abc import Iterator

from segno.helpers import make_wifi_data

from companion.decks.paper import PAPERS, WiFi
from companion.decks.pdf import Document
from companion.games.faces import AMBER, FAINT, FATE_COLOURS, INK, RULE, WHITE, Box, Code, Icon, Shape, Text
from companion.language.catalogue import ENGLISH
from companion.language.message import Message, say

_WIDTH, _HEIGHT = 180.0, 250.0
_LEFT, _INNER = 10.0, 160.0

# Each line: the buttons to draw, with any words between them, and the action's name in the catalogue.
_HOLD = say("print.key-hold")
_KEY: tuple[tuple[tuple[Message | str, ...], str], ...] = (
    (("process", "probe", "free"), "sit"),
    ((_HOLD, "×2"), "start"),
    ((say("print.key-scan-lot"),), "flip"),
    (("A", say("print.key-then"), "probe"), "vote"),
    ((_HOLD, "free", say("print.key-and-scan")), "pick"),
    (("undo",), "undo"),
    ((_HOLD, "undo", "×2"), "shut-down"),
)


def print_table_card(
    paper: str, site: str, code: str, link: str, wifi: WiFi | None, language: str = ENGLISH
) -> Document:
    document = Document(paper, say("print.table-card"), language)
    document.add_page()
    page_width, page_height = PAPERS[paper]
    shapes = (*_frame(), *_joining(site, code, link, wifi), *_key())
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


def _key() -> Iterator[Shape]:
    yield Text(_LEFT, 141, 60, 9, say("print.buttons"), 17, "Black")
    yield Text(_LEFT + 60, 142, _INNER - 60, 9, say("print.motto"), 10, colour=FAINT, align="right")
    for index, (buttons, action) in enumerate(_KEY):
        top = 151.5 + index * 13.6
        yield Box(_LEFT, top, _INNER, 0.25, RULE)
        yield Text(_LEFT, top, 27, 13.6, say(f"print.action-{action}"), 13, "Black")
        yield from _buttons(buttons, 39, top + 1.9)
        yield Text(88, top + 1, 82, 11.8, say(f"print.how-{action}"), 11)


def _buttons(buttons: tuple[Message | str, ...], left: float, top: float) -> Iterator[Shape]:
    for button in buttons:
        width = 10.0
        if isinstance(button, Message):
            width = 11 if len(buttons) > 1 else 17
            yield Text(left, top, width, 10, button, 7.5, "Bold", FAINT, "centre")
        elif button in FATE_COLOURS:
            yield Box(left, top, 10, 10, FATE_COLOURS[button], INK, 5)
            yield Icon(left + 1.7, top + 1.7, 6.6, 6.6, button)
        else:
            yield Box(left, top, 10, 10, WHITE, INK, 2.5, 0.5)
            if button == "undo":
                yield Icon(left + 2, top + 2, 6, 6, button)
            else:
                yield Text(left, top, 10, 10, button, 12, "Black", align="centre")
        left += width + 2
