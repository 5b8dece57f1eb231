"""`companion backup`"""

from pathlib import Path

import click

from companion.cli.options import data_option
from companion.cli.outputs import give_to_caller
from companion.storage import archive


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path, data_dir: Path) -> None:
    """Save games, decks, seats and wiring in one zip file. The table may be running."""
    archive.back_up(data_dir, file)
    give_to_caller(file)
    click.echo(f"Backed up {data_dir} to {file}. It holds hands and the table code, so keep it to yourself.")
