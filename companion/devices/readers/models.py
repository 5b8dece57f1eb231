"""What each kind of reader puts on the wire, to send through a SimulatedReader."""

from functools import reduce
from operator import xor

from companion.devices.readers import pn532
from companion.devices.readers.lines import GM65_ACK
from companion.devices.readers.pn532 import PN532_ACK

_PN532_WAKING_BYTES = 24  # The byte that wakes it, then 2 ms at 115200 baud.


def gm65_scan(code: str) -> bytes:
    """A scan that was triggered by a command, which the module acknowledges first."""
    return GM65_ACK + code.encode() + b"\r"


def rc522_sketch_scan(uid: str) -> bytes:
    """The DumpInfo example's report on an NTAG sticker."""
    spaced = bytes.fromhex(uid).hex(" ").upper()
    lines = [f"Card UID: {spaced}", "Card SAK: 00", "PICC type: MIFARE Ultralight or Ultralight C"]
    lines += ["Page  0  1  2  3", *(f"{page:3}   00 00 00 00" for page in range(16)), ""]
    return "\r\n".join([*lines, ""]).encode()


def rdm6300_scan(tag: str, ending: bytes = b"") -> bytes:
    """`tag` is ten hex digits. An ID-12LA's `ending` is CR LF."""
    checksum = reduce(xor, bytes.fromhex(tag))
    return b"\x02" + f"{tag}{checksum:02X}".encode() + ending + b"\x03"


class Pn532Chip:
    """Set `card` to a UID in hex to lay it on the aerial, and to None to take it away."""

    def __init__(self) -> None:
        self.card: str | None = None
        self.lose_power()

    def lose_power(self) -> None:
        self._rest = b""
        self._slept_through = 0
        self._configured = False
        self._gives_up = False

    def answer(self, data: bytes) -> bytes:
        if not self._slept_through:
            data = b"".join(data.partition(b"\x55")[1:])
        lost = min(len(data), _PN532_WAKING_BYTES - self._slept_through)
        self._slept_through += lost
        commands, self._rest = pn532.split_frames(self._rest + data[lost:])
        return b"".join(self._obey(command[1:]) for command in commands if command[0] == pn532.TO_CHIP)

    def _obey(self, command: bytes) -> bytes:
        result = b""
        match list(command):
            case [0x14, 0x01, *_]:
                self._configured = True
            case _ if not self._configured:
                return b""
            case [0x32, 0x05, _, _, retries]:
                self._gives_up = retries != 0xFF
            case [0x4A, 0x01, 0x00]:
                uid = bytes.fromhex(self.card or "")
                if not uid and not self._gives_up:
                    return PN532_ACK
                result = bytes([1, 1, 0x00, 0x44, 0x00, len(uid)]) + uid if uid else b"\x00"
            case _:
                return PN532_ACK + pn532.frame(0x7F, b"")
        return PN532_ACK + pn532.frame(pn532.FROM_CHIP, bytes([command[0] + 1]) + result)
