"""The PN532 NFC chip on its serial interface, which says nothing until it is asked."""

import math

from companion.devices.device import DeviceProblem
from companion.devices.readers.parser import Parser
from companion.language.message import say

POLL_SECONDS = 0.05
REPLY_SECONDS = 0.5

TO_CHIP = 0xD4
FROM_CHIP = 0xD5
# The zeros fill the 2 ms that its oscillator may take to start.
WAKE_UP = b"\x55\x55" + bytes(24)
# SAMConfiguration: normal mode, with no security module.
CONFIGURE = bytes([0x14, 0x01, 0x00, 0x01])
# RFConfiguration, MaxRetries: by default the chip looks for a card for ever, and seems dead meanwhile.
LIMIT_RETRIES = bytes([0x32, 0x05, 0xFF, 0x01, 0x02])
# InListPassiveTarget: one card, of ISO 14443 type A.
FIND_CARD = bytes([0x4A, 0x01, 0x00])

PN532_ACK = bytes.fromhex("00 00 FF 00 FF 00")

_START = b"\x00\xff"
_MISSES_BEFORE_PROBLEM = 3


def frame(direction: int, data: bytes) -> bytes:
    body = bytes([direction]) + data
    return b"\x00" + _START + bytes([len(body), -len(body) % 256]) + body + bytes([-sum(body) % 256, 0])


def split_frames(data: bytes) -> tuple[list[bytes], bytes]:
    """The bodies of the sound frames, and the bytes to keep for next time. ACKs have no body."""
    bodies = []
    keep_from = None
    position = 0
    while (start := data.find(_START, position)) >= 0:
        position = start + 1
        lengths = data[start + 2 : start + 4]
        if len(lengths) == 2 and (lengths[0] == 0 or sum(lengths) % 256):
            continue
        end = start + 5 + (lengths[0] if lengths else 0)
        if end > len(data):
            # Unfinished, or cut short: a whole frame may still follow it.
            keep_from = start if keep_from is None else keep_from
        elif sum(data[start + 4 : end]) % 256 == 0:
            bodies.append(data[start + 4 : end - 1])
            position, keep_from = end, None
    return bodies, data[max(position, len(data) - 1) if keep_from is None else keep_from :]


class Pn532Parser(Parser):
    baud = 115200

    def __init__(self) -> None:
        self.deadline = -math.inf
        self._rest = b""
        self._output = b""
        self._command = CONFIGURE
        self._awaiting_reply = False
        self._misses = 0

    def feed(self, data: bytes, now: float) -> list[str]:
        tags = []
        bodies, self._rest = split_frames(self._rest + data)
        # An ACK has no body, and a chip that has sent one is on the right wire at the right speed.
        self.recognised |= bool(bodies) or PN532_ACK in data
        self.strays = 0 if self.recognised else self.strays + len(data)
        for body in bodies:
            if self._awaiting_reply and body[:2] == bytes([FROM_CHIP, self._command[0] + 1]):
                if self._command == FIND_CARD:
                    tags += _card(body[2:])
                self._advance(now)
        if now >= self.deadline:
            self._ask(now)
        return tags

    def take_output(self) -> bytes:
        output, self._output = self._output, b""
        return output

    def _advance(self, now: float) -> None:
        self.deadline = now + POLL_SECONDS if self._command == FIND_CARD else now
        self._command = LIMIT_RETRIES if self._command == CONFIGURE else FIND_CARD
        self._awaiting_reply = False
        self._misses = 0
        self.problem = None

    def _ask(self, now: float) -> None:
        if self._awaiting_reply:
            # A chip that lost power is asleep again, and has forgotten its settings.
            self._command = CONFIGURE
            self._misses += 1
            if self._misses >= _MISSES_BEFORE_PROBLEM:
                self.problem = DeviceProblem(say("devices.pn532-silent"), say("devices.pn532-silent-fix"))
        self._output = (WAKE_UP if self._command == CONFIGURE else b"") + frame(TO_CHIP, self._command)
        self._awaiting_reply = True
        self.deadline = now + REPLY_SECONDS


def _card(reply: bytes) -> list[str]:
    """The reply is: cards found, card number, SENS_RES (2 bytes), SEL_RES, UID length, UID."""
    if len(reply) < 6 or reply[0] == 0 or reply[5] not in (4, 7, 10) or len(reply) < 6 + reply[5]:
        return []
    uid = reply[6 : 6 + reply[5]]
    # Phones make up a new 4-byte id, starting 08, each time. One laid by the reader is not a card.
    return [] if len(uid) == 4 and uid[0] == 0x08 else [uid.hex().upper()]
