"""`companion deck`"""

import random
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec

from companion.cli.games import GAMES
from companion.cli.options import data_option
from companion.cli.outputs import (
    FILE,
    language_option,
    paper_option,
    refuse_sheet_name,
    refuse_workbook_name,
    save,
    save_pdf,
)
from companion.decks import sheets
from companion.decks.library import Library
from companion.decks.names import deck_name
from companion.decks.paper import LABEL_SHEETS, default_label_sheet
from companion.errors import Malformed, NotFound, Refusal
from companion.games.card_rows import quote
from companion.games.deck_format import Table
from companion.language.catalogue import words
from companion.storage.command import CommandStore
from companion.storage.database import FILE_NAME
from companion.table.play.selfplay import play_out

MOST_GAMES = 100_000

_FORMATS = {name: game.deck_format for name, game in GAMES.items() if game.deck_format}

source_argument = click.argument("source", metavar="DECK")
encoding_option = click.option(
    "--encoding", help="A CSV file's text encoding, such as cp1251.  [default: Unicode, or else Windows-1252]"
)
pdf_option = click.option(
    "--out", type=FILE, required=True, callback=refuse_sheet_name, help="The PDF to write."
)


@click.group()
def deck() -> None:
    """Check, keep and print decks. DECK is a sheet's path, or a name from `deck list`."""


@deck.command()
@source_argument
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print the deck in its record form.")
@click.option(
    "--simulate", "games", type=click.IntRange(1, MOST_GAMES), help="Have bots play this many games a setup."
)
@click.option("--players", type=click.IntRange(min=1), help="Simulate only this size of table.")
@click.option("--seed", default=0, show_default=True, help="The same seed plays the same games.")
@data_option
def check(
    source: str,
    encoding: str | None,
    as_json: bool,
    games: int | None,
    players: int | None,
    seed: int,
    data_dir: Path,
) -> None:
    """Read a deck and report on it."""
    if players and not games:
        raise click.UsageError("--players is for simulated games. Add --simulate 200.")
    game, cards = _find(source, encoding, data_dir)
    deck_format = _FORMATS[game]
    tables = [*deck_format.report(cards), *(_simulate(game, cards, games, players, seed) if games else ())]
    if as_json:
        record = msgspec.to_builtins(deck_format.record_form(cards))
        click.echo(msgspec.json.encode(record | {"report": tables} if games else record))
        return
    click.echo(f"{source}: a deck for {words(GAMES[game].title)}, with {words(deck_format.summary(cards))}.")
    for table in tables:
        click.echo()
        _show(table)


@deck.command("import")
@click.argument("path", metavar="FILE", type=FILE)
@click.option("--name", help="What to call it.  [default: the file's name]")
@click.option("--replace", is_flag=True, help="Overwrite a stored deck of that name.")
@encoding_option
@data_option
def import_(path: Path, name: str | None, replace: bool, encoding: str | None, data_dir: Path) -> None:
    """Store a sheet as a deck that the table can play with."""
    sheet = _read(path, encoding)
    if sheet.guessed and sys.stdin.isatty():
        click.confirm("Are they right?", default=True, abort=True, err=True)
    with _library(data_dir) as library:
        name = library.spelling(path.stem if name is None else name)
        if not replace and any(each.stored and each.name == name for each in library.list()):
            raise Refusal("name-taken", f"A deck called {name} is stored. Add --replace, or another --name.")
        library.put(name, sheet.game, sheet.deck)
    click.echo(f"Stored {name}: {words(_FORMATS[sheet.game].summary(sheet.deck))}.")


@deck.command()
@source_argument
@encoding_option
@click.option(
    "--out",
    type=FILE,
    callback=refuse_workbook_name,
    help="The CSV file to write.  [default: standard output]",
)
@data_option
def export(source: str, encoding: str | None, out: Path | None, data_dir: Path) -> None:
    """Write a deck as a sheet."""
    game, cards = _find(source, encoding, data_dir)
    sheet = sheets.write_sheet(_FORMATS[game], cards)
    if out:
        save(out, sheet)
    else:
        click.echo(sheet, nl=False)


@deck.command("list")
@data_option
def list_(data_dir: Path) -> None:
    """List the shipped and stored decks."""
    with _library(data_dir) as library:
        rows = [
            (
                each.name,
                words(GAMES[each.game].title),
                words(each.summary),
                "stored" if each.stored else "shipped",
            )
            for each in library.list()
        ]
    _show(Table("Decks", ("Name", "Game", "Cards", "From"), rows))


