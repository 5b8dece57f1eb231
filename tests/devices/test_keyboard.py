import pytest

from companion.devices.readers.keyboard import Typist, keystrokes
from companion.devices.readers.lines import LinesParser
from companion.games.labels import label

SHIFT = "LEFTSHIFT"


def chords(*strokes):
    """Each stroke is keys that go down in order, and come up in reverse."""
    for stroke in strokes:
        keys = [f"KEY_{key}" for key in stroke.split("+")]
        yield from ((key, True) for key in keys)
        yield from ((key, False) for key in reversed(keys))


def read(keys, layout="auto"):
    typist, parser = Typist(layout), LinesParser()
    lines = [*(typist.key(key, down, 0) for key, down in keys), typist.flush()]
    return [tag for at, line in enumerate(lines) for tag in parser.feed(line, at)] + parser.feed(b"", 1e6)


@pytest.mark.parametrize("layout", ["us", "de", "fr"])
@pytest.mark.parametrize("code", ["L07", "A12", "0012345678", "04A12B07", label("my-box", "A01")])
def test_our_labels_and_tags_read_the_same_on_every_layout(layout, code):
    assert read(keystrokes(code + "\r", layout)) == [code]


def test_a_french_scanner_sends_q_for_a_and_shifts_its_digits():
    assert read(chords(f"{SHIFT}+Q", f"{SHIFT}+0", f"{SHIFT}+1", "ENTER")) == ["A01"]


def test_a_german_scanner_swaps_y_and_z_and_the_config_can_say_so():
    keys = list(chords(f"{SHIFT}+Y", "SLASH", "1", "KPENTER"))
    assert (read(keys, "de"), read(keys)) == (["Z-1"], ["Y/1"])


@pytest.mark.parametrize(
    "strokes",
    [
        ("L", "0", "7", "TAB"),
        ("CAPSLOCK", "L", "KP0", "KP7", "CAPSLOCK", "ENTER", "DOWN"),
        ("LEFTCTRL+B", "L", "0", "7", "LEFTCTRL+M", "LEFTCTRL+J"),
        ("RIGHTBRACE", f"{SHIFT}+Q", "1", "L", "0", "7", "ENTER"),
        ("LEFTALT+KP7+KP6", "LEFTALT+KP4+KP8", "7", "ENTER"),
        ("L", "0", "7"),
    ],
)
def test_every_way_of_typing_a_code_is_the_same_card(strokes):
    assert read(chords(*strokes)) == ["L07"]


@pytest.mark.parametrize(
    "text",
    [
        "ONE\nTWO\r",
        "ONE\rTWO\r",
        "COW\r\n17\r\n",
        "L02\rL03\r",
        "L02\tL03\t",
        "BEGIN:VCARD\rFN:COW\rEND:VCARD\r",
    ],
)
def test_a_typed_qr_code_of_several_lines_is_one_scan(text):
    assert read(keystrokes(text)) == ["".join(text.split())]


def test_a_book_lying_on_the_keys_is_no_scan_and_spoils_no_other():
    assert read(keystrokes("X" * 5000 + "\rL07\r")) == ["L07"]


@pytest.mark.parametrize("lines", [60, 100, 400])
def test_no_part_of_a_typed_qr_code_that_is_too_long_is_a_scan(lines):
    assert read(keystrokes("".join(f"NOTE{number:05}\r" for number in range(lines)))) == []
