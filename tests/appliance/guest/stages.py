"""What is checked inside the guest. Lines that begin with == are for the program that runs it."""

import hashlib
import json
import re
import sys
import time
from pathlib import Path

from bench import (
    HOME_NAME,
    HOME_PASSWORD,
    REMOTE,
    Encoder,
    Phone,
    Table,
    home_router,
    phone_on,
    press_pin,
    sh,
    wait_for,
)

NOTES = Path("/root/notes.json")  # What one stage leaves for the next.
CONFIG = Path("/etc/companion/config.toml")
FATES = ("process", "probe", "free")
SEAT_PINS = {1: (4, 17, 27), 2: (18, 23, 24)}  # Seat 3 is on USB.
SLOT_PINS = dict(zip("ABCDE", (2, 3, 14, 15, 9), strict=True))
DEALT = {"game": "processing", "lots": "dealt", "agendas": "dealt"}
COMMIT = "git -C /srv/project -c user.name=Test -c user.email=test@example.com commit --quiet"

notes = json.loads(NOTES.read_text()) if NOTES.exists() else {}


def note(**more):
    notes.update(more)
    NOTES.write_text(json.dumps(notes))
    sh("sync")


def unpack(version, folder):
    sh(f"mkdir -p {folder} && tar -xf /share/{version}.tar --no-same-owner -C {folder}")


def build_quickly():
    """Compiling every dependency is most of a build's time here, and the first install does it."""
    sh("printf '[install]\\ncompile = no\\n' >>/etc/pip.conf")


def started(secret):
    table = Table(secret)
    wait_for(lambda: table.call("GET", "/view"), "the table to start")
    return table


def host():
    started("x" * 40)
    return Table(notes["key"])


def status(table):
    return table("GET", "/host/status")


def seat_three(table):
    note(tokens=[table("POST", "/seats", {"seat": seat})["token"] for seat in (1, 2, 3)])


def views():
    return [Table(token)("GET", "/view") for token in notes["tokens"]]


def fingerprint():
    kept = [[view[key] for key in ("prompt", "game", "you", "moves")] for view in views()]
    return hashlib.sha256(json.dumps(kept).encode()).hexdigest()


def play_on(most, encoder=None):
    """With an encoder, every vote is made on the buttons. Gives the number of votes."""
    votes = 0
    while votes < most:
        waited_for = [view for view in views() if view["moves"] and not view["you"]["chosen"]]
        if not waited_for:
            break
        view = waited_for[0]
        move, seat = next(each for each in view["moves"] if not each.get("doubled")), view["you"]["seat"]
        player = Table(notes["tokens"][seat - 1])
        votes += move["do"] == "vote"
        if move["do"] != "vote" or not encoder:
            player("POST", "/moves", {"move": move})
            continue
        if view["table"]["beat"]:
            player("DELETE", "/ceremony")
        press_pin(SLOT_PINS[next(lot["slot"] for lot in view["game"]["belt"] if lot["card"] == move["lot"])])
        fate = FATES.index(move["fate"])
        if seat in SEAT_PINS:
            press_pin(SEAT_PINS[seat][fate])
        else:
            encoder.press(Encoder.KEYS[fate])
        wait_for(lambda: player("GET", "/view")["prompt"] != view["prompt"], f"{move}", 10, 0.05)  # noqa: B023
    return votes


def plug_in_encoder(table):
    encoder = Encoder()
    (device,) = wait_for(lambda: table("GET", "/hardware")["usb"], "the encoder to be seen")
    # It is listed at once, but read only from the driver's next look.
    wait_for(lambda: "usb" not in table("GET", "/view")["table"]["problems"], "the encoder to be opened")
    return encoder, device["port"]


def join_home(table):
    table("POST", "/host/networks", {"name": HOME_NAME, "password": HOME_PASSWORD})
    assert join_outcome(table) == "joined"


