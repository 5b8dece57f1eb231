"""A running store with no table, and something to keep in it."""

from contextlib import closing

from companion.storage import inspection, schema
from companion.storage import store as stored
from companion.storage.folder import SPARE_NAME
from companion.storage.guarded import GuardedStore
from companion.storage.schema import TABLES


def running(data):
    store = GuardedStore(data, {})
    store.start()
    return closing(store)


def spare_is_in_step(store):
    if not (store.data_dir / SPARE_NAME).exists():
        return False
    with store._spare.lock, inspection.peek(store.data_dir / SPARE_NAME) as spare:
        copied = {table: list(schema.rows(spare, table)) for table in TABLES}
    return copied == {table: store.rows(table) for table in TABLES}


def fill(store):
    store.write(stored.set_seat(1, {"name": "Zoë"}), stored.set_seat(2, {"name": "Blue"}))
    store.write(stored.set_deck("ours", "game", {"lots": ["Cud Review Board"]}, "1 lot"))
    for game_id in (1, 2):
        header = {"game": "game", "players": [f"Player of game {game_id}"]}
        store.write(
            *stored.add_game(game_id, "game", [], None, header, {}), stored.set_setting("live_game", game_id)
        )
        store.write(stored.add_to_log(game_id, 1, f"News of game {game_id}"))
        for number in range(1, 41):
            store.write(stored.append(game_id, number, f"Move {number} of game {game_id}, " * 6))
    store.write(stored.set_result(1, [{"score": 17}]))
