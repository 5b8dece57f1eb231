"""Where the config and the data are, when no option says."""

from pathlib import Path

SERVICE_CONFIG = "etc/companion/config.toml"
SERVICE_DATA = "var/lib/companion"
WIRING_NAME = "button-pins.json"  # In the data folder.


def default_config(root: Path = Path("/")) -> Path | None:
    """On an installed Pi every command means the service's table, and not the caller's own."""
    config = root / SERVICE_CONFIG
    return config if config.parent.is_dir() else None


def default_data(root: Path = Path("/")) -> Path:
    import platformdirs

    return root / SERVICE_DATA if default_config(root) else platformdirs.user_data_path("table-companion")
