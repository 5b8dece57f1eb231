"""WebKit, the engine of every iPhone: Debian's build, through its WebDriver, on a virtual screen."""

import http.client
import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager

from tests.browser.webdriver import WebDriver
from tests.support.served import PATIENCE, wait_until

ROUTES = {
    "NewWindow": "POST window/new",
    "SwitchToWindow": "POST window",
    "SetWindowRect": "POST window/rect",
    "Navigate": "POST url",
    "FindElement": "POST element",
    "ElementClick": "POST element/{id}/click",
    "GetElementText": "GET element/{id}/text",
    "ExecuteScript": "POST execute/sync",
}


class WebKit(WebDriver):
    def __init__(self, port):
        self.port = port
        wanted = {"timeouts": {"implicit": PATIENCE * 1000}}
        self.session = self._send("POST", "/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def call(self, command, **parameters):
        method, path = ROUTES[command].format(**parameters).split()
        return self._send(method, f"/session/{self.session}/{path}", parameters)

    def _send(self, method, path, body):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=4 * PATIENCE)) as connection:
            connection.request(method, path, json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, f"{value} ({path} {body})"
        return value


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def launch(driver, profile):
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, start_new_session=True, **options))
            stack.callback(os.killpg, process.pid, signal.SIGTERM)
            return process

        screen = ("-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1200x24")
        display = int(start("Xvfb", *screen, stdout=subprocess.PIPE).stdout.readline())
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(profile),
            "DISPLAY": f":{display}",
            "NO_AT_BRIDGE": "1",
            # With no graphics card, compositing only makes it slow.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        start(driver, f"--port={port}", env=environment)
        wait_until(lambda: _is_listening(port), "WebKit's driver to start")
        yield WebKit(port)
