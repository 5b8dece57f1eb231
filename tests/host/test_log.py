import logging

from companion.host.log import RecentLog, without_secrets


def test_an_errors_own_words_are_left_out():
    recent, log = RecentLog(), logging.Logger("table")
    log.addHandler(recent)
    try:
        raise KeyError("Red holds\nA17")
    except KeyError:
        log.exception("A step failed")
    log.info("Carrying on")
    lines = without_secrets(recent.text)
    assert (lines[0], lines[-2:]) == ("ERROR A step failed", ["KeyError", "INFO Carrying on"])
    assert "test_log.py" in lines[2]
    assert "A17" not in "".join(lines + without_secrets(recent.text.split("\n", 3)[3]))
