from benchmarks.features import store_games
from companion.storage.folder import FILE_NAME
from companion.storage.inspection import CHECKED_AT_START_BYTES
from tests.support.served import wait_until


def test_damage_deep_in_a_history_too_long_to_check_at_the_start_is_found_soon_after(server):
    server.stop()
    store_games(server.data, 80)
    file = server.data / FILE_NAME
    content = bytearray(file.read_bytes())
    assert len(content) > CHECKED_AT_START_BYTES
    middle = len(content) // 8192 * 4096
    content[middle : middle + 4096] = bytes(4096)
    file.write_bytes(content)

    server.start()

    wait_until(lambda: "damaged" in (server.view()["table"]["notice"] or {"text": ""})["text"])
    assert (server.data / "damaged-1" / FILE_NAME).exists()
    assert len(server.ok("GET", "/api/games")["games"]) == 80
