"""The names of the buttons and lights on the table, which games and devices both use."""

from typing import Literal

from msgspec import Struct

SEATS = (1, 2, 3, 4, 5, 6)
SEAT_KEYS = ("process", "probe", "free")
# A seat that has these too needs no buttons in the middle. Pressed together, they are Undo.
EXTRA_SEAT_KEYS = ("next", "doubler")
# A seat that lacks them presses two of its three together.
PAIRS = {"next": ("process", "probe"), "doubler": ("probe", "free")}
SLOTS = ("A", "B", "C", "D", "E")
TRACKS = ("vp", "mad")


class Button(Struct, frozen=True):
    """At a seat, `key` is in SEAT_KEYS or EXTRA_SEAT_KEYS; in the middle, a slot, "doubler" or "undo"."""

    seat: int | None
    key: str


class Fittings(Struct, frozen=True):
    """What a table has, as far as its printed instructions differ."""

    buttons: Literal["with-slots", "buzzers", "five-a-seat", "three-a-seat"] = "with-slots"
    reader: bool = True


def slot_name(slot: str) -> str:
    """What a slot's button, and its row of lights, are called."""
    return f"slot-{slot.lower()}"


def seat_name(seat: int) -> str:
    """What a seat's lights are called: its own light, then three for each of SEAT_KEYS."""
    return f"seat{seat}"


def lane_name(track: str, seat: int) -> str:
    """A segment with this name gives the seat a track of its own, in place of the shared one."""
    return f"{track}{seat}"


def button_name(seat: int, key: str) -> str:
    return f"{seat_name(seat)}-{key}"


# The buttons of the wired reference build.
WIRED_BUTTONS: dict[str, Button] = {
    **{button_name(seat, key): Button(seat, key) for seat in SEATS for key in SEAT_KEYS},
    **{slot_name(slot): Button(None, slot) for slot in SLOTS},
    "doubler": Button(None, "doubler"),
    "undo": Button(None, "undo"),
}
BUTTONS = WIRED_BUTTONS | {
    button_name(seat, key): Button(seat, key) for seat in SEATS for key in EXTRA_SEAT_KEYS
}

ROW_LENGTH = 8

# The reference build's single chain, in wiring order.
SEGMENT_LENGTHS: dict[str, int] = {
    "vp": 60,
    "mad": 30,
    "fates": 3,
    **{slot_name(slot): ROW_LENGTH for slot in SLOTS},
    **{seat_name(seat): 10 for seat in SEATS},
}


class Segment(Struct, frozen=True, forbid_unknown_fields=True):
    """A run of pixels on the strip. With `reverse`, its position 0 is its last pixel."""

    first: int
    count: int
    reverse: bool = False


def default_segments() -> dict[str, Segment]:
    segments = {}
    first = 0
    for name, count in SEGMENT_LENGTHS.items():
        segments[name] = Segment(first, count)
        first += count
    return segments


def confirming_buttons(seat: int) -> set[Button]:
    """Pressed together, they let the seat move to a new phone."""
    return {Button(seat, "process"), Button(seat, "free")}
