"""A lobby and a match each run in a scope of their own and return, so one endpoint can serve several."""

from contextlib import closing

import trio

from engine.bots.levels import make_bot
from p2p.disk.journal import Journal
from p2p.links.endpoint import open_endpoint
from p2p.links.inbox import Inbox, QueuedCall
from p2p.lobby.guest import LobbyGuest
from p2p.lobby.host import LobbyHost
from p2p.local.config import NetworkConfig
from p2p.match.node import Network, Node
from protocol.address import Address
from protocol.history.genesis import Terms
from protocol.history.match import Match
from protocol.lobby import Lobby, Member
from protocol.peer.replica import Replica
from tests.p2p.endpoints import SECRET
from tests.protocol.tables import credentials_for


class Unwatched:
    def changed(self):
        pass


class Player:
    """Plays by a bot, and is done when its node has concluded."""

    def __init__(self, node, inbox, nursery):
        self.node, self.inbox, self.nursery = node, inbox, nursery

    @property
    def is_done(self):
        return self.node.sync.conclusion is not None

    def changed(self, updates, chats, placards):
        if self.node.replica.deciding_seat() is not None:
            self.nursery.start_soon(self.inbox.post, QueuedCall(self.move))

    def move(self):
        replica = self.node.replica
        if (seat := replica.deciding_seat()) is not None:
            replica.act(seat, make_bot("steady", 0, seat).choose(replica.view(seat)))


async def play(endpoint, begin, credentials, path):
    with closing(Journal(path)) as journal:
        replica = Replica(Match(begin.genesis), [credentials], journal.append)
        node = Node(replica, journal, endpoint.inbox, Network(endpoint, dict(enumerate(begin.addresses))))
        async with trio.open_nursery() as nursery:
            await node.run(Player(node, endpoint.inbox, nursery))
            nursery.cancel_scope.cancel()
    return node.sync.conclusion, replica.match.page.previous


async def test_two_lobbies_and_two_matches_run_on_the_same_endpoints(tmp_path):
    ends, config = {}, NetworkConfig(Address("127.0.0.1", 0))
    identities = [each.identity for each in credentials_for(2)]

    async def host(game, ada):
        lobby = LobbyHost(hosts, Lobby(Terms("merchant", "seeded"), 2, Member.of(ada)), ada, Unwatched())
        lobby.starts_when_full = True
        ends[game, 0] = await play(hosts, await lobby.run(lambda begin: None), ada, tmp_path / f"ada{game}")

    async def join(game, bo):
        lobby = LobbyGuest(guests, bo, Unwatched())
        await lobby.connect(hosts.addresses, hosts.invite().pin)
        begin = await lobby.run(lambda match_id: None)
        ends[game, 1] = await play(guests, begin, bo, tmp_path / f"bo{game}")

    async with (
        open_endpoint(Inbox(), identities[0], "player", SECRET, config) as hosts,
        open_endpoint(Inbox(), identities[1], "player", SECRET, config) as guests,
    ):
        for game in range(2):
            ada, bo = credentials_for(2, salt=game)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(host, game, ada)
                nursery.start_soon(join, game, bo)
    assert {conclusion for conclusion, _ in ends.values()} == {"finished"}
    assert ends[0, 0] == ends[0, 1] != ends[1, 0] == ends[1, 1]
