"""The host key, which opens the host page. The table code is on every phone, so it cannot."""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path

from companion.errors import Refusal
from companion.host.files import save
from companion.language.message import say
from companion.paths import HOST_FOLDER

# Nothing that is mistaken for another character when it is typed from a terminal.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_LENGTH = 16


class HostKey:
    """The file is read each time, so `companion host-key --renew` takes effect on a running table."""

    def __init__(self, data_dir: Path, configured: str | None) -> None:
        self._path, self._configured = data_dir / HOST_FOLDER / "key", configured

    @property
    def value(self) -> str | None:
        if self._configured:
            return self._configured
        with suppress(OSError, ValueError):
            return self._path.read_text().strip() or None
        return None

    def matches(self, secret: str) -> bool:
        value = self.value
        return value is not None and hmac.compare_digest(value.encode(), secret.encode())

    def renew(self) -> str:
        if self._configured:
            raise Refusal("fixed-key", say("host.fixed-key"))
        value = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
        save(self._path, value, data_dir=self._path.parents[1])
        return value


def host_link(address: str, key: str) -> str:
    """After #, which a browser sends to nobody."""
    from urllib.parse import quote

    return f"{address}/host#key={quote(key, safe='')}"
