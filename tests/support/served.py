"""The rigs' real server, as a phone knows it: running already, and always at one address."""

from tests.stress import served
from tests.stress.served import PATIENCE, wait_until

__all__ = ["PATIENCE", "Served", "wait_until"]


class Served(served.Served):
    def __init__(self, folder, config=None):
        super().__init__(folder, config or "")
        self.start()

    def start(self):
        super().start(port=self.port)

    @property
    def log(self):
        """A file of all that it has printed."""
        path = self.data.with_name("server.log")
        path.write_text(self.printed)
        return path
