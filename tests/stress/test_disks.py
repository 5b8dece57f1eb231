import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from companion.table.loop import MOST_WAITING
from tests.stress import disks, playing
from tests.stress.served import Screen, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


@pytest.mark.parametrize("outage", disks.OUTAGES)
def test_presses_wait_in_order_for_a_disk_that_takes_nothing(tmp_path, outage):
    assert "cannot be saved" in disks.trial(tmp_path, disks.OUTAGES[outage])


@needs_strace
@pytest.mark.parametrize(
    ("outage", "told"),
    [("writes land but syncs fail", "cannot be saved"), ("each sync stalls for two seconds", "slow")],
)
def test_presses_wait_in_order_for_a_sync(tmp_path, outage, told):
    assert told in disks.trial(tmp_path, disks.TRACED_OUTAGES[outage])


def test_a_new_table_starts_on_a_full_disk_and_its_waiting_callers_do_not_use_up_the_server(rigged):
    with ThreadPoolExecutor(30) as pool:
        with disks.OUTAGES["no file may grow, from the start"](rigged):
            display = Screen(rigged)
            wait_until(lambda: display.view["trouble"], "the warning")
            calls = [
                pool.submit(rigged.call, "POST", "/api/seats", {"seat": 6, "phone": False})
                for _ in range(3 * MOST_WAITING)
            ]
            assert next(as_completed(calls)).result().status == 503
            assert "cannot be saved" in rigged.view()["trouble"]
        assert 200 in [call.result().status for call in calls]
    display.close()

    rigged.ok("DELETE", "/api/seats/6")
    rigged.join(1, 2, 3)
    assert playing.begin(rigged) == 1
