"""A folder that stands for an installed Pi, with a socket that answers as root would."""

import json
import socketserver
import tempfile
import threading
from pathlib import Path

HOTSPOT = {"name": "Game table 427", "password": "moo;moo:moo"}
NETWORKS = [
    {"name": "<b>Łódź</b>", "signal": -48.0, "security": "wpa-psk"},
    {"name": "Cafe", "signal": -80.0, "security": "open"},
]


class FakePi:
    def __init__(self):
        # pytest's own folders are too deep for a socket's name.
        self._folder = tempfile.TemporaryDirectory()
        self.root, self.asked = Path(self._folder.name), []
        self.answers = {
            "status": {"name": HOTSPOT["name"], "on_hotspot": True, "hotspot": HOTSPOT},
            "scan": NETWORKS,
            "try": {"outcome": "wrong-password", "address": None},
            "join": {"outcome": "joined", "address": "192.168.7.51"},
            "log": "INFO From before the restart",
        }
        self.write("run/companion/.keep", "")
        self.write("opt/companion/remote", "")
        self.write("opt/companion/commit", "0123456789abcdef\n")
        self.may_join = threading.Event()
        self.may_join.set()
        pi = self

        class Root(socketserver.StreamRequestHandler):
            def handle(self):
                pi.asked.append(request := json.loads(self.rfile.readline()))
                if request[0] == "join":
                    pi.may_join.wait(10)
                if request == ["update"]:
                    pi.write("run/companion-update", "fetching\n")
                self.wfile.write(json.dumps(pi.answers.get(request[0])).encode())

        self._server = socketserver.UnixStreamServer(str(self.root / "run/companion-root.socket"), Root)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._folder.cleanup()
