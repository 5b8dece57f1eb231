"""Follows the table's WLED controller when the router gives it another address."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.config import Config
from companion.host.files import save
from companion.host.settings import Settings
from companion.network import LOOPBACK
from companion.paths import HOST_FOLDER

log = logging.getLogger(__name__)


def follow(settings: Settings, data_dir: Path, own_address: str, apply: Callable[[Config], None]) -> None:
    """It is known by its MAC address, so that no other controller in the house is taken for it."""
    leds = settings.config.leds
    simulated = settings.simulate and "leds" not in settings.config.real_devices
    # A name follows its controller by itself.
    if not (leds.host and leds.host.replace(".", "").isdecimal()):
        return
    if simulated or settings.fault or own_address == LOOPBACK:
        return
    from companion.devices.leds import discovery

    path, mac = data_dir / HOST_FOLDER / "wled", ""
    with suppress(OSError, ValueError):
        last_host, last_mac = path.read_text().split()
        mac = last_mac if last_host == leds.host else ""
    there = discovery.controller_at(leds.host)
    if not mac:
        if there and there.mac:
            save(path, f"{leds.host} {there.mac}")
    elif not (there and there.mac == mac):
        moved = next((each for each in discovery.find_controllers(own_address) if each.mac == mac), None)
        # The host may have chosen another while this was listening.
        if moved and moved.host != leds.host and settings.config.leds == leds:
            log.info("The WLED controller has moved from %s to %s", leds.host, moved.host)
            settings.change({"leds": {"host": moved.host}}, apply, [], playing=False)
            save(path, f"{moved.host} {mac}")
