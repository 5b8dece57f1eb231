import random
import socket
import sys
from contextlib import ExitStack, closing

import pytest

from companion.server import listener, streams
from companion.table.screens.subscribers import MOST_SPECTATORS, STREAMS_PER_SEAT, Screens
from tests.stress import crowd, playing, soak
from tests.stress.served import Screen, wait_until

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


@pytest.fixture
def seated(rigged):
    rigged.start()
    rigged.join(*crowd.SEATS)
    yield rigged
    rigged.expect_no_faults()


@needs_proc
def test_every_screen_stays_live_among_abandoned_streams_and_slow_senders(seated):
    figures = crowd.play_in_a_crowd(
        seated, random.Random(1), abandoned=200, slow=40, spectators=20, most_moves=30
    )

    assert figures["live screens"] == 26


def test_everyone_acting_at_once_gives_one_legal_history(seated):
    assert crowd.scramble(seated, seed=1)["posted"] > 0


@needs_proc
def test_oversized_and_nested_requests_are_refused_under_a_memory_cap(seated):
    assert crowd.refuse_excess(seated)


def test_a_move_gets_through_more_streams_and_senders_than_the_server_keeps(seated):
    with ExitStack() as stack:
        phone = stack.enter_context(closing(Screen(seated, 1)))
        for _ in range(MOST_SPECTATORS + 10):
            stack.enter_context(seated.abandon_stream())
        stack.enter_context(crowd.slow_senders(seated, listener.MOST_CONNECTIONS + 50))
        playing.begin(seated)

        assert playing.play(seated, random.Random(1), 3) == 3
        crowd.expect_current(seated, [phone])


def test_only_a_stream_that_is_closed_to_make_room_is_told_to_stay_away(seated):
    with ExitStack() as stack:
        oldest = stack.enter_context(closing(Screen(seated, 1)))
        for _ in range(2 * STREAMS_PER_SEAT):
            Screen(seated, 1).close()
        others = [stack.enter_context(closing(Screen(seated, 1))) for _ in range(STREAMS_PER_SEAT - 1)]
        playing.begin(seated)
        crowd.expect_current(seated, [oldest, *others])

        others.append(stack.enter_context(closing(Screen(seated, 1))))
        wait_until(lambda: not oldest.live, "the oldest stream to end")
        assert oldest.replaced

        seated.stop()
        wait_until(lambda: not any(each.live for each in others), "the streams to end")
        assert not any(each.replaced for each in others)


def test_a_stalled_reader_is_dropped_and_holds_nothing_up():
    screens, all_open = Screens(0), streams.Streams()
    screens.publish({"key": (1, b'"turn":0')})
    audience = screens.audience("key")
    ours, theirs = socket.socketpair()
    with ours, theirs:
        all_open.add(streams.Stream(ours, True, screens, audience))
        for turn in range(1000):
            screens.publish({"key": (1, b'"turn":%d,"more":"%b"' % (turn, b"x" * 5000))})
        all_open.beat()

        assert audience.streams == []
        with theirs.makefile("rb") as unread:
            assert 5000 < len(unread.read()) < 3 * streams.MOST_BYTES


def test_a_quiet_stream_gets_heartbeats():
    screens, all_open = Screens(0), streams.Streams()
    screens.publish({"key": (1, b'"turn":0')})
    ours, theirs = socket.socketpair()
    with ours, theirs:
        all_open.add(streams.Stream(ours, False, screens, screens.audience("key")))
        all_open.beat()

        assert theirs.recv(1000).endswith(b'"turn":0}\n\n: heartbeat\n\n')


@needs_proc
def test_games_leave_no_threads_or_files_behind(tmp_path):
    assert soak.run(tmp_path, games=2, seed=1)["moves"] > 100
