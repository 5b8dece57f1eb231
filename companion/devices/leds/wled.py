"""A WLED controller on the network, sent frames as DDP over UDP."""

import socket
import struct
import sys

from companion.devices.device import DeviceProblem
from companion.language.message import say

# Flags, sequence, data type, destination, byte offset and length.
HEADER = struct.Struct(">BBBBIH")
VERSION_1 = 0x40
PUSH = 0x01
RGB_8_BIT = 0x0B
DISPLAY = 1
MAX_DATA_BYTES = 480 * 3
# Linux's, which the socket module does not name before Python 3.14.
IP_RECVERR = 11


def packets(rgb: bytes, sequence: int) -> list[bytes]:
    """Packets are numbered from 1 to 15 and round again, following on from `sequence`."""
    result = []
    for offset in range(0, len(rgb), MAX_DATA_BYTES):
        data = rgb[offset : offset + MAX_DATA_BYTES]
        flags = VERSION_1 | (PUSH if offset + len(data) == len(rgb) else 0)
        sequence = sequence % 15 + 1
        result.append(HEADER.pack(flags, sequence, RGB_8_BIT, DISPLAY, offset, len(data)) + data)
    return result


class WledStrip:
    # Linux asks the network for an address three times, a second apart, before it gives up.
    fault_seconds = 3.5

    def __init__(self, host: str, port: int) -> None:
        self.description = say("devices.wled", host=host, port=str(port))
        self._sequence = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.settimeout(0.5)
        try:
            # A connected socket hears of a refusal. Linux tells of a controller that is off only if asked.
            if sys.platform == "linux":
                self._socket.setsockopt(socket.IPPROTO_IP, IP_RECVERR, 1)
            self._socket.connect((host, port))
        except OSError as error:
            self.close()
            raise self._unreachable(error) from error

    def show(self, rgb: bytes) -> None:
        try:
            for packet in packets(rgb, self._sequence):
                self._socket.send(packet)
                self._sequence = packet[1]
        except OSError as error:
            raise self._unreachable(error) from error

    def close(self) -> None:
        self._socket.close()

    def _unreachable(self, error: OSError) -> DeviceProblem:
        return DeviceProblem(
            say("devices.wled-unreachable", wled=self.description, error=error.strerror or str(error)),
            say("devices.wled-unreachable-fix"),
        )
