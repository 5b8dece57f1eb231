"""The table code, which lets a device see what is public and act for the table."""

import secrets

from companion.config import Config
from companion.storage.store import Store, set_setting

# Nothing that is mistaken for another character when read off a screen.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LENGTH = 8
LONGEST_CODE = 32


def table_code(store: Store, config: Config) -> str:
    return config.table_code or store.setting("table_code") or renew_code(store)


def renew_code(store: Store) -> str:
    code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    store.write(set_setting("table_code", code))
    return code
