import random
import sys
from contextlib import ExitStack, closing

import pytest

from companion.server import listener
from companion.table.screens.subscribers import MOST_SPECTATORS, STREAMS_PER_SEAT
from tests.stress import crowd, playing, soak
from tests.stress.served import Phone, Screen, wait_until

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
        phone = stack.enter_context(closing(Phone(seated, 1)))
        for _ in range(MOST_SPECTATORS + 10):
            stack.enter_context(seated.abandon_socket())
        stack.enter_context(crowd.slow_senders(seated, listener.MOST_CONNECTIONS + 50))
        playing.begin(seated)

        assert playing.play(seated, random.Random(1), 3) == 3
        crowd.expect_current(seated, [phone])


@pytest.mark.parametrize("kind", [Screen, Phone])
def test_only_a_stream_that_is_closed_to_make_room_is_told_to_stay_away(seated, kind):
    with ExitStack() as stack:
        oldest = stack.enter_context(closing(kind(seated, 1)))
        for _ in range(2 * STREAMS_PER_SEAT):
            kind(seated, 1).close()
        others = [stack.enter_context(closing(kind(seated, 1))) for _ in range(STREAMS_PER_SEAT - 1)]
        playing.begin(seated)
        crowd.expect_current(seated, [oldest, *others])

        others.append(stack.enter_context(closing(kind(seated, 1))))
        wait_until(lambda: not oldest.live, "the oldest stream to end")
        assert oldest.replaced

        seated.stop()
        wait_until(lambda: not any(each.live for each in others), "the streams to end")
        assert not any(each.replaced for each in others)


@needs_proc
def test_games_leave_no_threads_or_files_behind(tmp_path):
    assert soak.run(tmp_path, games=2, seed=1)["moves"] > 100
