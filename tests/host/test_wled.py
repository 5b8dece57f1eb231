from companion.config import Leds
from companion.devices.leds import discovery
from companion.host.settings import Settings
from companion.host.wled import follow


def test_the_table_follows_its_own_controller_and_no_other(tmp_path, monkeypatch):
    path, applied = tmp_path / "config.toml", []
    path.write_text('[leds]\ndriver = "wled"\nhost = "192.168.1.60"\n')

    def host_after_a_start_with(**last_numbers):
        found = {f"192.168.1.{number}": mac for mac, number in last_numbers.items()}
        found = {host: discovery.Controller("WLED", host, 60, False, mac) for host, mac in found.items()}
        monkeypatch.setattr(discovery, "controller_at", found.get)
        monkeypatch.setattr(discovery, "find_controllers", lambda _: list(found.values()))
        follow(Settings(path, tmp_path, simulate=False), tmp_path, "192.168.1.2", applied.append)
        return Settings(path, tmp_path, simulate=False).config.leds.host

    assert host_after_a_start_with(kitchen=70) == "192.168.1.60"
    assert host_after_a_start_with(ours=60, kitchen=70) == "192.168.1.60"
    assert host_after_a_start_with(kitchen=70) == "192.168.1.60"
    assert host_after_a_start_with(kitchen=60, ours=61) == "192.168.1.61"
    assert host_after_a_start_with(ours=62) == "192.168.1.62"
    assert [config.leds.host for config in applied] == ["192.168.1.61", "192.168.1.62"]


def test_a_controller_that_is_known_by_name_keeps_its_name(tmp_path, monkeypatch):
    path, ours = tmp_path / "config.toml", discovery.Controller("WLED", "192.168.1.60", 60, False, "ours")
    path.write_text('[leds]\ndriver = "wled"\nhost = "wled-table.local"\n')
    settings = Settings(path, tmp_path, simulate=False)
    monkeypatch.setattr(discovery, "find_controllers", lambda _: [ours])
    for answer in (ours, None):
        monkeypatch.setattr(discovery, "controller_at", {"wled-table.local": answer}.get)
        follow(settings, tmp_path, "192.168.1.2", lambda _: None)
    assert settings.config.leds.host == "wled-table.local"


def test_a_long_wled_strip_needs_no_raised_limit_in_the_file(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text('[leds]\ndriver = "wled"\nhost = "wled-table.local"\ncount = 1000\n')
    leds = Settings(path, tmp_path, simulate=False).config.leds
    assert (leds.max_milliamps, leds.milliamps) == (1000, 4000)


def test_a_current_limit_that_the_owner_has_set_holds_with_wled():
    assert Leds(driver="wled", host="wled.local", count=256, max_milliamps=600).milliamps == 600
