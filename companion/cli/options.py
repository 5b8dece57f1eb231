"""Options that several commands share."""

from pathlib import Path

import click

from companion.paths import default_config, default_data

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    default=default_config(),
    help="A TOML file of settings. On an installed Pi, the service's.",
)
data_option = click.option(
    "--data",
    "data_dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=default_data,
    help="The folder that holds games and decks. On an installed Pi, the service's.",
)
