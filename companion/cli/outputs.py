"""What the commands that make files share."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.decks.paper import PAPERS
from companion.errors import Malformed
from companion.language.catalogue import ENGLISH, languages

if TYPE_CHECKING:
    from companion.decks.pdf import Document

FILE = click.Path(dir_okay=False, path_type=Path)
_WORKBOOKS = (".xlsx", ".ods")

paper_option = click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
language_option = click.option(
    "--language", type=click.Choice(languages(), case_sensitive=False), default=ENGLISH, show_default=True
)


def refuse_sheet_name(_context: click.Context, _parameter: click.Parameter, path: Path) -> Path:
    """Checks a PDF's path, so that a slip cannot overwrite the sheet."""
    if path.suffix.lower() in (".csv", *_WORKBOOKS):
        raise Malformed(f"{path} is the name of a sheet. Give the PDF a name that ends in .pdf.")
    return path


def refuse_workbook_name(
    _context: click.Context, _parameter: click.Parameter, path: Path | None
) -> Path | None:
    """Checks an export's path, as CSV under a workbook's name would destroy the workbook."""
    if path and path.suffix.lower() in _WORKBOOKS:
        raise Malformed(
            f"{path} is the name of a workbook, and exports are CSV. Give a name that ends in .csv."
        )
    return path


def give_to_caller(path: Path) -> None:
    """A private file that is made under sudo would be root's, and its maker could not copy or print it."""
    with suppress(KeyError, OSError):  # Without sudo, or on a stick that has no owners.
        os.chown(path, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]), follow_symlinks=False)


def save(path: Path, content: bytes, mode: int = 0o666) -> None:
    """`mode` applies if the file is new."""
    try:
        new = not path.exists()
        path.touch(mode)
        path.write_bytes(content)
        if new:
            give_to_caller(path)
    except OSError as error:
        raise Malformed(f"{path} cannot be written: {error.strerror}. Choose another place.") from None


def save_pdf(path: Path, document: "Document", mode: int = 0o666) -> None:
    save(path, document.finish(), mode)
    click.echo(f"Wrote {path}. Print it at actual size (100%), on one side of the paper.")