def join_outcome(table):
    def ended():
        outcome = status(table)["wifi"]["last_join"]["outcome"]
        return outcome != "joining" and outcome

    return wait_for(ended, "the join to end", 200, 2)


def on_hotspot():
    return status(host())["wifi"]["on_hotspot"]


def open_hotspot():
    """To save waiting a minute for it."""
    wait_for(lambda: "successfully" in sh("nmcli connection up companion-hotspot", check=False), "the radio")
    wait_for(on_hotspot, "the hotspot")


def phone_on_hotspot():
    return phone_on(*notes["hotspot"], "10.42.0.77")


def released():
    unpack("released", "/root/old")
    sh("/root/old/hardware/pi/install.sh")
    CONFIG.write_text('# My own comment\ntable_code = "OLDTABLE"\n' + CONFIG.read_text())
    sh("systemctl restart companion")
    table = started("OLDTABLE")
    seat_three(table)
    finished = table("POST", "/games", DEALT)["id"]
    play_on(1000)
    scores = [player["vp"] for player in views()[0]["game"]["players"]]
    table("POST", "/games", DEALT)
    play_on(10)
    hands = [[each["card"] for each in view["you"]["hand"]] for view in views()]
    note(finished=finished, scores=scores, hands=hands, belt=views()[0]["game"]["belt"])
    print("The released version holds a finished game, and one in progress.")


def upgrade():
    started("OLDTABLE")
    unpack("new", "/root/new")
    build_quickly()
    said = sh("/root/new/hardware/pi/install.sh")
    note(key=re.search(r"Host key: +(\S+)", said)[1])
    assert [[each["card"] for each in view["you"]["hand"]] for view in views()] == notes["hands"]
    assert views()[0]["game"]["belt"] == notes["belt"]
    Path("/root/game.jsonl").write_bytes(Table("OLDTABLE")("GET", f"/games/{notes['finished']}/record"))
    replayed = json.loads(sh("companion replay --json /root/game.jsonl"))
    assert [player["vp"] for player in replayed["game"]["players"]] == notes["scores"]
    play_on(1000)
    assert views()[0]["game"]["phase"] == "over"
    print("After the upgrade, the old game has its scores, and the same phones finish the other.")
    host()("PATCH", "/host/settings", {"leds": {"brightness": 0.1}})
    assert re.search("(?s)# My own comment.*brightness = 0.1", CONFIG.read_text())
    assert not Path("/etc/systemd/system.conf.d/50-companion.conf").exists()
    assert wait_for(lambda: status(host())["wifi"], "the Wi-Fi")["hotspot"] is None
    print("The host key saves a setting beside the owner's comment. No hotspot was added.")


def install():
    unpack("new", "/srv/project")
    sh(f"git -C /srv/project init --quiet && git -C /srv/project add . && {COMMIT} -m First")
    sh(f"git clone --quiet /srv/project /home/clone && git -C /home/clone remote set-url origin {REMOTE}")
    said = sh("chown -R 1000 /home/clone && /home/clone/hardware/pi/install.sh --screen --fonts")
    hotspot = re.search(r"network '(.*)', with the password (\S+)", said)
    note(key=re.search(r"Host key: +(\S+)", said)[1], hotspot=hotspot.groups())
    table = host()
    note(code=status(table)["code"])
    table("PATCH", "/host/settings", {"reader": {"port": "none"}, "leds": {"driver": "none"}})
    print("Installed. The printed host key changes a setting.")


