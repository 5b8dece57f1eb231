"""`companion host-key`"""

import sys
from pathlib import Path

import click

from companion.cli.options import config_option, data_option
from companion.config_file import load_config
from companion.errors import NotFound
from companion.host.key import HostKey, host_link
from companion.network import local_address
from companion.paths import config_in_use


@click.command("host-key")
@click.option("--renew", is_flag=True, help="Make a new key. The old one stops working at once.")
@click.option("--port", default=8080, show_default=True, type=click.IntRange(1, 65535))
@config_option
@data_option
def host_key(renew: bool, port: int, config_path: Path | None, data_dir: Path) -> None:
    """Show the key to the host page, and a link that holds it."""
    import segno

    config = load_config(config_in_use(config_path, data_dir))
    key = HostKey(data_dir, config.host_key)
    value = key.renew() if renew else key.value
    if value is None:
        raise NotFound(f"No host key can be read in {data_dir}. Start the table once, or run this with sudo.")
    link = host_link(f"http://{config.address or local_address()}:{port}", value)
    if sys.stdout.isatty():
        segno.make_qr(link).terminal(compact=True)
    click.echo(f"Host key:  {value}\nHost page: {link}")
