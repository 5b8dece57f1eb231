"""Where the config and the data are, when no option says."""

import os
from pathlib import Path

SERVICE_CONFIG = "etc/companion/config.toml"
SERVICE_DATA = "var/lib/companion"
WIRING_NAME = "button-pins.json"  # In the data folder.
USB_WIRING_NAME = "usb-inputs.json"  # Likewise.
HOST_FOLDER = "host"  # Likewise. It belongs to this machine, so backups and restores leave it alone.


def default_config(root: Path = Path("/")) -> Path | None:
    """On an installed Pi every command means the service's table, and not the caller's own."""
    config = root / SERVICE_CONFIG
    return config if config.parent.is_dir() else None


def default_data(root: Path = Path("/")) -> Path:
    import platformdirs

    return root / SERVICE_DATA if default_config(root) else platformdirs.user_data_path("table-companion")


def own_config(data_dir: Path) -> Path:
    """Where the host page saves settings, when the table was given no config."""
    return data_dir / HOST_FOLDER / "config.toml"


def config_in_use(given: Path | None, data_dir: Path) -> Path | None:
    return given or (own_config(data_dir) if os.path.exists(own_config(data_dir)) else None)  # noqa: PTH110
