"""`companion table-card`"""

import re
from contextlib import closing
from pathlib import Path

import click

from companion.cli.games import GAMES
from companion.cli.options import config_option, data_option
from companion.cli.outputs import FILE, language_option, paper_option, save_pdf
from companion.config_file import load_config
from companion.decks.paper import WiFi
from companion.errors import Malformed
from companion.network import LOOPBACK, local_address
from companion.paths import config_in_use
from companion.storage.command import CommandStore
from companion.table.seats.code import table_code

_HOST = re.compile(r"[A-Za-z0-9_.-]{1,253}")
_LONGEST_NETWORK_NAME = 32  # In bytes.
_PASSWORD_LENGTHS = range(8, 65)


@click.command("table-card")
@click.argument("out", metavar="OUT.pdf", type=FILE)
@click.option("--wifi", metavar="NAME", help="The network that phones should join.")
@click.option("--password", metavar="PASS", help="Its password, if it has one.")
@click.option(
    "--address", metavar="HOST", help="The table's address.  [default: the config's, or this machine's]"
)
@click.option("--port", default=8080, show_default=True, type=click.IntRange(1, 65535))
@paper_option
@language_option
@config_option
@data_option
def table_card(
    out: Path,
    wifi: str | None,
    password: str | None,
    address: str | None,
    port: int,
    paper: str,
    language: str,
    config_path: Path | None,
    data_dir: Path,
) -> None:
    """Make a PDF that says how to join and play at a table with no screen."""
    from companion.decks.table_card import print_table_card
    from companion.devices.fittings import fittings

    _check_wifi(wifi, password)
    config = load_config(config_in_use(config_path, data_dir))
    site = f"{_checked(address or config.address or _own_address())}:{port}"
    with closing(CommandStore(data_dir, GAMES)) as store:
        code = table_code(store, config)
    link = f"http://{site}/?code={code}"
    network = WiFi(wifi, password) if wifi else None
    card = print_table_card(paper, site, code, link, network, fittings(config, data_dir), language)
    save_pdf(out, card, mode=0o600)
    origin = config_path if config.table_code else data_dir
    click.echo(f"With the table code from {origin}, it leads to {link}")


def _check_wifi(name: str | None, password: str | None) -> None:
    if password and not name:
        raise Malformed("--password belongs to a network. Name it with --wifi.")
    if name and (not name.isprintable() or len(name.encode()) > _LONGEST_NETWORK_NAME):
        raise Malformed(f"A network's name is at most {_LONGEST_NETWORK_NAME} bytes of text. Check --wifi.")
    if password and (not password.isprintable() or len(password) not in _PASSWORD_LENGTHS):
        raise Malformed("A Wi-Fi password has 8 to 64 characters. Check --password.")


def _own_address() -> str:
    address = local_address()
    if address == LOOPBACK:
        raise Malformed("This machine is on no network, so its address is not known. Give it with --address.")
    return address


def _checked(address: str) -> str:
    if not _HOST.fullmatch(address):
        raise Malformed(
            "--address is a host name or IPv4 address alone, such as 10.42.0.1. Use --port for a port."
        )
    return address
