import json
from types import SimpleNamespace

import pytest

from client.tables.lobbies.invitations import Invitations
from protocol.exchange.invite import read_invite
from tests.p2p.endpoints import endpoint


@pytest.mark.parametrize(
    ("origin", "advice"),
    [
        (
            {"url": "https://git.example/salt.git", "vcs_info": {}},
            "uv tool install git+https://git.example/salt.git ",
        ),
        ({"url": "https://token@git.example/salt.git", "vcs_info": {}}, "as its README says"),
        ({"url": "file:///home/ada/saltledger"}, "as its README says"),
    ],
)
async def test_the_line_to_send_says_where_to_get_the_game_and_can_be_pasted_whole(
    origin, advice, nursery, monkeypatch
):
    installed = SimpleNamespace(read_text=lambda name: json.dumps(origin))
    monkeypatch.setattr("client.tables.lobbies.invitations.metadata.distribution", lambda name: installed)
    async with endpoint("Ada") as ada:
        line = Invitations(ada, nursery, tell=None).line_to_send()
        assert advice in line and read_invite(line) == ada.invite()
