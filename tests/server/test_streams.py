import asyncio
import socket
import time

import pytest

from companion.server import streams
from companion.table.screens.subscribers import Screens


@pytest.fixture
def following():
    """Runs `test(screens, all_open, theirs)` with one event stream open, whose other end is `theirs`."""

    async def run(test):
        screens = Screens(0)
        screens.publish({"turn": 0}, {"key": (1, {"more": ""})})
        all_open = streams.Streams(screens)
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        with ours, theirs:
            streams.EventStream(ours, all_open, chunked=False).follow(screens.audience("key"))
            test(screens, all_open, theirs)
            all_open.close()

    return lambda test: asyncio.run(run(test))


def test_a_stalled_reader_is_dropped_and_holds_nothing_up(following):
    @following
    def _(screens, all_open, theirs):
        for turn in range(1000):
            screens.publish({"turn": turn}, {"key": (1, {"more": "x" * 5000})})
        all_open.beat(time.monotonic() + streams.ADRIFT_SECONDS + 1)

        assert not screens.is_open("key")
        with theirs.makefile("rb") as unread:
            assert 5000 < len(unread.read()) < 3 * streams.MOST_BYTES


def test_a_quiet_stream_gets_heartbeats(following):
    @following
    def _(screens, all_open, theirs):
        all_open.beat(time.monotonic() + streams.ADRIFT_SECONDS + 1)

        assert theirs.recv(1000).endswith(b'"turn":0,"more":""}\n\n: heartbeat\n\n')