def upkeep():
    table = host()
    table("PATCH", "/host/settings", {"address": "table.local"})
    assert table("POST", "/host/table-card", {"wifi": "牛のテーブル"}).startswith(b"%PDF")
    assert table("GET", "/host/doctor")["findings"]
    assert any("changed the settings" in line for line in table("GET", "/host/log")["lines"])
    assert "Permission denied" in sh(
        """runuser -u nobody -- python3 -c 'import socket as s
s.socket(s.AF_UNIX).connect("/run/companion-root.socket")'""",
        check=False,
    )
    print("The host key opens a table card in Japanese, the doctor and the log.")

    backup, run = table("GET", "/host/backup"), status(table)["run"]
    Table(notes["code"])("POST", "/seats", {"seat": 6})
    table("PUT", "/host/backup?offset=0", backup)
    table("POST", "/host/restore")
    wait_for(lambda: status(table)["run"] != run, "the restart")
    assert Table(notes["code"])("GET", "/view")["table"]["seats"] == []
    assert sh("systemctl show --value --property NRestarts companion") == "0"
    assert notes["key"] not in sh("journalctl --unit 'companion*'")
    print("A backup is restored from the page. Now the page shuts the Pi down.\n== off")
    table("POST", "/host/shutdown")
    time.sleep(300)


def play():
    table = started(notes["code"])
    assert "network.target" not in sh("systemctl show --property After companion")
    encoder, port = plug_in_encoder(table)
    keys = zip(FATES, Encoder.KEYS, strict=True)
    table(
        "PUT",
        "/hardware/wiring",
        {"inputs": {f"seat3-{fate}": [{"usb": port, "key": key}] for fate, key in keys}},
    )
    seat_three(table)
    table("POST", "/games", DEALT)
    print(f"{play_on(20, encoder)} votes were made on kernel pins and a USB encoder. Now the power goes.")
    print("== cut", fingerprint())
    time.sleep(300)


def resume():
    table = started(notes["code"])
    assert fingerprint() == Path("/share/before-the-cut").read_text()
    print("Every seat has the view that it had before the cut.")
    wait_for(on_hotspot, "the hotspot")
    with phone_on_hotspot():
        wait_for(lambda: Phone(notes["tokens"][0], "10.42.0.1")("GET", "/view"), "the phone")
    print("With no known network at boot, the hotspot opens, and a phone reaches its seat by radio.")
    votes = play_on(1000, plug_in_encoder(table)[0])
    assert views()[0]["game"]["phase"] == "over"
    print(f"{votes} more votes on the buttons finish the game.")


def wifi():
    open_hotspot()
    table, phone = Table(notes["code"]), Phone(notes["key"], "10.42.0.1")
    with home_router():
        with phone_on_hotspot():
            wait_for(
                lambda: HOME_NAME in [each["name"] for each in phone("GET", "/host/networks")["networks"]],
                "a scan",
            )
            for name, outcome in ((HOME_NAME, "wrong-password"), ("Nowhere", "not-found")):
                phone("POST", "/host/networks", {"name": name, "password": "not the password"})
                assert (said := join_outcome(phone)) == outcome, said
            print(
                "A wrong password and a wrong name each bring the hotspot back, and the phone is told which."
            )
            phone("POST", "/host/networks", {"name": HOME_NAME, "password": HOME_PASSWORD})
            address = wait_for(
                lambda: status(phone)["wifi"]["last_join"]["address"], "its next address", 200, 2
            )
            assert (said := join_outcome(host())) == "joined", said
        assert f"//{address}:" in status(host())["link"], address
        with phone_on(HOME_NAME, HOME_PASSWORD, "192.168.7.200"):
            seen = wait_for(lambda: status(Phone(notes["key"], address)), "the table at home")
        assert (seen["wifi"]["name"], seen["by_name"]) == (HOME_NAME, "http://gametable.local:8080")
        assert HOME_PASSWORD.strip() not in sh("journalctl") + repr(seen)
        assert table("GET", "/wifi") == {"name": HOME_NAME}
        print(f"The Pi joins {HOME_NAME}, and the phone finds it at the address that it was told.")
        seat_three(table)
        table("POST", "/games", DEALT)
    wait_for(lambda: "127.0.0.1" in status(host())["link"], "the network to go")
    time.sleep(70)
    assert not on_hotspot()
    table("DELETE", "/games/live")
    wait_for(on_hotspot, "the hotspot")
    print("The router goes in mid-game. The hotspot opens only once the game is put away.")
    with home_router():
        wait_for(lambda: status(host())["wifi"]["name"] == HOME_NAME, "the way home", 300, 5)
    print("The router comes back, and the Pi leaves its unused hotspot.")


