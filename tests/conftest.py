import os
import tempfile

import pytest
from hypothesis import settings

from tests.processes import Players

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_configure(config):
    """With no bytecode, each process that a test starts would spend most of its time compiling the game."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["PYTHONPYCACHEPREFIX"] = folder.name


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


@pytest.fixture(autouse=True)
def no_public_servers(monkeypatch):
    """A test that opts in to the internet without naming its own servers finds closed ports on loopback."""
    monkeypatch.setenv("SALTLEDGER_MAILBOXES", "ws://127.0.0.1:9/v1")
    monkeypatch.setenv("SALTLEDGER_RELAYS", "127.0.0.2:9")
