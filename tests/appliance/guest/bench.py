"""The far ends inside the guest: pins, a USB encoder, a home router, a phone, and a client for the table."""

import hashlib
import http.client
import json
import os
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

HOME_NAME = 'Łódź $(reboot) "a";b\\c'
HOME_PASSWORD = ' p@ss \\s "w" $x '
REMOTE = "git://192.168.7.1/project"


def sh(command, check=True):
    done = subprocess.run(command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert not (check and done.returncode), f"{command} gave {done.returncode}:\n{done.stdout}"
    return done.stdout.strip()


def wait_for(condition, what, seconds=120, pause=0.5):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError, http.client.HTTPException):
            if result := condition():
                return result
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)


class Table:
    def __init__(self, secret, address="127.0.0.1"):
        self.secret, self.address = secret, address

    def call(self, method, path, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(http.client.HTTPConnection(self.address, 8080, timeout=90)) as link:
            link.request(method, "/api" + path, data, {"Authorization": f"Bearer {self.secret}"})
            answer = link.getresponse()
            content = answer.read()
            is_json = answer.headers.get_content_type() == "application/json"
            return answer.status, json.loads(content) if is_json else content

    def __call__(self, method, path, body=None):
        status, content = self.call(method, path, body)
        if status == 503:
            raise ConnectionError(content)
        assert status < 300, f"{method} {path} gave {status}: {content}"
        return content


def tap(set_down):
    for down in (True, False):
        set_down(down)
        time.sleep(0.1)


def press_pin(pin):
    (pull,) = Path("/sys/devices/platform").glob(f"gpio-sim.*/gpiochip*/sim_gpio{pin}/pull")
    tap(lambda down: pull.write_text("pull-down" if down else "pull-up"))


class Encoder:
    """An arcade encoder, as the kernel presents one."""

    PORT = "usb-3f980000.usb-1.2"
    KEYS = ("BTN_TRIGGER", "BTN_THUMB", "BTN_THUMB2")

    def __init__(self):
        import evdev

        self._codes = evdev.ecodes
        keys = {evdev.ecodes.EV_KEY: [evdev.ecodes.ecodes[key] for key in self.KEYS]}
        self._device = evdev.UInput(keys, "Generic USB Joystick", 0x79, 0x6, phys=f"{self.PORT}/input0")

    def press(self, key):
        def set_down(down):
            self._device.write(self._codes.EV_KEY, self._codes.ecodes[key], down)
            self._device.syn()

        tap(set_down)


def _psk(name, password):
    return hashlib.pbkdf2_hmac("sha1", password.encode(), name.encode(), 4096, 32).hex()


@contextmanager
def _running(namespace, *command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["ip", "netns", "exec", namespace, *command], **quiet) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def home_router():
    """It also serves the project's git remote, and so stands for the internet."""
    Path("/run/hostapd.conf").write_text(
        f"interface=wlan1\nssid2={HOME_NAME.encode().hex()}\nhw_mode=g\nchannel=6\n"
        f"wpa=2\nwpa_key_mgmt=WPA-PSK\nrsn_pairwise=CCMP\nwpa_psk={_psk(HOME_NAME, HOME_PASSWORD)}\n"
    )
    sh("ip -n router address replace 192.168.7.1/24 dev wlan1")
    dhcp = ["--dhcp-range=192.168.7.50,192.168.7.99", "--leasefile-ro", "--port=0"]
    with (
        _running("router", "hostapd", "/run/hostapd.conf"),
        _running("router", "dnsmasq", "--no-daemon", *dhcp),
        _running("router", "/usr/lib/git-core/git-daemon", "--export-all", "--base-path=/srv"),
    ):
        yield


@contextmanager
def phone_on(name, password, address):
    Path("/run/phone.conf").write_text(
        f"network={{\nssid={name.encode().hex()}\npsk={_psk(name, password)}\n}}\n"
    )
    sh(f"ip -n phone address flush dev wlan2 && ip -n phone address add {address}/24 dev wlan2")
    with _running("phone", "wpa_supplicant", "-i", "wlan2", "-c", "/run/phone.conf"):
        yield


class Phone(Table):
    """Reaches the table only by radio."""

    def call(self, method, path, body=None):
        with Path("/proc/self/ns/net").open() as own, Path("/run/netns/phone").open() as phone:
            os.setns(phone.fileno())
            try:
                return super().call(method, path, body)
            finally:
                os.setns(own.fileno())
