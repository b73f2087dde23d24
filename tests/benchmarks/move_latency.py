"""How long a move takes to be checked, applied and on disk at all five peers, against the bare minimum.

Five peers run in one process, linked by TLS on loopback. The baseline uses links and journals of the same
kind, and only signs the same bytes, syncs them, sends them, and verifies and syncs them at the other four.
The two take turns, move by move, so that both see the same machine.
"""

import statistics
import tempfile
import time
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path

import trio
import trio.testing

from engine.bots.levels import make_bot
from p2p.disk.journal import Journal
from p2p.links.endpoint import open_endpoint
from p2p.links.inbox import Inbox, QueuedCall, Received
from p2p.local.config import NetworkConfig
from p2p.match.node import Network, Node
from protocol.address import Address
from protocol.exchange.frames import Gossip
from protocol.history.genesis import Terms
from protocol.history.match import Match
from protocol.history.messages import Signed
from protocol.identity import check_signature
from protocol.peer.replica import Replica
from tests.benchmarks.figures import Figure
from tests.protocol.tables import credentials_for, signed_genesis

SEATS = credentials_for(5)
MATCHES = 2
PAUSE_SECONDS = 0.005
"""Between moves, as between people's, so that one move's echoes are not charged to the next."""


class Arrivals:
    def __init__(self):
        self.expect(None)

    def expect(self, position):
        self.position, self.peers, self.all = position, set(), trio.Event()

    def note(self, peer):
        self.peers.add(peer)
        if len(self.peers) == len(SEATS) and not self.all.is_set():
            self.at = time.perf_counter()
            self.all.set()

    async def time(self, position, inbox, errand):
        await trio.testing.wait_all_tasks_blocked(PAUSE_SECONDS)
        self.expect(position)
        start = time.perf_counter()
        await inbox.post(QueuedCall(errand))
        await self.all.wait()
        return self.at - start


class Observer:
    is_done = False

    def __init__(self, arrivals):
        self._arrivals = arrivals

    def changed(self, updates, chats, placards):
        if any(update.applied.position == self._arrivals.position for update in updates):
            self._arrivals.note(self)


async def _peers(stack, folder):
    endpoints, journals = [], []
    for seat in SEATS:
        opening = open_endpoint(
            Inbox(), seat.identity, "player", bytes(16), NetworkConfig(Address("127.0.0.1", 0))
        )
        endpoints.append(await stack.enter_async_context(opening))
        journals.append(stack.enter_context(closing(Journal(Path(tempfile.mkdtemp(dir=folder), "journal")))))
    return endpoints, journals


async def _bare_peer(endpoint, journal, arrivals):
    while True:
        match await endpoint.inbox.take():
            case QueuedCall(run):
                run()
            case Received(link, Gossip((signed,))):
                check_signature(link.key, "message", signed.body, signed.signature)
                journal.append(signed.body + signed.signature)
                arrivals.note(endpoint)


def _bare_move(identity, endpoint, journal, body, arrivals):
    signed = Signed(body, identity.sign("message", body))
    journal.append(signed.body + signed.signature)
    for link in endpoint.links.values():
        link.send(Gossip((signed,)))
    arrivals.note(endpoint)


async def _next_decider(replicas):
    """Waits until all peers are at rest, with any checkpoint behind them. None at the end."""
    while True:
        await trio.testing.wait_all_tasks_blocked(PAUSE_SECONDS)
        match = replicas[0].match
        if match.lockstep.kind != "checkpoint" and len({r.match.page.position for r in replicas}) == 1:
            return None if match.is_finished else match.page.signers[0]


async def _one_match(folder, seed, real_times, bare_times):
    real, bare = Arrivals(), Arrivals()
    async with AsyncExitStack() as stack:
        (endpoints, journals), (bare_endpoints, bare_journals) = (
            await _peers(stack, folder),
            await _peers(stack, folder),
        )
        nursery = await stack.enter_async_context(trio.open_nursery())
        genesis = signed_genesis(SEATS, Terms("voyage", "seeded", seed))
        addresses = {seat: endpoint.addresses for seat, endpoint in enumerate(endpoints)}
        replicas = [
            Replica(Match(genesis), [seat], journal.append)
            for seat, journal in zip(SEATS, journals, strict=True)
        ]
        for replica, endpoint, journal in zip(replicas, endpoints, journals, strict=True):
            node = Node(replica, journal, endpoint.inbox, Network(endpoint, addresses))
            nursery.start_soon(node.run, Observer(real))
        for seat, endpoint in enumerate(bare_endpoints):
            stack.enter_context(endpoint.admitting(lambda key, role: None))
            nursery.start_soon(_bare_peer, endpoint, bare_journals[seat], bare)
            for other in bare_endpoints[:seat]:
                await endpoint.connect(other.addresses, other.invite().pin)
        await trio.sleep(1)

        while (seat := await _next_decider(replicas)) is not None:
            replica, page = replicas[seat], replicas[seat].match.page
            action = make_bot("steady", seed, seat).choose(replica.view(seat))
            move = partial(replica.act, seat, action)
            real_times.append(await real.time(page.position, endpoints[seat].inbox, move))
            await _next_decider(replicas)
            endpoint, body = bare_endpoints[seat], page.entry[0].signed.body
            move = partial(_bare_move, SEATS[seat].identity, endpoint, bare_journals[seat], body, bare)
            bare_times.append(await bare.time(None, endpoint.inbox, move))
        nursery.cancel_scope.cancel()


def measure():
    real, bare = [], []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(MATCHES):
            trio.run(_one_match, folder, seed, real, bare)
    figures = []
    for percent in (50, 99):
        ours, baseline = (1000 * statistics.quantiles(times, n=100)[percent - 1] for times in (real, bare))
        figures += [
            Figure(f"p{percent} of {len(real)} moves", ours, "ms"),
            Figure(f"p{percent} of the baseline", baseline, "ms"),
            Figure(f"p{percent} against the baseline", ours / baseline, "x", at_most=1.5),
        ]
    return figures
