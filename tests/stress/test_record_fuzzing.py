import random

from tests.stress import records


def test_mangled_and_excessive_records_are_read_or_refused_and_never_crash(tmp_path):
    rng = random.Random(1)
    originals = records.seeds(tmp_path, rng)

    assert records.fuzz(originals, 200, rng).keys() >= {"read", "refused", "stopped at a line"}
    for name, record in records.excesses(originals[0]).items():
        assert records.outcome(record) != "read", name
