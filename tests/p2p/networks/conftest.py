import pytest

from tests.p2p.networks.friends import Friends
from tests.p2p.networks.rig import Rig


@pytest.fixture
def rig(tmp_path):
    made = Rig(tmp_path)
    yield made
    made.close()


@pytest.fixture
def friends(rig, players):
    return Friends(players)
