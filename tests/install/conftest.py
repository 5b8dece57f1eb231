"""A scratch Raspberry Pi OS. Files and accounts are real; apt, pip and the running systemd are stand-ins."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.install.tools import INSTALLER, require

CONFIG_TXT = "dtparam=audio=on\ndtoverlay=vc4-kms-v3d\n\n[cm4]\notg_mode=1\n"
CMDLINE_TXT = "console=serial0,115200 console=tty1 root=PARTUUID=1234abcd-02 rootfstype=ext4 rootwait\n"

# $FAULT names what goes wrong. A version that does not start converts the data first.
STAND_INS = {
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "dpkg-query": '[ -e "$LOG.apt" ] && printf installed',
    "apt-get": '[ "$FAULT" != apt ] && touch "$LOG.apt"',
    "journalctl": "echo 'port 8080 is taken'",
    "chown": "",
    "runuser": 'mkdir -p var/lib/companion/host; echo "Host key: secret" | tee var/lib/companion/host/key',
    "sleep": "",
    "sync": "",
    "nmcli": 'case "$*" in *device) echo "$DEVICES" ;; esac',
    "python3": """mkdir -p "$4/bin"; echo "$VERSION" >"$4/bin/companion"
        printf '%s\\n' '#!/bin/sh' 'for source; do :; done' \\
            'ls "$source/companion/web/" >"${0%/bin/*}/pages"' \\
            '[ "$FAULT" != pip ]' >"$4/bin/pip"; chmod +x "$4/bin/pip" """,
    "systemctl": """case "$1:$FAULT" in
        restart:start) echo converted >"$COMPANION_TEST_ROOT/var/lib/companion/history"; exit 1 ;;
        restart:hang-up) kill -HUP $PPID ;;
        show:crash) echo $$ ;;
        show:*) echo 400 ;;
    esac""",
}


class Pi:
    def __init__(self, folder: Path):
        self.root = folder / "root"
        self.log = folder / "log"
        self.log.touch()
        self.write("boot/firmware/config.txt", CONFIG_TXT)
        self.write("boot/firmware/cmdline.txt", CMDLINE_TXT)
        self.write("etc/os-release", "VERSION_CODENAME=bookworm\n")
        self.write("etc/passwd", "root:x:0:0::/root:/bin/bash\n")
        self.write("etc/group", "root:x:0:\ndialout:x:20:\nvideo:x:44:\nspi:x:989:\ngpio:x:993:\n")
        self.write("etc/login.defs", "USERGROUPS_ENAB yes\n")
        self.write("run/companion-install.lock", "")
        (folder / "bin").mkdir()
        for name, body in STAND_INS.items():
            (folder / "bin" / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"$LOG"\n{body}\n')
            (folder / "bin" / name).chmod(0o755)
        self.env = {"PATH": f"{folder / 'bin'}:{os.defpath}:/usr/sbin", "LOG": str(self.log)}
        self.env |= {"COMPANION_TEST_ROOT": str(self.root), "VERSION": "old", "LC_ALL": "C.UTF-8"}

    def run(self, *command, typed="", **env):
        self.log.write_text("")
        options = {"input": typed, "capture_output": True, "text": True, "timeout": 120}
        return subprocess.run(command, env=self.env | env, cwd=self.root, **options)

    def attempt(self, *options, **how):
        return self.run(INSTALLER, *options, **how)

    def install(self, *options, **how):
        done = self.attempt(*options, **how)
        assert done.returncode == 0, done.stderr
        return done

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def read(self, path):
        return (self.root / path).read_text()

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}

    def commands(self):
        return self.log.read_text().splitlines()


@pytest.fixture
def pi(tmp_path):
    require(shutil.which("systemd-sysusers"), "Linux with systemd")
    return Pi(tmp_path)


@pytest.fixture
def used_pi(pi):
    pi.install()
    pi.write("var/lib/companion/history", "three games")
    pi.write("etc/companion/config.toml", 'address = "table.local"\n')
    return pi
