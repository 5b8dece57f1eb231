"""Each test starts a real server with one fault built in, which sitting down in seat 6 sets off."""

import sys
from contextlib import closing, suppress

import pytest

from tests.stress.served import GONE, PATIENCE, Screen, wait_until

_FAULTY = """
import sys, threading, time
from companion.cli.main import main
from companion.server import listener
from companion.server import streams
from companion.table import loop
from companion.table import table
from companion.table.seats import joining

loop._STUCK_SECONDS = streams.HEARTBEAT_SECONDS = 0.1
join = joining.Joining.join

def faulty(self, seat, *more):
    if seat == 6:
        {fault}
    return join(self, seat, *more)

joining.Joining.join = faulty
main(sys.argv[sys.argv.index("serve"):])
"""


@pytest.fixture
def faulty(rigged):
    def start(fault):
        rigged.start([sys.executable, "-c", _FAULTY.format(fault=fault)])
        return closing(Screen(rigged))

    return start


def test_a_fault_in_a_step_is_logged_and_shown_and_the_table_goes_on(rigged, faulty):
    with faulty("1 / 0"):
        assert rigged.call("POST", "/api/seats", {"seat": 6}).status == 500

    assert "ZeroDivisionError" in rigged.notice()
    wait_until(lambda: "ZeroDivisionError" in rigged.printed, "the log")
    rigged.join(1)


def test_a_saved_step_that_cannot_be_shown_is_acknowledged_and_the_screens_say_so(rigged, faulty):
    with faulty("table.Table.publish = None"):
        rigged.join(6)

    wait_until(lambda: "out of date" in (rigged.view()["trouble"] or ""), "the warning")


def test_another_thread_that_dies_is_logged_and_shown(rigged, faulty):
    with faulty("threading.Thread(target=lambda: 1 / 0, name='errand').start()") as display:
        rigged.join(6)
        problem = wait_until(lambda: display.view["table"]["problems"].get("thread"), "the problem")

    assert "errand" in problem
    wait_until(lambda: "ZeroDivisionError" in rigged.printed, "the log")


@pytest.mark.parametrize("fault", ["loop.Loop.deadline = None", "raise SystemExit"])
def test_a_table_thread_that_dies_takes_the_server_with_it(rigged, faulty, fault):
    with faulty(fault) as display:
        with suppress(*GONE):
            rigged.call("POST", "/api/seats", {"seat": 6})

        assert rigged.process.wait(PATIENCE) == 1
        wait_until(lambda: not display.live, "the stream to end")
        assert "stopped" in display.view["trouble"]


def test_a_table_that_is_stuck_says_so_until_it_moves_again(rigged, faulty, tmp_path):
    release = tmp_path / "release"
    with faulty(f"while not __import__('os').path.exists('{release}'): time.sleep(0.01)") as display:
        request = f"POST /api/seats HTTP/1.1\r\nAuthorization: {rigged.authorization()}\r\n"
        with rigged.dial(f'{request}Content-Length: 10\r\n\r\n{{"seat":6}}'.encode()):
            wait_until(lambda: "not answering" in (display.view["trouble"] or ""), "the warning")
            release.touch()
            wait_until(lambda: display.view["table"]["seats"] and not display.view["trouble"], "the seat")


def test_idle_connections_are_still_closed_after_the_clock_leaps_back(rigged, faulty):
    leap = "time.time = lambda now=time.time: now() - 14 * 86400; listener.IDLE_SECONDS = 1.5"
    with faulty(leap) as display, rigged.dial(b"POST /api/moves HTTP/1.1\r\n") as idle:
        rigged.join(6)

        assert idle.recv(1) == b""
        assert display.live
