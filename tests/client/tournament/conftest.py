import pytest

from tests.client.tournament.cups import Cup


@pytest.fixture
def cup(tmp_path, monkeypatch):
    """It verifies on one core, since starting workers would cost more than its short matches do."""
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    return Cup(tmp_path)