def updated(table):
    table("POST", "/host/update")
    steps = []

    def ended():
        update = status(table)["update"]
        steps.append(update["step"])
        return not update["running"]

    wait_for(ended, "the update", 900, 2)
    wait_for(lambda: sh("systemctl is-active companion-update", check=False) != "active", "the installer")
    return list(dict.fromkeys(steps))


def update():
    build_quickly()
    table = host()
    assert updated(table)[-1] == "offline"
    seat_three(Table(notes["code"]))
    with home_router():
        join_home(table)
        assert updated(table)[-1] == "current"
        print("With no network, an update says so. With nothing new, it says that.")
        sh(f"{COMMIT} --allow-empty -m Second")
        steps, good = updated(table), sh("git -C /srv/project rev-parse --short=7 HEAD")
        assert (steps[-1], status(table)["update"]["commit"]) == ("updated", good), steps
        print("A new commit is installed from the page:", ", ".join(steps))
        serve = Path("/srv/project/companion/cli/serve.py")
        serve.write_text("import os\nos.system('rm /var/lib/companion/*.sqlite3*')\nraise SystemExit(1)\n")
        sh(f"{COMMIT} --all -m Broken")
        steps = updated(table)
    assert (steps[-1], status(table)["update"]["commit"]) == ("undone", good), steps
    assert [view["you"]["seat"] for view in views()] == [1, 2, 3]
    print("A version that deletes the data and does not start is undone, and the seats are back.")
    print("Now the page restarts the Pi.\n== off")
    table("POST", "/host/reboot")
    time.sleep(300)


def idle():
    table = host()
    open_hotspot()
    for driver in ("auto", "none", "lgpio"):  # lgpio is last, as its thread never ends.
        table("PATCH", "/host/settings", {"buttons": {"driver": driver}})
        time.sleep(8)
        buttons = Table(notes["code"])("GET", "/hardware")["devices"]["buttons"]
        assert not buttons["problem"], buttons
        threads = Path("/proc", sh("systemctl show --value --property MainPID companion"), "task")

        def used(threads=threads):
            rows = [path.read_text().split() for path in threads.glob("*/schedstat")]
            return sum(int(row[0]) for row in rows) / 1e9, sum(int(row[2]) for row in rows)

        before = used()
        time.sleep(15)
        seconds, wakes = ((after - earlier) / 15 for after, earlier in zip(used(), before, strict=True))
        print(
            f'driver = "{driver}": {seconds:.2%} of the core, {wakes:.0f} wakes a second. {buttons["in_use"]}'
        )


def screen():
    library = "/usr/local/lib/keep_buffers.so"
    sh(f"aarch64-linux-gnu-gcc-14 -shared -fPIC -nostdlib -o {library} /share/guest/keep_buffers.c")
    override = Path("/run/systemd/system/companion-screen.service.d/no-gpu.conf")
    override.parent.mkdir()
    override.write_text(f"[Service]\nEnvironment=LD_PRELOAD={library}\n")
    sh("systemctl daemon-reload && systemctl restart companion-screen")
    open_hotspot()
    name, password = notes["hotspot"]
    wait_for(lambda: password in Path("/run/companion/screen").read_text(), "the screen's link")
    time.sleep(15)
    browser = sh("pidof cog")
    seat_three(Table(notes["code"]))
    time.sleep(10)
    assert sh("pidof cog") == browser
    print("The browser stays up while three players sit down.")
    print(f"== screen WIFI:T:WPA;S:{name};P:{password};;")
    print(f"== screen http://10.42.0.1:8080/?code={notes['code']}")


try:
    globals()[sys.argv[1]]()
    sh("sync")
except Exception:
    print(sh("journalctl --boot --lines 50 --no-hostname --unit 'companion*' --unit 'appliance-bench'"))
    raise
