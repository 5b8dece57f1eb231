from typing import Literal, NamedTuple

from companion.devices.device import DeviceProblem
from companion.language.message import Text


class Finding(NamedTuple):
    """With "warn" the table works but deserves a look. With "skip" nothing could be checked."""

    verdict: Literal["ok", "skip", "warn", "fail"]
    message: Text
    fix: Text | None = None


def from_problem(problem: DeviceProblem) -> Finding:
    return Finding("fail", problem.cause, problem.fix)
