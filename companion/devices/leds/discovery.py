"""Looks for WLED controllers on the local network, and asks each how many LEDs it has."""

import http.client
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from ipaddress import ip_address
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from companion.board import PANEL_ROWS

SERVICE = "_wled._tcp.local."
LISTEN_SECONDS = 2.5
_ANSWER_SECONDS = 2.0
_MOST_CONTROLLERS = 16
_MOST_ANSWER_BYTES = 64_000


class Controller(Struct, frozen=True):
    name: str
    host: str
    count: int
    by_rows: bool  # WLED has been told that it drives a panel, and puts the rows in order itself.
    mac: str = ""


class _Matrix(Struct):
    h: int


class _Leds(Struct):
    count: Annotated[int, Meta(ge=1)]
    matrix: _Matrix | None = None


class _Info(Struct):
    """What is needed of WLED's /json/info."""

    leds: _Leds
    name: str = "WLED"
    mac: str = ""


def find_controllers(own_address: str, seconds: float = LISTEN_SECONDS) -> list[Controller]:
    """Those on the same network as this address of the table's."""
    from zeroconf import IPVersion, ServiceBrowser, Zeroconf

    names: dict[str, None] = {}
    with Zeroconf(interfaces=[own_address]) as network:
        browser = ServiceBrowser(network, SERVICE, [lambda name, **_: names.setdefault(name)])
        time.sleep(seconds)
        browser.cancel()

        def ask(name: str) -> Controller | None:
            service = network.get_service_info(SERVICE, name, int(_ANSWER_SECONDS * 1000))
            hosts = service.parsed_addresses(IPVersion.V4Only) if service else []
            local = [each for each in hosts if _is_nearby(each, own_address)]
            return _describe(local[0], service.port) if service and service.port and local else None

        with ThreadPoolExecutor(_MOST_CONTROLLERS) as pool:
            return list(filter(None, pool.map(ask, sorted(names)[:_MOST_CONTROLLERS])))


def controller_at(host: str) -> Controller | None:
    return _describe(host, http.client.HTTP_PORT)


def _is_nearby(host: str, own_address: str) -> bool:
    """Anything can announce any address, so the table calls only on those that a home network gives out."""
    address = ip_address(host)
    same_kind = address.is_loopback == ip_address(own_address).is_loopback
    return same_kind and address.is_private and not (address.is_link_local or address.is_unspecified)


def _describe(host: str, port: int) -> Controller | None:
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=_ANSWER_SECONDS)) as connection:
            connection.request("GET", "/json/info")
            with connection.getresponse() as response:
                info = msgspec.json.decode(response.read(_MOST_ANSWER_BYTES), type=_Info)
    except (OSError, http.client.HTTPException, ValueError, RecursionError):
        return None
    matrix = info.leds.matrix
    return Controller(
        info.name[:60], host, info.leds.count, bool(matrix and matrix.h == PANEL_ROWS), info.mac[:32]
    )
