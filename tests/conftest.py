import pytest
from hypothesis import settings

from tests.processes import Players

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("SALTLEDGER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def players(tmp_path):
    started = Players(tmp_path)
    yield started
    started.close()
