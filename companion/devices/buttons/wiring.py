"""Which button is on which pins: the config's or what was learnt, whichever is later, else the defaults."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from companion.config import DEFAULT_PINS, Config
from companion.config_file import check_pins
from companion.devices.buttons.driver import Pins
from companion.devices.device import DeviceProblem
from companion.errors import Malformed
from companion.language.message import say
from companion.paths import HOST_FOLDER, WIRING_NAME
from companion.storage.folder import drafting

# The config's pins as they were when the wiring was last learnt. Any change to them since is the later word.
_REPLACED = Path(HOST_FOLDER, "replaced-pins.json")


def as_lists(pins: dict[str, int]) -> Pins:
    return {name: [pin] for name, pin in pins.items()}


def check_wiring(pins: Pins, config: Config) -> None:
    check_pins(((name, pin) for name, each in pins.items() for pin in each), config)


def damaged(path: Path, error: Exception) -> DeviceProblem:
    reason = error.said if isinstance(error, Malformed) else str(error)
    return DeviceProblem(
        say("devices.wiring-damaged", path=str(path), error=reason), say("devices.wiring-damaged-fix")
    )


def expects_pins(config: Config, data_dir: Path) -> bool:
    """Whether the owner has given any sign of wiring buttons to this machine."""
    return config.buttons.wants_pins or os.path.exists(data_dir / WIRING_NAME)  # noqa: PTH110


def pins_in_use(config: Config, data_dir: Path) -> Pins:
    """Raises DeviceProblem if that would be learnt wiring which is damaged, or clashes with the config."""
    if config.buttons.pins and _config_is_later(config, data_dir):
        return as_lists(config.buttons.pins)
    path = data_dir / WIRING_NAME
    try:
        learnt = msgspec.json.decode(path.read_bytes(), type=dict[str, int | list[int]])
        pins = {name: [each] if isinstance(each, int) else each for name, each in learnt.items()}
        check_wiring(pins, config)
    except FileNotFoundError:
        return as_lists(config.buttons.pins or DEFAULT_PINS)
    except (OSError, ValueError, msgspec.DecodeError, Malformed) as error:
        raise damaged(path, error) from error
    return pins


def note_config(config: Config, data_dir: Path) -> None:
    """Once the config's pins have taken over, they hold even if they are changed back."""
    if config.buttons.pins and _config_is_later(config, data_dir):
        with suppress(OSError):
            (data_dir / _REPLACED).unlink()


def _config_is_later(config: Config, data_dir: Path) -> bool:
    with suppress(OSError, msgspec.DecodeError):
        return bool(config.buttons.pins != msgspec.json.decode((data_dir / _REPLACED).read_bytes()))
    return True


def save_pins(pins: Pins, config: Config, data_dir: Path) -> None:
    save({name: each[0] if len(each) == 1 else each for name, each in pins.items()}, data_dir / WIRING_NAME)
    save(config.buttons.pins, data_dir / _REPLACED)


def save(wiring: object, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with drafting(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(wiring)))
