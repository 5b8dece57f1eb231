"""Who holds the host key. Guessing it shares the limit on guessing the table code."""

from companion.errors import Forbidden
from companion.host.key import HostKey
from companion.language.message import say
from companion.server.auth import Auth, Unauthorised, bearer
from companion.table.screens.subscribers import Audience
from companion.table.seats.code import LONGEST_CODE
from companion.table.table import Table

_HOSTS_ONLY = "/api/host/"
_OPENED_BY_THE_KEY = (_HOSTS_ONLY, "/api/hardware")


class HostGuard:
    def __init__(self, auth: Auth, key: HostKey, table: Table) -> None:
        self._auth, self._key, self._table = auth, key, table

    def admit(self, path: str, authorization: str, address: str, host_name: str) -> tuple[Audience, bool]:
        """The caller, and whether they are the host, who sees only what the table code sees."""
        if not path.startswith(_OPENED_BY_THE_KEY):
            return self._auth.admit(authorization, address, host_name), False
        secret = bearer(authorization)
        if secret and self._key.matches(secret):
            self._auth.guess(address, right=True)
            return self._auth.admit(f"Bearer {self._table.code}", address, host_name), True
        try:
            audience = self._auth.admit(authorization, address, host_name)
        except Unauthorised as refusal:
            if path.startswith(_HOSTS_ONLY):
                if len(secret) > LONGEST_CODE:  # Taken for a seat's old token, and so not counted yet.
                    self._auth.guess(address, right=False)
                refusal.said = say("host.wrong-key")
            raise
        if path.startswith(_HOSTS_ONLY):
            raise Forbidden(say("host.hosts-only"))
        return audience, False
