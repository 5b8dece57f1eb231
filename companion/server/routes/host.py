"""The host page's routes. host_guard.py lets only the host key reach them."""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any, Literal
from urllib.parse import urlsplit

from flask import Blueprint, Response, request
from msgspec import Struct

from companion.devices.fitted import Devices
from companion.devices.fittings import fittings
from companion.errors import Refusal
from companion.host.machine import HostMachine
from companion.host.pi import Pi
from companion.host.wifi import HOTSPOT_ADDRESS, WiFi, check_network
from companion.language.message import say
from companion.network import LOOPBACK
from companion.server.http import answer, at_table, body, download, language
from companion.server.reconfiguring import reconfigure
from companion.server.workers import Workers
from companion.table.loop import Loop
from companion.table.table import Table

MOST_PIECE_BYTES = 1_000_000


class Network(Struct, forbid_unknown_fields=True):
    name: str
    password: str = ""


class Card(Struct, forbid_unknown_fields=True):
    paper: Literal["a4", "letter"] = "a4"
    wifi: str = ""
    password: str = ""
    hotspot: bool = False


def routes(
    loop: Loop, devices: Devices, host: HostMachine, workers: Workers, address: Callable[[], str]
) -> Blueprint:
    blueprint = Blueprint("host", __name__, url_prefix="/host")
    settings = host.settings

    def between_games(work: Callable[[Table], int | None] = lambda _: None) -> int | None:
        def checked(table: Table, _now: float) -> int | None:
            if table.lifecycle.playing:
                raise Refusal("in-progress", say("host.between-games"))
            return work(table)

        return at_table(loop, checked)

    def installed() -> tuple[Pi, WiFi]:
        if not (host.pi and host.wifi):
            raise Refusal("not-a-pi", say("host.not-a-pi"))
        return host.pi, host.wifi

    def usb_ports() -> list[str]:
        return [each.port for each in devices.usb_devices()]

    @blueprint.get("/status")
    def status() -> Response:
        """Not through the table's thread, as the host may have come to restart a table that is stuck."""
        table, wifi = loop.table, host.wifi
        return answer(
            {
                "run": host.run_id,
                "playing": table.lifecycle.playing,
                "code": table.code,
                "link": f"{address()}/?code={table.code}",
                "by_name": f"http://{socket.gethostname().partition('.')[0]}.local:{urlsplit(address()).port}",
                "rolled_back": settings.rolled_back,
                "config_fault": settings.fault,
                "restore_failed": host.backups.restore_failed,
                "shuts_down": bool(settings.config.shutdown_command),
                "wifi": wifi and wifi.report(),
                "update": host.pi and host.pi.update_status(),
            }
        )

    @blueprint.get("/settings")
    def read_settings() -> Response:
        return answer(settings.shown())

    @blueprint.get("/fields")
    def fields() -> Response:
        return answer({"fields": settings.fields(usb_ports()), "simulated": settings.simulate})

    @blueprint.patch("/settings")
    def change_settings() -> Response:
        apply = partial(reconfigure, devices, loop)
        settings.change(body(dict[str, Any]), apply, usb_ports(), loop.table.lifecycle.playing)
        loop.device_status("config", None)
        return read_settings()

    @blueprint.post("/key")
    def renew_key() -> Response:
        return answer({"key": host.key.renew()})

    @blueprint.get("/doctor")
    def doctor() -> Response:
        from companion.doctor.checkup import check_up
        from companion.doctor.machine import Machine

        findings = check_up(Machine(), settings.path if settings.path.exists() else None, host.data_dir)
        return answer({"findings": [{"subject": subject, **each._asdict()} for subject, each in findings]})

    @blueprint.get("/log")
    def log() -> Response:
        return answer({"lines": host.log()})

    @blueprint.get("/backup")
    def back_up() -> Response:
        # Told first, so that restoring this backup cannot erase the telling.
        told: int | None = 0
        while told is not None:
            told = between_games(partial(Table.log_in_unfinished, said=say("host.backup-taken"), after=told))
        content = host.backups.make()
        between_games()
        return download(content, "application/zip", "table-backup.zip")

    @blueprint.put("/backup")
    def upload() -> Response:
        request.max_content_length = MOST_PIECE_BYTES
        host.backups.receive(request.args.get("offset", 0, type=int), request.get_data())
        return answer()

    @blueprint.post("/restore")
    def restore() -> Response:
        between_games()
        host.backups.check_upload()
        between_games(lambda _: host.restart(restore=True))
        return answer(status=202)

    @blueprint.post("/table-card")
    def table_card() -> Response:
        from companion.decks import jobs
        from companion.decks.paper import WiFi as PrintedWiFi

        card, site, wifi = body(Card), urlsplit(address()), None
        name = site.netloc
        if card.hotspot and (hotspot := installed()[1].status.hotspot):
            name, wifi = f"{HOTSPOT_ADDRESS}:{site.port}", PrintedWiFi(hotspot.name, hotspot.password)
        elif host.pi and site.hostname == LOOPBACK:
            raise Refusal("no-address", say("host.no-address"))
        elif card.wifi:
            check_network(card.wifi, card.password)
            wifi = PrintedWiFi(card.wifi, card.password or None)
        code = loop.table.code
        link = f"http://{name}/?code={code}"
        fitted = fittings(devices.config, devices.data_dir, simulated_reader=bool(devices.simulated.reader))
        content = workers.run(jobs.table_card_pdf, card.paper, name, code, link, wifi, fitted, language())
        return download(content, "application/pdf", "table-card.pdf")

    @blueprint.get("/networks")
    def networks() -> Response:
        between_games()  # The radio leaves its channel to scan.
        return answer({"networks": installed()[0].ask("scan")})

    @blueprint.post("/networks")
    def join() -> Response:
        network = body(Network)
        between_games()
        installed()[1].join(network.name, network.password)
        return answer(status=202)

    @blueprint.post("/update")
    def update() -> Response:
        between_games()
        installed()[0].update()
        return answer(status=202)

    @blueprint.post("/restart")
    def restart() -> Response:
        host.restart()
        return answer(status=202)

    @blueprint.post("/reboot")
    def reboot() -> Response:
        installed()[0].ask("reboot")
        return answer(status=202)

    @blueprint.post("/shutdown")
    def shut_down() -> Response:
        at_table(loop, lambda table, _: table.power.shut_down())
        return answer()

    return blueprint
