"""Stands in for WLED controllers as the network sees them, on the loopback interface only."""

import json
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from zeroconf import ServiceInfo, Zeroconf

LOOPBACK = "127.0.0.1"
SERVICE = "_wled._tcp.local."


class Info(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/json/info" else 404)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.info).encode())

    def log_message(self, *_):
        pass


@contextmanager
def announced(infos):
    with ExitStack() as stack:
        network = stack.enter_context(Zeroconf(interfaces=[LOOPBACK], use_asyncio=False))
        for name, info in infos.items():
            server = stack.enter_context(HTTPServer((LOOPBACK, 0), Info))
            server.info = info
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            where = {"port": server.server_port, "parsed_addresses": [LOOPBACK], "server": f"{name}.local."}
            network.register_service(
                ServiceInfo(SERVICE, f"{name}.{SERVICE}", **where), cooperating_responders=True
            )
        yield
