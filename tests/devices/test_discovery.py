from companion.devices.leds.discovery import Controller, find_controllers
from tests.support.served import wait_until
from tests.support.wled import announced

PANEL = {"name": "Shelf <b>", "mac": "a0b1", "leds": {"count": 256, "matrix": {"w": 32, "h": 8}}}


def test_a_controller_is_found_and_one_that_answers_nonsense_is_passed_over():
    with announced({"panel": PANEL, "broken": {"leds": "many"}}):
        found = []
        # On a busy machine, an answer can come after the search has ended.
        wait_until(lambda: found.extend(find_controllers("127.0.0.1", 1.5)) or "a0b1" in repr(found))

    assert Controller("Shelf <b>", "127.0.0.1", 256, by_rows=True, mac="a0b1") in found
    assert "WLED" not in [each.name for each in found]
