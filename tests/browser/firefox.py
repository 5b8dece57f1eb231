"""The system's own Firefox, driven through Marionette, its built-in WebDriver protocol."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.browser.webdriver import WebDriver
from tests.support.served import PATIENCE, wait_until

# With no name look-ups and no proxy, it can reach only the address that it is given.
QUIET = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "marionette.port": 0,
}


class Firefox(WebDriver):
    def __init__(self, stream):
        self.stream = stream
        self._read()
        self.call("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def _read(self):
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self._read()
        assert not error, f"{error['message']} ({command} {parameters})"
        return result.get("value", result)


@contextmanager
def launch(program, profile):
    preferences = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in QUIET.items())
    (profile / "user.js").write_text("\n".join(preferences))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    # Without this, the settings server cannot be changed.
    environment = {**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = wait_until(lambda: announced.exists() and announced.read_text(), "Firefox to start")
            with (
                socket.create_connection(("127.0.0.1", int(port)), 4 * PATIENCE) as connection,
                connection.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.kill()
