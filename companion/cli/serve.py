"""`companion serve`"""

import gc
import logging
import signal
import threading
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from wsgiref.types import WSGIApplication

import click

from companion.cli import service
from companion.cli.games import GAMES
from companion.cli.options import config_option, data_option
from companion.devices.fitted import Devices
from companion.errors import CompanionError, Unavailable
from companion.host import log
from companion.host.key import host_link
from companion.host.machine import HostMachine
from companion.host.pi import installed_pi
from companion.host.settings import Settings
from companion.language.message import say
from companion.network import LOOPBACK, local_address
from companion.server import listener
from companion.server.auth import Auth
from companion.server.reconfiguring import reconfigure
from companion.storage.guarded import GuardedStore
from companion.table.loop import Loop
from companion.table.table import Table

_EVERYWHERE = "0.0.0.0"


@click.command()
@click.option("--simulate", is_flag=True, help="Stand in for each device that the config file does not name.")
@config_option
@data_option
@click.option("--host", default=_EVERYWHERE, show_default=True, help="The address to listen on.")
@click.option(
    "--port", default=8080, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port."
)
def serve(simulate: bool, config_path: Path | None, data_dir: Path, host: str, port: int) -> None:
    """Run the table."""
    logging.basicConfig(level=logging.INFO, format=log.FORMAT)
    pi = installed_pi()
    settings = Settings(config_path, data_dir, simulate, unattended=pi is not None)
    machine = HostMachine(settings, data_dir, pi)
    logging.getLogger().addHandler(machine.recent_log)
    with ExitStack() as stack:
        listening = stack.enter_context(listener.bind(host, port))
        machine.listening_on, port = listening.getsockname()[:2]
        store = stack.enter_context(closing(GuardedStore(data_dir, GAMES)))
        settings.starting()
        config = settings.config

        def address() -> str:
            name = settings.config.address or (local_address() if host in (_EVERYWHERE, "::") else host)
            return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"

        power_off = partial(service.power_off, config.shutdown_command) if config.shutdown_command else None
        table = Table(store, GAMES, config, lambda painter: devices.play(painter), power_off)
        loop = Loop(table, still_alive=service.Watchdog().feed)
        devices = stack.enter_context(closing(Devices(config, loop, simulate=simulate, data_dir=data_dir)))
        auth = Auth(table.screens)

        def make_app() -> WSGIApplication:
            from companion.server.app import create_app

            return create_app(loop, auth, devices, config, machine, address)

        server = listener.create(make_app, auth, loop, listening)
        stack.callback(server.close)
        stack.callback(loop.stop)
        machine.stop_serving = server.stop
        threading.excepthook = partial(_show_dead_thread, loop)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: server.stop())
        if settings.fault:
            loop.device_status("config", say("host.config-fault"))
        loop.start()
        devices.start()
        # What start-up made is never garbage, so a collection in mid-move need not look at it.
        gc.freeze()
        with suppress(OSError):  # The output may be a file on the disk that is full.
            _say_where(address(), table.code, machine.make_first_key(), simulate)
        service.notify("READY=1")
        machine.watch(
            lambda: table.lifecycle.playing,
            lambda: f"http://{LOOPBACK}:{port}/display?code={table.code}",
            address,
        )
        machine.follow_lights(lambda: table.lifecycle.playing, partial(reconfigure, devices, loop))
        server.run()
    if loop.death.done():
        raise Unavailable(
            "fault", "The table stopped after the fault above. Start it again: the game is saved."
        )
    settings.started_well()
    if machine.restarting:
        _restart(machine, port)


def _restart(machine: HostMachine, port: int) -> None:
    service.notify("EXTEND_TIMEOUT_USEC=300000000")  # Nothing feeds the watchdog until the table is back.
    if machine.restoring:
        try:
            machine.backups.restore()
        except CompanionError as fault:
            logging.error("%s", fault.message)
    service.start_again(port)


def _show_dead_thread(loop: Loop, death: threading.ExceptHookArgs) -> None:
    name = death.thread.name if death.thread else "unknown"
    logging.error("The %s thread has died", name, exc_info=death.exc_value)
    loop.device_status(
        "thread",
        say("host.thread-died", part=name, error=death.exc_type.__name__),
    )


def _say_where(address: str, code: str, new_key: str | None, simulate: bool) -> None:
    pages = {"Simulator": "simulator"} if simulate else {}
    click.echo("The table is ready. Open the first link in a browser. Ctrl+C stops it.")
    for title, path in (pages | {"Display": "display", "Phones": ""}).items():
        click.echo(f"  {title + ':':<11}{address}/{path}?code={code}")
    if new_key:
        click.echo(
            f"  Host:      {host_link(address, new_key)}   (keep it: only companion host-key shows it again)"
        )
