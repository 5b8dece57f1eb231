import fcntl
import os
import re
import shutil
import subprocess

import pytest

from companion.config_file import load_config
from tests.install.tools import INSTALLER, copy_of_project, require

CONFIG = "boot/firmware/config.txt"
CMDLINE = "boot/firmware/cmdline.txt"
COMMAND = "opt/companion/current/bin/companion"
UNIT = "etc/systemd/system/companion.service"


def seen_by(pi, *filters):
    """The lines of config.txt that a model obeys."""
    lines, applies = [], True
    for line in pi.read(CONFIG).splitlines():
        if line.startswith("["):
            applies = line.strip("[]") in ("all", *filters)
        elif applies:
            lines.append(line)
    return lines


def test_the_scripts_pass_shellcheck():
    require(shutil.which("shellcheck"), "shellcheck")
    scripts = sorted(INSTALLER.parent.rglob("*.sh"))
    done = subprocess.run(["shellcheck", "--external-sources", *scripts], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_first_install_starts_the_table_as_its_own_user(pi):
    done = pi.install()
    assert "sudo reboot" in done.stdout
    assert re.search("apt-get .* install .*python3-lgpio python3-spidev", "\n".join(pi.commands()))
    assert "systemctl --quiet enable companion.service" in pi.commands()
    assert "systemctl restart companion.service" in pi.commands()
    assert re.search("^companion:.*nologin$", pi.read("etc/passwd"), re.MULTILINE)
    groups = re.findall(r"^(\w+):.*:companion$", pi.read("etc/group"), re.MULTILINE)
    assert set(groups) >= {"gpio", "spi", "dialout", "input"}
    assert str((pi.root / "usr/local/bin/companion").readlink()) == f"/{COMMAND}"


def test_the_companion_accepts_the_settings_it_is_given(pi):
    pi.install()
    assert load_config(pi.root / "etc/companion/config.toml").shutdown_command == ["systemctl", "poweroff"]


def test_the_host_key_is_printed_only_when_it_is_made(pi):
    assert "Host key: secret" in pi.install().stdout
    assert "Host key" not in pi.install().stdout


def test_only_bookworm_needs_its_watchdog_turned_on(pi):
    watchdog = "etc/systemd/system.conf.d/50-companion.conf"
    pi.install()
    assert watchdog in pi.files()
    pi.write("etc/os-release", "VERSION_CODENAME=trixie\n")
    pi.install()
    assert watchdog not in pi.files()


def test_a_zero_2_w_is_set_up_for_mixed_wpa_networks(pi):
    stock = pi.read(CMDLINE)
    pi.write("proc/device-tree/model", "Raspberry Pi Zero 2 W Rev 1.0\0")
    pi.install()
    pi.install()
    assert pi.read(CMDLINE).split().count("brcmfmac.feature_disable=0x2282000") == 1
    pi.install("--remove")
    assert pi.read(CMDLINE) == stock


def test_the_screen_and_fonts_are_added_only_when_asked_for(pi):
    def apt_installs(*options):
        pi.log.with_suffix(".apt").unlink(missing_ok=True)
        pi.install(*options)
        return {word for line in pi.commands() if line.startswith("apt-get") for word in line.split()}

    pi.write("sys/class/drm/card0-HDMI-A-1/status", "disconnected\n")
    assert not {"cog", "fonts-droid-fallback"} & apt_installs()
    assert {"cog", "fontconfig", "fonts-droid-fallback"} <= apt_installs("--screen", "--fonts")
    assert "cog" in apt_installs()
    assert "systemctl restart companion-screen.service" in pi.commands()
    pi.install("--no-screen")
    assert not [path for path in pi.files() if "screen" in path]


def test_a_tv_that_is_plugged_in_at_the_first_install_shows_the_game(pi):
    pi.write("sys/class/drm/card0-HDMI-A-1/status", "connected\n")
    pi.install()
    assert "systemctl restart companion-screen.service" in pi.commands()
    pi.install("--no-screen")
    pi.install()
    assert not [path for path in pi.files() if "screen" in path]


def test_a_clone_made_on_windows_installs_the_same(pi, tmp_path):
    clone = copy_of_project(tmp_path / "clone")
    (clone / "companion/web").write_text("../web")
    for path in (clone / "hardware").rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        path.chmod(0o644)
    done = pi.run("bash", clone / "hardware/pi/install.sh", "--no-hotspot")
    assert done.returncode == 0, done.stderr
    assert pi.read(UNIT) == (INSTALLER.parent / "files/companion.service").read_text()
    assert not [path for path, content in pi.files().items() if b"\r" in content]
    assert pi.read("opt/companion/current/pages") == "favicon.svg\n"


def test_systemd_accepts_the_units(pi):
    require(shutil.which("systemd-analyze"), "systemd-analyze")
    pi.install("--screen")
    for program in (COMMAND, "bin/sh", "bin/bash", "opt/companion/current/bin/python"):
        pi.write(program, "")
        (pi.root / program).chmod(0o755)
    pi.write("etc/systemd/system/sysinit.target", "[Unit]\n")
    units = [path.name.replace("@", "@1") for path in (pi.root / UNIT).parent.glob("companion*")]
    assert len(units) == 6
    done = pi.run("systemd-analyze", "verify", f"--root={pi.root}", *units)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("options", [(), ("--hotspot", "Table"), ("--remove", "--purge")])
def test_a_dry_run_changes_nothing(used_pi, options):
    before = used_pi.files()
    assert "would run" in used_pi.install("--dry-run", *options, typed="password").stdout
    assert used_pi.files() == before
    assert all(command.startswith("dpkg") for command in used_pi.commands())


def test_a_dry_run_on_a_new_pi_shows_the_boot_changes(pi):
    before = pi.files()
    assert "> dtoverlay=spi0-1cs,no_miso" in pi.install("--dry-run").stdout
    assert pi.files() == before


def test_each_model_gets_its_own_clock(pi):
    pi.install()
    for model, clock in {"pi02": "250", "pi3": "250", "pi4": "500", "pi5": None}.items():
        lines = seen_by(pi, model)
        assert {
            "dtoverlay=spi0-1cs,no_miso",
            "enable_uart=0",
            "dtparam=i2c_arm=off",
            "disable_poe_fan=1",
        } <= set(lines)
        clocks = [line.split("=")[1] for line in lines if line.startswith("core_freq")]
        assert clocks == ([clock, clock] if clock else [])
    assert max(map(len, pi.read(CONFIG).splitlines())) <= 98  # The Pi ignores the rest of a line.
    assert pi.read(CMDLINE) == (
        "console=tty1 root=PARTUUID=1234abcd-02 rootfstype=ext4 rootwait spidev.bufsiz=32768\n"
    )


def test_boot_files_saved_on_windows_give_the_same_result(pi):
    stock = {path: pi.read(path) for path in (CONFIG, CMDLINE)}
    pi.install()
    clean = {path: pi.files()[path] for path in stock}
    for path, text in stock.items():
        pi.write(path, text.replace("\n", "\r\n").rstrip("\n"))
    pi.install()
    assert {path: pi.files()[path] for path in stock} == clean


def test_a_reader_on_the_uart_is_remembered(pi):
    pi.install("--reader", "uart")
    pi.install()
    assert "enable_uart=1" in seen_by(pi, "pi4")
    assert "dtoverlay=uart0-pi5" in set(seen_by(pi, "pi5")) - set(seen_by(pi, "pi4"))


def test_an_overlay_that_takes_pins_is_named(pi):
    pi.write(CONFIG, "dtoverlay=w1-gpio\n")
    assert "dtoverlay=w1-gpio" in pi.install().stderr


def test_lines_added_after_the_block_stay_after_it(used_pi):
    edited = used_pi.read(CONFIG) + "dtparam=i2c_arm=on\n"
    used_pi.write(CONFIG, edited)
    used_pi.install()
    assert used_pi.read(CONFIG) == edited


def test_an_update_changes_only_the_program(used_pi):
    def outside_the_program():
        return {path: data for path, data in used_pi.files().items() if not path.startswith("opt/")}

    before = outside_the_program()
    done = used_pi.install(VERSION="new")
    assert used_pi.read(COMMAND) == "new\n"
    assert outside_the_program() == before
    assert len(list((used_pi.root / "opt/companion").glob("venv-*"))) == 1
    assert "reboot" not in done.stdout


@pytest.mark.parametrize("fault", ["pip", "start", "crash", "hang-up"])
def test_a_failed_update_leaves_the_old_version_running(used_pi, fault):
    used_pi.write(UNIT, "the old unit\n")
    before = used_pi.files()
    assert used_pi.attempt(VERSION="new", FAULT=fault).returncode != 0
    assert used_pi.files() == before
    assert used_pi.read(COMMAND) == "old\n"
    service = [command for command in used_pi.commands() if command.startswith("systemctl")]
    assert service[-1:] == ([] if fault == "pip" else ["systemctl start companion.service"])


def test_a_failed_start_shows_why(pi):
    assert "port 8080 is taken" in pi.attempt(FAULT="crash").stderr


def test_removal_restores_the_pi_and_keeps_the_data(pi):
    before = pi.files()
    pi.install("--hotspot", "Table", typed="password")
    pi.write("var/lib/companion/history", "three games")
    pi.install("--remove")
    pi.install("--remove")
    after = pi.files()
    assert (after[CONFIG], after[CMDLINE]) == (before[CONFIG], before[CMDLINE])
    assert {path for path in after.keys() - before.keys() if "companion" in path} == {
        "var/lib/companion/history",
        "var/lib/companion/host/key",
        "etc/companion/config.toml",
        "etc/sysusers.d/companion.conf",
    }


def test_a_purge_leaves_nothing(used_pi):
    if os.geteuid():
        pytest.skip("userdel works only for root.")
    used_pi.install()
    used_pi.install("--remove", "--purge")
    assert [path for path in used_pi.files() if "companion" in path] == ["run/companion-install.lock"]
    assert "companion" not in used_pi.read("etc/passwd") + used_pi.read("etc/group")


@pytest.mark.parametrize(
    ("options", "files", "how", "cause"),
    [
        (["--remvoe"], {}, {}, "no option '--remvoe'"),
        (["--purge"], {}, {}, "only together with --remove"),
        (["--reader", "i2c"], {}, {}, "usb or uart"),
        (["--hotspot", "--dry-run"], {}, {}, "needs a network name"),
        (["--hotspot", "ł" * 17], {}, {"typed": "password"}, "32 bytes"),
        (["--hotspot", "Table"], {}, {"typed": "short"}, "8 to 63"),
        (["--hotspot", "Table"], {}, {"typed": "pässword"}, "unaccented"),
        ([], {}, {"ARCHITECTURE": "armhf"}, "64-bit"),
        ([], {}, {"FAULT": "apt"}, "online"),
        ([], {"etc/os-release": "VERSION_CODENAME=bullseye\n"}, {}, "Bookworm or Trixie"),
        ([], {CONFIG: "# Table companion: start. The installer rewrites this block.\na=1\n"}, {}, "has lost"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(pi, options, files, how, cause):
    for path, text in files.items():
        pi.write(path, text)
    before = pi.files()
    done = pi.attempt(*options, **how)
    assert done.returncode == 1
    assert cause in done.stderr
    assert pi.files() == before


def test_two_installers_cannot_run_at_once(pi):
    with (pi.root / "run/companion-install.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "already running" in pi.attempt().stderr
