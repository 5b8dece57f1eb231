"""`companion restore`"""

from pathlib import Path

import click

from companion.cli.options import data_option
from companion.storage import archive


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore(file: Path, data_dir: Path) -> None:
    """Put a backup in place, keeping what it replaces. Stop the table first."""
    replaced = archive.restore(file, data_dir)
    click.echo(f"Restored {file} to {data_dir}.")
    if replaced:
        click.echo(f"What was there before is kept in {replaced}.")
