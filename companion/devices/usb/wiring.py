"""Which keys of which USB devices are which buttons, and how that follows a device to another port."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.devices.buttons.router import Key
from companion.devices.buttons.wiring import damaged
from companion.devices.usb.bus import BUZZ, Plugged
from companion.devices.usb.keys import is_keyboard_key
from companion.panel import BUTTONS, SEATS, button_name
from companion.paths import USB_WIRING_NAME

PAGE = "page"  # The port, and the model, of the keyboard of a page that takes keys.
BUZZERS_IN_A_SET = 4

# A buzzer's keys in the kernel's order: the big red one, yellow, green, orange and blue.
_BUZZER = ("next", "doubler", "free", "process", "probe")
# On a page, each seat has five neighbouring keys.
_PAGE_ROW = ("next", "process", "probe", "free", "doubler")
_PAGE_ROWS = ("1 2 3 4 5", "6 7 8 9 0", "Q W E R T", "Y U I O P", "Z X C V B", "N M COMMA DOT SLASH")

Keys = Mapping[str, Sequence[Key]]


class Place(Struct, frozen=True):
    """Where a device was last seen, and what it is."""

    usb: str
    model: str | None


def place_of(each: Key | Plugged) -> Place:
    return Place(each.usb if isinstance(each, Key) else each.port, each.model)


def _hub_socket(place: Place) -> str:
    """The part of a port that stays the same when its hub is moved."""
    return place.usb.rpartition(".")[2]


def buzzer_keys(buzzer: int) -> list[str]:
    """Buzzers are numbered from 1."""
    return [f"BTN_TRIGGER_HAPPY{len(_BUZZER) * (buzzer - 1) + at + 1}" for at in range(len(_BUZZER))]


class UsbWiring(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    keys: dict[str, list[Key]] = {}
    scanner: Place | None = None

    def places(self) -> list[Place]:
        """In the order of their seats."""
        return list(dict.fromkeys(place_of(key) for name in BUTTONS for key in self.keys.get(name, ())))

    def buttons_of(self, place: Place) -> dict[str, str]:
        """For each of that device's keys, its button."""
        return {key.key: name for name, keys in self.keys.items() for key in keys if place_of(key) == place}

    def seats_of(self, place: Place) -> list[int]:
        return sorted({seat for name in self.buttons_of(place).values() if (seat := BUTTONS[name].seat)})

    def with_keys(self, named: Keys) -> "UsbWiring":
        """A key that is given to one button leaves any other."""
        given = {key for keys in named.values() for key in keys}
        keys = {
            name: list(named[name])
            if name in named
            else [key for key in self.keys.get(name, ()) if key not in given]
            for name in BUTTONS
        }
        return replace(self, keys={name: each for name, each in keys.items() if each})

    def without(self, port: str, model: str | None = None) -> "UsbWiring":
        """Every device on that port, unless a model is given. "" is a device that was never seen."""

        def goes(place: Place) -> bool:
            return place.usb == port and model in (None, place.model or "")

        kept = {name: [key for key in keys if not goes(place_of(key))] for name, keys in self.keys.items()}
        scanner = None if self.scanner and goes(self.scanner) else self.scanner
        return UsbWiring({name: keys for name, keys in kept.items() if keys}, scanner)

    def with_buzzers_of(self, plugged: Sequence[Plugged]) -> "UsbWiring":
        """Buzz! sets are never without seats while seats are to be had."""
        wiring = self
        for device in plugged:
            if device.kind == "buzz":
                wiring = wiring.after_arrival(device, plugged)
        return wiring

    def moved(self, old: Place, new: Place) -> "UsbWiring":
        keys = {
            name: [Key(new.usb, key.key, new.model) if place_of(key) == old else key for key in each]
            for name, each in self.keys.items()
        }
        return UsbWiring(keys, new if self.scanner == old else self.scanner)

    def after_arrival(
        self, device: Plugged, plugged: Sequence[Plugged], in_game: Collection[Place] | None = None
    ) -> "UsbWiring":
        """A device that was already there when another left never takes its place.

        During a game, `in_game` is the devices that have been seen since the start-up.
        """
        here, present = place_of(device), set(map(place_of, plugged))
        known = [*self.places(), *([self.scanner] if self.scanner else [])]
        if here in known:
            return self
        absent = [place for place in known if place.model == device.model and place not in present]
        strangers = [each for each in plugged if each.model == device.model and place_of(each) not in known]
        promised = self.buttons_of(Place(device.port, None))
        if promised and (device.kind != "keyboard" or any(map(is_keyboard_key, promised))):
            return self.moved(Place(device.port, None), here)._with_usual_keys(device)
        # A guess at which of two like devices is whose could cast a vote for another.
        if absent and device.kind == "buzz":
            absent = [place for place in absent if place in (in_game or ())] or absent
            absent = [place for place in absent if _hub_socket(place) == _hub_socket(here)] or absent
            return self.moved(absent[0], here) if len(absent) == 1 or in_game is None else self
        if len(absent) == len(strangers) == 1:
            return self.moved(absent[0], here)
        return self._with_usual_keys(device)

    def with_lone_set_first(self, plugged: Sequence[Plugged]) -> "UsbWiring":
        """The second Buzz! set, brought out without the first, takes the first four seats."""
        present = [device for device in plugged if device.kind == "buzz"]
        if len(present) != 1:
            return self
        if self.seats_of(place_of(present[0])) != list(SEATS[BUZZERS_IN_A_SET:]):
            return self
        if not self._buzzer_seats(besides=place_of(present[0])).issuperset(SEATS[:BUZZERS_IN_A_SET]):
            return self
        # The other set is given the seats that are left when it next comes.
        kept = {name: [key for key in keys if key.model != BUZZ] for name, keys in self.keys.items()}
        return replace(self, keys={name: keys for name, keys in kept.items() if keys})._with_usual_keys(
            present[0]
        )

    def _buzzer_seats(self, besides: Place) -> set[int]:
        others = [place for place in self.places() if place.model == BUZZ and place != besides]
        return {seat for place in others for seat in self.seats_of(place)}

    def _with_usual_keys(self, device: Plugged) -> "UsbWiring":
        here = place_of(device)
        if device.kind == "buzz":
            served = self._buzzer_seats(besides=here)
            seats = [seat for seat in SEATS if seat not in served][:BUZZERS_IN_A_SET]
            rows = {seat: zip(_BUZZER, buzzer_keys(at), strict=True) for at, seat in enumerate(seats, 1)}
        elif device.kind == "page":
            keys = ([f"KEY_{key}" for key in row.split()] for row in _PAGE_ROWS)
            rows = {seat: zip(_PAGE_ROW, row, strict=True) for seat, row in zip(SEATS, keys, strict=True)}
        else:
            return self
        taken, wired = self.buttons_of(here), dict(self.keys)
        for seat, row in rows.items():
            for role, key in row:
                if key not in taken:
                    name = button_name(seat, role)
                    wired[name] = [*wired.get(name, ()), Key(device.port, key, device.model)]
        return replace(self, keys=wired)


def load_usb_wiring(data_dir: Path) -> UsbWiring:
    """Raises DeviceProblem if the file is damaged."""
    path = data_dir / USB_WIRING_NAME
    try:
        wiring = msgspec.json.decode(path.read_bytes(), type=UsbWiring)
        if unknown := wiring.keys.keys() - BUTTONS.keys():
            raise ValueError(min(unknown)[:40])
    except (FileNotFoundError, NotADirectoryError):
        return UsbWiring()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise damaged(path, error) from error
    return wiring
