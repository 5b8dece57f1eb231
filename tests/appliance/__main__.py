"""Boots the emulated Pi once for each stage. Each boot starts from the disk that an earlier stage left."""

import os
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import time
import tomllib
from pathlib import Path

import click
import platformdirs

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
RELEASED = "9f3fdd4"
MOST_SECONDS = 3600

# Each stage of guest/stages.py, with the stage whose disk it starts from.
STAGES = {
    "released": None,
    "upgrade": "released",
    "install": None,
    "upkeep": "install",
    "play": "install",
    "resume": "play",
    "wifi": "install",
    "update": "install",
    "idle": "install",
    "screen": "install",
}


def output_of(*command):
    return subprocess.run(command, cwd=PROJECT, check=True, stdout=subprocess.PIPE).stdout


def fill_share(share):
    """What the guest sees at /share: both versions, their wheels, and the stages."""
    shutil.copytree(HERE / "guest", share / "guest", dirs_exist_ok=True)
    (share / "released.tar").write_bytes(output_of("git", "archive", RELEASED))
    with tarfile.open(share / "new.tar", "w") as archive:
        for name in output_of("git", "ls-files", "-co", "--exclude-standard").decode().splitlines():
            if os.path.lexists(PROJECT / name) and not name.startswith(("tests/", "docs/")):
                archive.add(PROJECT / name, name)
    for text in (
        output_of("git", "show", f"{RELEASED}:pyproject.toml"),
        (PROJECT / "pyproject.toml").read_bytes(),
    ):
        project = tomllib.loads(text.decode())
        needs = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
        pip, wheels = [sys.executable, "-m", "pip", "-qq"], share / "wheels"
        # The first builds those that are published only as source. The second gets the guest's own builds.
        output_of(*pip, "wheel", "--wheel-dir", wheels, "--find-links", wheels, *needs)
        platforms = [f"--platform=manylinux_2_{minor}_aarch64" for minor in range(17, 42)]
        guest = [
            "--python-version=3.13",
            "--only-binary=:all:",
            "--platform=manylinux2014_aarch64",
            *platforms,
        ]
        output_of(*pip, "download", "--dest", wheels, "--find-links", wheels, *guest, *needs)


def qemu(cache, disk, with_screen):
    return [
        *("qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a53", "-m", "512", "-nic", "none"),
        # One instruction takes a nanosecond of the guest's time, however busy this machine is.
        *("-icount", "shift=0", "-display", "none", "-no-reboot", "-serial", "stdio"),
        *("-kernel", cache / "kernel", "-initrd", cache / "initrd", "-dtb", cache / "board.dtb"),
        *("-append", "root=/dev/vda rw quiet console=tty1 net.ifnames=0 systemd.debug_shell=hvc0"),
        *("-drive", f"file={disk},if=virtio", "-device", "virtio-rng-pci"),
        *("-virtfs", f"local,path={cache / 'share'},mount_tag=share,security_model=none,readonly=on"),
        *("-monitor", f"unix:{cache / 'monitor'},server,nowait"),
        *("-chardev", f"socket,id=shell,path={cache / 'shell'},server=on,wait=off"),
        *("-device", "virtio-serial-pci", "-device", "virtconsole,chardev=shell"),
        *(("-device", "virtio-gpu-pci,xres=1280,yres=720") if with_screen else ()),
    ]


def screen_shows(cache, codes):
    import zxingcpp
    from PIL import Image

    deadline, picture = time.monotonic() + 900, cache / "screen.png"
    with socket.socket(socket.AF_UNIX) as monitor:
        monitor.connect(str(cache / "monitor"))
        while time.monotonic() < deadline:
            monitor.sendall(f"screendump {picture} -f png\n".encode())
            time.sleep(5)
            monitor.recv(1 << 16)
            with Image.open(picture) as image:
                if set(codes) <= {each.text for each in zxingcpp.read_barcodes(image)}:
                    print(f"The screen shows both QR codes: {picture}")
                    return True
    print(f"The screen does not show both QR codes: {picture}")
    return False


def run_stage(cache, name, stay):
    parent, disk, passed = STAGES[name], cache / f"{name}.qcow2", False
    backing = ["-F", "qcow2", "-b", f"{parent}.qcow2"] if parent else ["-F", "raw", "-b", "disk.img"]
    output_of("qemu-img", "create", "-f", "qcow2", *backing, disk)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "errors": "replace", "bufsize": 1}
    with subprocess.Popen(qemu(cache, disk, name == "screen"), **pipes) as guest:
        limit, codes = threading.Timer(MOST_SECONDS, guest.kill), []
        limit.start()
        try:
            for line in guest.stdout:
                match line.rstrip("\n").split(" ", 2):
                    case ["==", "ready"]:
                        print(name, file=guest.stdin)
                    case ["==", "cut", remembered]:
                        guest.kill()
                        (cache / "share/before-the-cut").write_text(remembered)
                        return True
                    case ["==", "screen", code]:
                        codes.append(code)
                    case ["==", "off"]:
                        return guest.wait() == 0
                    case ["==", "ended", status]:
                        passed = status == "0" and (not codes or screen_shows(cache, codes))
                        if passed or not stay:
                            break
                        print(f"The guest is still on. Its shell: socat - UNIX:{cache / 'shell'}")
                    case _ if line.strip() not in ("", name):
                        print("  " + line, end="", flush=True)
        finally:
            limit.cancel()
            guest.kill()
    return passed


def forget(cache, name):
    (cache / f"{name}.passed").unlink(missing_ok=True)
    for later in (each for each, parent in STAGES.items() if parent == name):
        forget(cache, later)


@click.command()
@click.argument("stages", nargs=-1, type=click.Choice(list(STAGES)))
@click.option("--resume", is_flag=True, help="Skip the stages that have passed.")
@click.option("--stay", is_flag=True, help="Leave the guest on after a failure.")
@click.option(
    "--cache",
    type=click.Path(path_type=Path, resolve_path=True),
    default=platformdirs.user_cache_path("table-companion-appliance"),
    show_default=True,
)
def main(stages, resume, stay, cache):
    """Runs these stages, or all of them."""
    (cache / "share").mkdir(parents=True, exist_ok=True)
    subprocess.run(["bash", HERE / "image.sh", cache], check=True)
    fill_share(cache / "share")
    failed = []
    for name in stages or STAGES:
        if resume and (cache / f"{name}.passed").exists():
            continue
        forget(cache, name)
        print(f"{name}:", flush=True)
        began, parent = time.monotonic(), STAGES[name]
        if parent and not (cache / f"{parent}.passed").exists():
            print(f"  It needs {parent} to pass first.")
        elif run_stage(cache, name, stay):
            (cache / f"{name}.passed").touch()
            print(f"{name} passed in {time.monotonic() - began:.0f} s", flush=True)
            continue
        failed.append(name)
    if failed:
        raise click.ClickException(f"These failed: {', '.join(failed)}. Add --resume to run only those.")


main()
