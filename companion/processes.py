"""Calls a function in a process of its own, at low priority, so that heavy work cannot hold up a move."""

import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

from companion.errors import CompanionError, Refusal
from companion.language.message import say

P = ParamSpec("P")
T = TypeVar("T")

MOST_SECONDS = 120.0


def in_own_process(function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
    """Raises the function's refusal, or CalledProcessError if the process ends without an answer."""
    command = ["nice", sys.executable, "-P", "-m", __name__]
    call = pickle.dumps((function, arguments, options))
    try:
        done = subprocess.run(command, input=call, stdout=subprocess.PIPE, timeout=MOST_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        raise Refusal("too-slow", say("files.too-slow", seconds=round(MOST_SECONDS))) from None
    result: T | CompanionError = pickle.loads(done.stdout)
    if isinstance(result, CompanionError):
        raise result
    return result


def _answer_call() -> None:
    function, arguments, options = pickle.load(sys.stdin.buffer)
    try:
        result = function(*arguments, **options)
    except CompanionError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    # If the table has been killed, nobody is left to ask or to answer.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with suppress(EOFError, pickle.UnpicklingError):
        _answer_call()
