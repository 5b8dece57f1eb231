"""Which button is on which pin: the config's word, else what was learnt, else the reference build."""

import os
from pathlib import Path

import msgspec

from companion.config import DEFAULT_PINS, Config, check_pins
from companion.errors import Malformed
from companion.paths import WIRING_NAME


def learnt_pins(config: Config, data_dir: Path) -> dict[str, int] | None:
    path = data_dir / WIRING_NAME
    try:
        pins = msgspec.json.decode(path.read_bytes(), type=dict[str, int])
        check_pins(pins, config)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, msgspec.DecodeError, Malformed) as error:
        raise Malformed(
            f"The learnt wiring in {path} cannot be used ({str(error).rstrip('.')}). "
            "Learn it again on the hardware page, or delete that file."
        ) from error
    return pins


def pins_in_use(config: Config, data_dir: Path) -> dict[str, int]:
    """Raises Malformed if that would be learnt wiring which is damaged, or clashes with the config."""
    return dict(config.buttons.pins or learnt_pins(config, data_dir) or DEFAULT_PINS)


def save_pins(pins: dict[str, int], data_dir: Path) -> None:
    data_dir.mkdir(parents=True, exist_ok=True)
    draft = data_dir / f"{WIRING_NAME}.new"
    with draft.open("wb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(pins)))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(data_dir / WIRING_NAME)
