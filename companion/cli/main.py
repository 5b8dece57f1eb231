"""The entry point. Each command is imported only when it is run, as a Pi is slow to import."""

import gc
from importlib import import_module
from typing import Any

import click

from companion.errors import CompanionError

_COMMANDS = ("serve", "replay", "deck", "doctor", "host-key", "table-card", "backup", "restore")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        # Imports make next to no garbage, so looking for it only slows them.
        gc.disable()
        try:
            command: click.Command = getattr(import_module(f"companion.cli.{name}"), name)
        finally:
            gc.freeze()
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CompanionError as error:
            raise click.ClickException(error.message) from None


@click.group(cls=_Commands)
@click.version_option(package_name="table-companion")
def main() -> None:
    """A referee, scorekeeper and light show for games played at a real table."""
