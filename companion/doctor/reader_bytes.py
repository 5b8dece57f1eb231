"""Judging what a reader sent against its protocol. No finding quotes the bytes, which may name a card."""

from companion.devices.readers.lines import SILENCE_SECONDS, LinesParser
from companion.devices.readers.parser import Parser
from companion.devices.readers.rdm6300 import Rdm6300Parser
from companion.doctor.findings import Finding, from_problem
from companion.language.message import say

# Plugging a reader in can make this many.
_GLITCH_BYTES = 2


def judge(protocol: str, port: str, baud: int, heard: bytes, parser: Parser, scanned: bool) -> Finding:
    likely = _likely_protocol(heard)
    misfit = say("doctor.misfit", port=port, protocol=protocol, baud=str(baud))
    if likely not in (None, protocol):
        advice = say("doctor.misfit-likely-fix", protocol=likely)
    else:
        advice = say("doctor.misfit-pn532-fix" if protocol == "pn532" else "doctor.misfit-fix")
    if parser.problem:
        unrecognised = parser.strays and not parser.recognised
        return Finding("fail", misfit, advice) if unrecognised else from_problem(parser.problem)
    if protocol == "lines" and likely == "rdm6300":
        # A lone frame passes for text, but the run of them from a card that is left lying does not.
        return Finding("warn" if scanned else "fail", misfit, advice)
    if scanned:
        return Finding("ok", say("doctor.card-read", protocol=protocol, port=port))
    if parser.strays:
        noise = parser.strays <= _GLITCH_BYTES or parser.recognised
        return Finding("warn" if noise else "fail", misfit, advice)
    return Finding("ok", say("doctor.reader-quiet", protocol=protocol, port=port))


def _likely_protocol(heard: bytes) -> str | None:
    tags = Rdm6300Parser()
    if tags.feed(heard, 0) or tags.doubtful:
        return "rdm6300"
    lines = LinesParser()
    read = lines.feed(heard, 0) + lines.feed(b"", SILENCE_SECONDS)
    return "lines" if read and not lines.strays and not tags.recognised else None
