"""Linux's names for keys and axes, from input-event-codes.h.

They are listed here because the simulator, and a page that takes keys, also run where evdev does not.
"""

from companion.errors import Malformed
from companion.language.message import say

_MAIN = """
    ESC 1 2 3 4 5 6 7 8 9 0 MINUS EQUAL BACKSPACE TAB Q W E R T Y U I O P LEFTBRACE RIGHTBRACE ENTER
    LEFTCTRL A S D F G H J K L SEMICOLON APOSTROPHE GRAVE LEFTSHIFT BACKSLASH Z X C V B N M COMMA
    DOT SLASH RIGHTSHIFT KPASTERISK LEFTALT SPACE CAPSLOCK F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NUMLOCK
    SCROLLLOCK KP7 KP8 KP9 KPMINUS KP4 KP5 KP6 KPPLUS KP1 KP2 KP3 KP0 KPDOT
"""
_FURTHER = """
    ZENKAKUHANKAKU 102ND F11 F12 RO KATAKANA HIRAGANA HENKAN KATAKANAHIRAGANA MUHENKAN KPJPCOMMA
    KPENTER RIGHTCTRL KPSLASH SYSRQ RIGHTALT LINEFEED HOME UP PAGEUP LEFT RIGHT END DOWN PAGEDOWN
    INSERT DELETE MACRO MUTE VOLUMEDOWN VOLUMEUP POWER KPEQUAL KPPLUSMINUS PAUSE SCALE KPCOMMA
    HANGEUL HANJA YEN LEFTMETA RIGHTMETA COMPOSE STOP AGAIN PROPS UNDO FRONT COPY OPEN PASTE FIND
    CUT HELP MENU CALC SETUP SLEEP WAKEUP FILE SENDFILE DELETEFILE XFER PROG1 PROG2 WWW MSDOS COFFEE
    ROTATE_DISPLAY CYCLEWINDOWS MAIL BOOKMARKS COMPUTER BACK FORWARD CLOSECD EJECTCD EJECTCLOSECD
    NEXTSONG PLAYPAUSE PREVIOUSSONG STOPCD RECORD REWIND PHONE ISO CONFIG HOMEPAGE REFRESH EXIT MOVE
    EDIT SCROLLUP SCROLLDOWN KPLEFTPAREN KPRIGHTPAREN NEW REDO F13 F14 F15 F16 F17 F18 F19 F20 F21
    F22 F23 F24
"""
_JOYSTICK = "TRIGGER THUMB THUMB2 TOP TOP2 PINKIE BASE BASE2 BASE3 BASE4 BASE5 BASE6"
_GAME_PAD = "SOUTH EAST C NORTH WEST Z TL TR TL2 TR2 SELECT START MODE THUMBL THUMBR"

LAST_KEY = 0x2FF


def _run(first: int, prefix: str, names: str) -> dict[int, str]:
    return dict(enumerate((prefix + name for name in names.split()), first))


KEY_NAMES: dict[int, str] = {
    # A key that has no name below goes by its number.
    **{code: f"KEY_#{code}" for code in range(1, LAST_KEY + 1)},
    **_run(1, "KEY_", _MAIN),
    **_run(85, "KEY_", _FURTHER),
    **_run(0x100, "BTN_", "0 1 2 3 4 5 6 7 8 9"),
    **_run(0x110, "BTN_", "LEFT RIGHT MIDDLE SIDE EXTRA FORWARD BACK TASK"),
    **_run(0x120, "BTN_", _JOYSTICK),
    0x12F: "BTN_DEAD",
    **_run(0x130, "BTN_", _GAME_PAD),
    **_run(0x220, "BTN_DPAD_", "UP DOWN LEFT RIGHT"),
    **{0x2C0 + number: f"BTN_TRIGGER_HAPPY{number + 1}" for number in range(40)},
}
KEY_CODES = {name: code for code, name in KEY_NAMES.items()}
AXIS_NAMES = _run(0, "ABS_", "X Y Z RX RY RZ") | _run(0x10, "ABS_", "HAT0X HAT0Y")
AXIS_CODES = {name: code for code, name in AXIS_NAMES.items()}
# A stick's two ways along an axis are two keys. Z and RZ are often triggers, which rest at their low end.
AXIS_KEYS = {name + way for name in AXIS_CODES for way in "-+"} - {"ABS_Z-", "ABS_RZ-"}

_OTHER_NAMES = {
    "BTN_A": "BTN_SOUTH",
    "BTN_B": "BTN_EAST",
    "BTN_X": "BTN_NORTH",
    "BTN_Y": "BTN_WEST",
    "BTN_GAMEPAD": "BTN_SOUTH",
    "BTN_JOYSTICK": "BTN_TRIGGER",
}


def checked_key(name: str) -> str:
    """The one name that this key goes by here."""
    name = _OTHER_NAMES.get(name, name)
    if name not in KEY_CODES and name not in AXIS_KEYS:
        raise Malformed(say("devices.no-such-key", key=name))
    return name


def is_keyboard_key(name: str) -> bool:
    return 0 < KEY_CODES.get(name, 0) < 0x100
