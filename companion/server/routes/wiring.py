"""Routes that change which inputs are which buttons, and that take keys from a page."""

import ipaddress
from collections.abc import Callable
from typing import Annotated, Literal

from flask import Blueprint, Response, g, request
from msgspec import Meta, Struct

from companion.devices import rewiring
from companion.devices.buttons.router import Input, Key, Port
from companion.devices.fitted import Devices
from companion.devices.usb.keys import checked_key
from companion.errors import Forbidden, Malformed
from companion.language.message import say
from companion.server.http import answer, at_table, body
from companion.table.loop import Loop
from companion.table.table import Table
from companion.table.words import refuse

_KeyName = Annotated[str, Meta(max_length=40)]


class WantedInput(Struct, forbid_unknown_fields=True):
    pin: int | None = None
    usb: Port | None = None
    key: _KeyName | None = None
    model: str | None = None  # As the report gave it, for a device that is not plugged in now.

    def read(self) -> Input:
        if self.pin is not None and self.usb is self.key is None:
            return self.pin
        if self.pin is None and self.usb and self.key:
            return Key(self.usb, self.key, self.model)
        raise Malformed('An input is {"pin": 4} or {"usb": "1-1.2", "key": "BTN_TRIGGER"}.')


class Wiring(Struct, forbid_unknown_fields=True):
    pins: dict[str, int] | None = None
    inputs: dict[str, Annotated[list[WantedInput], Meta(max_length=32)]] | None = None


class Scanner(Struct, forbid_unknown_fields=True):
    usb: Port


class PageKey(Struct, forbid_unknown_fields=True):
    key: _KeyName
    down: bool
    pad: Annotated[int, Meta(ge=0, le=15)] | None = None


class PagePads(Struct, forbid_unknown_fields=True):
    pads: dict[Annotated[str, Meta(pattern=r"\A([0-9]|1[0-5])\Z")], Literal["buzz", "pad"]]


class PageScan(Struct, forbid_unknown_fields=True):
    keys: list[tuple[_KeyName, bool]]


def from_own_machine() -> bool:
    """A proxy on this machine would make every phone look local, so what one has passed on never is."""
    import ifaddr

    if any(name in request.headers for name in ("Forwarded", "X-Forwarded-For", "X-Real-IP")):
        return False
    caller = ipaddress.ip_address(
        (request.remote_addr or "0.0.0.0").removeprefix("::ffff:").partition("%")[0]
    )
    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    return any(str(caller) == (each if isinstance(each, str) else each[0]) for each in own)


def is_owner() -> bool:
    return bool(g.get("host")) or from_own_machine()


def routes(loop: Loop, devices: Devices) -> Blueprint:
    blueprint = Blueprint("wiring", __name__, url_prefix="/hardware")

    def between_games(change: Callable[[], None]) -> None:
        def work(table: Table, _now: float) -> None:
            if table.lifecycle.playing:
                raise refuse("in-progress")
            change()

        at_table(loop, work)

    @blueprint.put("/wiring")
    def rewire() -> Response:
        wiring, by_owner = body(Wiring), is_owner()
        pins, inputs = wiring.pins, wiring.inputs
        if pins is not None and inputs is None:
            between_games(lambda: rewiring.replace_pins(devices, pins))
        elif inputs is not None and pins is None:
            named = {name: [each.read() for each in wanted] for name, wanted in inputs.items()}
            between_games(lambda: rewiring.set_inputs(devices, named, by_owner=by_owner))
        else:
            raise Malformed('Send either "inputs" or "pins".')
        return answer({"until_restart": False})

    @blueprint.put("/scanner")
    def choose_scanner() -> Response:
        port = body(Scanner).usb
        if not is_owner():
            raise Forbidden(say("devices.keyboard-needs-host"))
        between_games(lambda: rewiring.choose_scanner(devices, port))
        return answer()

    @blueprint.delete("/usb/<port>")
    def forget(port: str) -> Response:
        model = request.args.get("model")
        between_games(lambda: rewiring.forget(devices, port, model))
        return answer()

    keys = Blueprint("keys", __name__, url_prefix="/keys")

    @keys.before_request
    def only_from_here() -> None:
        # A button can consent and a scan can pick, so no code or key is enough.
        if request.method != "GET" and not from_own_machine():
            raise Forbidden(say("devices.keys-from-elsewhere"))

    @keys.get("")
    def may_send() -> Response:
        return answer({"allowed": from_own_machine()})

    @keys.put("")
    def key() -> Response:
        event = body(PageKey)
        devices.page.key(checked_key(event.key), event.down, event.pad)
        return answer()

    @keys.put("/pads")
    def pads() -> Response:
        devices.page.set_pads({int(pad): kind for pad, kind in body(PagePads).pads.items()})
        return answer()

    @keys.delete("")
    def let_go() -> Response:
        devices.page.let_go()
        return answer()

    @keys.post("/scan")
    def scan() -> Response:
        devices.page.scan(body(PageScan).keys, devices.config.reader.layout)
        return answer()

    blueprint.register_blueprint(keys)
    return blueprint
