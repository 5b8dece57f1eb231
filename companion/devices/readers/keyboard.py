"""Scanners that type. They send the places of keys, which mean different characters on different layouts."""

import math
from collections.abc import Iterator, Sequence

from companion.config import KeyboardLayout
from companion.devices.readers.lines import MAX_LINE_BYTES, SILENCE_SECONDS, may_go_on

# Longer than a serial reader's, as a cordless scanner's keys come in fits and starts.
PAUSE_SECONDS = 0.5

_PLACES = [
    f"KEY_{name}"
    for row in (
        "GRAVE 1 2 3 4 5 6 7 8 9 0 MINUS EQUAL",
        "Q W E R T Y U I O P LEFTBRACE RIGHTBRACE",
        "A S D F G H J K L SEMICOLON APOSTROPHE BACKSLASH",
        "102ND Z X C V B N M COMMA DOT SLASH",
    )
    for name in row.split()
]
# Those keys alone, with Shift, and with AltGr.
_LAYOUTS = {
    "us": (
        "`1234567890-=qwertyuiop[]asdfghjkl;'\\\\zxcvbnm,./",
        '~!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"||ZXCVBNM<>?',
        {},
    ),
    "de": (
        "^1234567890ß´qwertzuiopü+asdfghjklöä#<yxcvbnm,.-",
        "°!\"§$%&/()=?`QWERTZUIOPÜ*ASDFGHJKLÖÄ'>YXCVBNM;:_",
        {"7": "{", "8": "[", "9": "]", "0": "}", "MINUS": "\\", "Q": "@", "RIGHTBRACE": "~", "102ND": "|"},
    ),
    "fr": (
        "²&é\"'(-è_çà)=azertyuiop^$qsdfghjklmù*<wxcvbn,;:!",
        "²1234567890°+AZERTYUIOP¨£QSDFGHJKLM%µ>WXCVBN?./§",
        {"3": "#", "4": "{", "5": "[", "6": "|", "8": "\\", "9": "^", "0": "@", "MINUS": "]", "EQUAL": "}"},
    ),
}
_KEYPAD_DIGITS = {f"KEY_KP{digit}": str(digit) for digit in range(10)}
_ON_EVERY_LAYOUT = _KEYPAD_DIGITS | {
    "KEY_SPACE": " ",
    "KEY_KPMINUS": "-",
    "KEY_KPPLUS": "+",
    "KEY_KPDOT": ".",
    "KEY_KPSLASH": "/",
    "KEY_KPASTERISK": "*",
    "KEY_ENTER": "\r",
    "KEY_KPENTER": "\r",
    "KEY_TAB": "\t",
    # How scanners type a line feed.
    "KEY_DOWN": "\n",
}
_PLAIN, _SHIFTED, _ALT_GR = range(3)
_LEVELS = {"KEY_LEFTSHIFT": _SHIFTED, "KEY_RIGHTSHIFT": _SHIFTED, "KEY_RIGHTALT": _ALT_GR}
_CONTROLS = {"KEY_LEFTCTRL", "KEY_RIGHTCTRL"}
_ALT = "KEY_LEFTALT"

_CHARACTERS: dict[str, dict[tuple[str, int], str]] = {
    name: {
        **{(key, _PLAIN): each for key, each in zip(_PLACES, plain, strict=True)},
        **{(key, _SHIFTED): each for key, each in zip(_PLACES, shifted, strict=True)},
        **{(f"KEY_{key}", _ALT_GR): each for key, each in alt_gr.items()},
    }
    for name, (plain, shifted, alt_gr) in _LAYOUTS.items()
}

_Stroke = tuple[str, int] | str  # A key and its level, or a character that needs no layout.


def _spell(strokes: Sequence[_Stroke], layout: str) -> str:
    return "".join(each if isinstance(each, str) else _CHARACTERS[layout].get(each, "") for each in strokes)


def keystrokes(text: str, layout: str = "us") -> Iterator[tuple[str, bool]]:
    """What a scanner set to that layout sends for this text. It leaves out what it has no key for."""
    strokes = {each: (key, _PLAIN) for key, each in reversed(_ON_EVERY_LAYOUT.items())}
    strokes |= {each: stroke for stroke, each in reversed(_CHARACTERS[layout].items())}
    for key, level in (strokes[each] for each in text if each in strokes):
        keys = [*{_SHIFTED: ["KEY_LEFTSHIFT"], _ALT_GR: ["KEY_RIGHTALT"]}.get(level, []), key]
        yield from ((each, True) for each in keys)
        yield from ((each, False) for each in reversed(keys))


class Typist:
    """Gathers keys into lines of text, for a LinesParser."""

    def __init__(self, layout: KeyboardLayout) -> None:
        self.deadline = math.inf
        self._layout = layout
        self._held: set[str] = set()
        self._strokes: list[_Stroke] = []
        self._alt_code = ""

    def key(self, key: str, down: bool, now: float) -> bytes:
        """The line that this key ends, if it does."""
        (self._held.add if down else self._held.discard)(key)
        stroke = self._stroke(key, down)
        if stroke is None:
            return b""
        if stroke in ("\r", "\t") and not (self._has_too_many_lines() or may_go_on(self._text() + b"\r")):
            return self.flush() + str(stroke).encode()
        if stroke == "\n" and not self._strokes:
            return b""
        # One more than fits, so that the parser sees a line that is too long and not a shorter code.
        if len(self._strokes) <= MAX_LINE_BYTES:
            self._strokes.append(stroke)
        self.deadline = now + (SILENCE_SECONDS if stroke in ("\r", "\n", "\t") else PAUSE_SECONDS)
        return b""

    def flush(self) -> bytes:
        text, self._strokes, self.deadline = self._text(), [], math.inf
        return text

    def _has_too_many_lines(self) -> bool:
        """Such a code is gathered until it ends, or its tail would be read as a code of its own."""
        return len(self._strokes) >= MAX_LINE_BYTES and any(each in self._strokes for each in "\r\n\t")

    def _text(self) -> bytes:
        if self._layout != "auto":
            return _spell(self._strokes, self._layout).encode()
        # Only a French scanner holds Shift for digits. A German one differs from a US one in Y, Z and signs.
        readings = (_spell(self._strokes, layout) for layout in ("us", "fr"))
        return max(readings, key=lambda text: sum(map(str.isdecimal, text))).encode()

    def _stroke(self, key: str, down: bool) -> _Stroke | None:
        # To be free of layouts, some scanners hold Alt and type each character's number on the keypad.
        if key == _ALT:
            code, self._alt_code = self._alt_code, ""
            return chr(int(code)) if code and not down else None
        if not down:
            return None
        if _ALT in self._held:
            self._alt_code = (self._alt_code + _KEYPAD_DIGITS.get(key, ""))[-4:]
            return None
        if key in _PLACES and self._held & _CONTROLS:
            return chr(ord(_CHARACTERS["us"][key, _PLAIN]) & 0x1F)
        if key in _PLACES:
            return key, max(_LEVELS.get(each, _PLAIN) for each in self._held)
        return _ON_EVERY_LAYOUT.get(key)