@deck.command()
@source_argument
@encoding_option
@pdf_option
@paper_option
@language_option
@click.option(
    "--sheet",
    type=click.Choice(list(LABEL_SHEETS), case_sensitive=False),
    help="The labels' Avery number, which sets the paper too.  [default: L7651 on A4, 5195 on Letter]",
)
@click.option(
    "--skip", type=click.IntRange(min=0), default=0, help="Labels already gone from the first sheet."
)
@click.option("--outlines", is_flag=True, help="Draw each label's edge, for plain paper.")
@data_option
def labels(
    source: str,
    encoding: str | None,
    out: Path,
    paper: str,
    language: str,
    sheet: str | None,
    skip: int,
    outlines: bool,
    data_dir: Path,
) -> None:
    """Make a PDF of QR labels, to stick on the faces of cards that you own."""
    from companion.decks.printing import print_labels

    grid = LABEL_SHEETS[sheet or default_label_sheet(paper)]
    if skip >= grid.per_page:
        raise Malformed(f"A sheet has only {grid.per_page} labels. Skip fewer, or start a new one.")
    game, cards = _find(source, encoding, data_dir)
    save_pdf(
        out, print_labels(_FORMATS[game], _name(source, data_dir), cards, grid, skip, outlines, language)
    )


@deck.command()
@source_argument
@encoding_option
@pdf_option
@paper_option
@language_option
@data_option
def cards(source: str, encoding: str | None, out: Path, paper: str, language: str, data_dir: Path) -> None:
    """Make a PDF of cards to cut out."""
    from companion.decks.printing import print_cards

    game, found = _find(source, encoding, data_dir)
    save_pdf(out, print_cards(_FORMATS[game], _name(source, data_dir), found, paper, language))


@contextmanager
def _library(data_dir: Path) -> Iterator[Library]:
    with closing(CommandStore(data_dir, GAMES)) as store:
        yield Library(store, GAMES)


def _read(path: Path, encoding: str | None) -> sheets.Sheet:
    try:
        with path.open("rb") as file:
            sheet = sheets.read_sheet(file.read(sheets.MOST_BYTES + 1), _FORMATS, encoding)
    except OSError as error:
        raise Malformed(f"{path}: {error.strerror}. Check the path.") from None
    if sheet.guessed:
        names = sheets.accented_names(_FORMATS[sheet.game], sheet.deck)
        click.echo(f"{path} is not Unicode, so it was read as Windows-1252. That gave:", err=True)
        click.echo("".join(f"  {quote(each)}\n" for each in names), err=True, nl=False)
        click.echo("If those are garbled, name the file's encoding, as in --encoding cp1251.", err=True)
    return sheet


def _name(source: str, data_dir: Path) -> str:
    """What labels call the deck. For a file, it is the name that `deck import` would give."""
    typed = Path(source).stem if Path(source).is_file() else source
    if not (data_dir / FILE_NAME).exists():
        return deck_name(typed)
    with _library(data_dir) as library:
        return library.spelling(typed)


def _find(source: str, encoding: str | None, data_dir: Path) -> tuple[str, Any]:
    """A file comes first, and then a stored deck. Looking never makes a data folder."""
    path = Path(source)
    if path.exists() and not path.is_dir():
        sheet = _read(path, encoding)
        return sheet.game, sheet.deck
    name = _name(source, data_dir)
    if (data_dir / FILE_NAME).exists():
        with _library(data_dir) as library:
            if library.has(name):
                return library.get(name)
    for game, deck_format in _FORMATS.items():
        if name in deck_format.shipped:
            return game, sheets.shipped_deck(deck_format, name)
    raise NotFound(f"No file or deck is called {source}. Check the path, or see `companion deck list`.")


def _simulate(game: str, cards: object, games: int, players: int | None, seed: int) -> list[Table]:
    from rich.console import Console
    from rich.progress import track

    study = _FORMATS[game].study(cards, players)
    if study is None:
        raise Refusal("no-bots", f"{words(GAMES[game].title)} cannot be simulated. Leave out --simulate.")
    rng = random.Random(seed)
    console = Console(stderr=True)
    headers = [header for header in study.headers for _ in range(games)]
    for header in track(headers, "Playing", console=console, transient=True, disable=not console.is_terminal):
        study.add(play_out(GAMES[game], header, rng))
    return list(study.tables())


def _show(table: Table) -> None:
    from rich import box
    from rich import table as rich_table
    from rich.console import Console

    shown = rich_table.Table(*table.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in table.rows:
        shown.add_row(*row)
    # Names are text, whatever brackets and colons they hold.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table.title, style="bold")
    console.print(shown)
    if table.note:
        console.print(table.note)
