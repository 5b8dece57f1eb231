"""Puts changed settings into force while the table runs."""

from companion.config import Config
from companion.devices.fitted import Devices
from companion.table.loop import Loop


def reconfigure(devices: Devices, loop: Loop, config: Config) -> None:
    devices.reconfigure(config)
    loop.call(lambda table, _: table.reconfigure(config))
