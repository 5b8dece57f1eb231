"""Judging what a reader sent against its protocol. No finding quotes the bytes, which may name a card."""

import re

from companion.devices.readers.lines import SILENCE_SECONDS, LinesParser
from companion.devices.readers.models import GM65_ACK, PN532_ACK
from companion.devices.readers.rdm6300 import Rdm6300Parser
from companion.doctor.findings import Finding, from_problem

# Plugging a reader in can make this many.
_GLITCH_BYTES = 2

_ACK_ENDS = b"|".join(re.escape(GM65_ACK[cut:]) for cut in range(1, len(GM65_ACK)))
# All that a healthy reader sends besides cards, with the frames that listening cut at its start and end.
_HARMLESS = {
    "lines": re.compile(
        rb"\A(?:%b)|[\x02\x03]\x00\x00\x01...|[\x02\x03](?:\x00(?:\x00(?:\x01.{0,2})?)?)?\Z"
        rb"|\x02?[ -~]+\x03?|[\r\n\t]|[\xc2-\xf4][\x80-\xbf]{1,3}" % _ACK_ENDS,
        re.DOTALL,
    ),
    "rdm6300": re.compile(
        rb"\A[0-9A-F]{0,12}\r?\n?\x03|\x020{12}(?:\r\n)?\x03|\x02[0-9A-F]{0,12}\r?\n?\Z", re.IGNORECASE
    ),
}
# What the wrong protocol or speed would hardly give, so that other bytes beside it are only noise.
_TELLTALE = {
    "lines": re.compile(rb"[ -~]{6}[\r\n]|" + re.escape(GM65_ACK)),
    "rdm6300": re.compile(rb"\x02[0-9A-F]{12}(?:\r\n)?\x03", re.IGNORECASE),
}


def judge(protocol: str, port: str, baud: int, heard: bytes, scanned: bool, problem: str | None) -> Finding:
    likely = _likely_protocol(heard)
    misfit = f'{port} sends bytes that do not fit protocol = "{protocol}" at {baud} baud.'
    advice = (
        f'They look like {likely}, so set protocol = "{likely}" under [reader], and check baud there.'
        if likely not in (None, protocol)
        else "Set protocol and baud under [reader] to the reader's own. Then check its ground wire."
    )
    if problem and protocol == "pn532" and heard and PN532_ACK not in heard:
        return Finding("fail", misfit, f"{advice} If it is a PN532, set its switches to HSU.")
    if problem:
        return from_problem(problem)
    if protocol == "lines" and likely == "rdm6300":
        # A lone frame passes for text, but the run of them from a card that is left lying does not.
        return Finding("warn" if scanned else "fail", misfit, advice)
    if scanned:
        return Finding("ok", f"The {protocol} reader on {port} read a card.")
    if protocol in _HARMLESS and (strays := _HARMLESS[protocol].sub(b"", heard)):
        noise = len(strays) <= _GLITCH_BYTES or _TELLTALE[protocol].search(heard)
        return Finding("warn" if noise else "fail", misfit, advice)
    return Finding(
        "ok",
        f"The {protocol} reader on {port} reported no fault. Lay a card on it and run this again to test "
        "a scan. If none is read, check protocol under [reader].",
    )


def _likely_protocol(heard: bytes) -> str | None:
    if Rdm6300Parser().feed(heard, 0):
        return "rdm6300"
    lines = LinesParser()
    is_text = not _HARMLESS["lines"].sub(b"", heard) and b"\x02" not in heard.replace(GM65_ACK, b"")
    return "lines" if is_text and (lines.feed(heard, 0) or lines.feed(b"", SILENCE_SECONDS)) else None
