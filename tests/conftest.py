import logging

import pytest
from hypothesis import HealthCheck, settings

from tests.support.scenario import Scenario
from tests.support.served import Served

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def table(tmp_path, caplog):
    """The table carries on after a fault, so a test would miss one if it were not looked for here."""
    scenario = Scenario(tmp_path)
    yield scenario
    scenario.close()
    faults = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR and each.exc_info]
    assert not faults, logging.Formatter().format(faults[0])


@pytest.fixture
def serve(tmp_path_factory):
    """Starts a real server, with the text of a config file if one is given."""
    started = []

    def start(config=None, **options):
        started.append(Served(tmp_path_factory.mktemp("table"), config, **options))
        return started[-1]

    yield start
    for server in started:
        server.kill()
    for server in started:
        server.expect_no_faults()


@pytest.fixture
def server(serve):
    return serve()
