"""The rigs' real server, as a phone knows it: running already, and always at one address."""

from tests.stress import served
from tests.stress.served import PATIENCE, wait_until

__all__ = ["PATIENCE", "Served", "wait_until"]

# `secrets` comes first, so that codes and tokens stay random.
SEEDED = "import random, secrets; random.SystemRandom = lambda: random.Random({}); import companion.__main__"


class Served(served.Served):
    """The `seed` fixes its shuffles, so that a test meets the same cards each time."""

    def __init__(self, folder, config=None, seed=1):
        super().__init__(folder, config or "")
        self._seed = seed
        self.start()

    @property
    def program(self):
        return ["-c", SEEDED.format(self._seed)]

    def start(self):
        super().start(port=self.port)

    @property
    def log(self):
        """A file of all that it has printed."""
        path = self.data.with_name("server.log")
        path.write_text(self.printed)
        return path
