"""A guest against a host that does not keep to what it showed."""

import pytest
import trio

from p2p.errors import NetworkTrouble
from p2p.inbox import Inbox
from p2p.joining import Joining
from p2p.reach import Reach
from p2p.station import open_station
from protocol.genesis import Fixture, Terms
from protocol.lobby import Lobby, Member
from protocol.wire import Begin
from tests.p2p.stations import SECRET, station
from tests.protocol.tables import credentials_for, signed_genesis

ADA, BO = credentials_for(2)
SEALED = Terms("voyage", "sealed")


class Unwatched:
    def changed(self):
        pass


def roster(terms):
    lobby = Lobby(terms, 2, Member.of(ADA))
    lobby.seat(Member.of(BO))
    return lobby.roster()


@pytest.mark.parametrize(
    ("frames", "complaint"),
    [
        ([roster(SEALED), roster(Terms("voyage", "seeded", 7))], "changed its options"),
        ([roster(Terms("voyage", "sealed", None, Fixture(bytes(32), 1, 1, 1, False)))], "--seating"),
        ([roster(SEALED), Begin(signed_genesis([ADA, BO], SEALED), ())], "not the one that you signed"),
    ],
)
async def test_the_guest_leaves(frames, complaint):
    async def answer(host):
        while not host.switchboard.links:  # noqa: ASYNC110
            await trio.sleep(0.01)
        for frame in frames:
            host.switchboard.links[BO.identity.key].send(frame)

    async with (
        station("Ada") as host,
        open_station(Inbox(), BO.identity, "player", SECRET, Reach(None)) as guest,
    ):
        host.switchboard.nursery.start_soon(answer, host)
        with pytest.raises(NetworkTrouble, match=complaint):
            await Joining(guest, BO, Unwatched()).run(
                host.addresses, host.invite().pin, lambda match_id: None
            )
