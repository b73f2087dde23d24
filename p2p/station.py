"""A peer's place on the network: where it listens, and all the ways in which it can be found."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import trio
from msgspec.structs import replace

from p2p.addresses import addresses_of, is_loopback
from p2p.binding import bind
from p2p.errors import NetworkTrouble
from p2p.inbox import Errand, Inbox
from p2p.lan import Beacon, Lan
from p2p.port_mapping import RENEWAL_SECONDS, PortMapping
from p2p.reach import Reach
from p2p.relay import is_answering
from p2p.switchboard import Switchboard
from protocol.address import MAX_ADDRESSES, Address
from protocol.identity import Identity
from protocol.invite import Invite, Role, pin_of
from protocol.wire import LinkRole

MAX_ADVERTISED = 4
LOOK_AROUND_SECONDS = 5.0
"""How soon a peer notices that it has been carried to another network."""


class Station:
    def __init__(self, switchboard: Switchboard, reach: Reach) -> None:
        self.switchboard = switchboard
        self.reach = reach
        """As it turned out, with the real port."""
        self.lan = Lan(reach.listen.host if reach.listen else "localhost")
        self.mapping: PortMapping | None = None
        self._local: list[Address] = []
        self._beacon: Beacon | None = None

    @property
    def addresses(self) -> tuple[Address, ...]:
        """The far-reaching come first, so that the limit never cuts them off."""
        port = self.reach.listen.port if self.reach.listen else 0
        far = [
            replace(address, port=address.port or port) for address in self.reach.advertise[:MAX_ADVERTISED]
        ]
        far += [self.mapping.address] if self.mapping else []
        far += [self.reach.relay] if self.reach.relay else []
        return tuple(dict.fromkeys(far + self._local))[:MAX_ADDRESSES]

    @property
    def is_on_a_network(self) -> bool:
        return any(not is_loopback(address.host) for address in self._local)

    def invite(self) -> Invite:
        board = self.switchboard
        role: Role = "player" if board.role == "player" else "spectator"
        return Invite(role, pin_of(board.identity.key), board.secret, self.addresses)

    def announce(self, *, host: str = "", rules: str = "", match: str = "") -> None:
        self._beacon = Beacon(pin_of(self.switchboard.identity.key).hex(), host, rules, match)
        self.switchboard.nursery.start_soon(self._announce)

    def use_relay(self, relay: Address) -> None:
        self.reach = replace(self.reach, relay=relay)
        if self.reach.listen:
            self.switchboard.wait_at(relay)

    @property
    def can_open_port(self) -> bool:
        return not self.mapping and self.reach.listen is not None and not is_loopback(self.reach.listen.host)

    async def reach_out(self) -> list[str]:
        """Open the port and try the relay, if asked to. Neither is fatal, so what failed is returned."""
        troubles = []
        if self.reach.open_port:
            try:
                await self.open_port()
            except NetworkTrouble as trouble:
                troubles.append(str(trouble))
        if self.reach.relay and not await is_answering(self.reach.relay):
            troubles.append(f"Nothing answers at {self.reach.relay}. Is `saltledger relay` running there?")
        return troubles

    async def open_port(self) -> None:
        """Raises `NetworkTrouble` if the router will not."""
        if self.reach.listen and self.can_open_port:
            await trio.to_thread.run_sync(self._map, self.reach.listen)
            self.reach = replace(self.reach, open_port=True)
            self.switchboard.nursery.start_soon(self._keep_port_open)

    def listen(self, wanted: Address) -> None:
        listener, bound = bind(wanted, may_move=self.reach.may_move)
        self.reach = replace(self.reach, listen=bound)
        self._local = addresses_of(bound)
        self.switchboard.accept_from(trio.SocketListener(trio.socket.from_stdlib_socket(listener)))
        self.switchboard.nursery.start_soon(self._follow_addresses, bound)

    async def aclose(self) -> None:
        with trio.CancelScope(shield=True):
            if self.mapping:
                await trio.to_thread.run_sync(self.mapping.remove)
            await self.lan.aclose()

    async def _announce(self) -> None:
        if self._beacon and self.is_on_a_network:
            await self.lan.announce(self._beacon, self._local)

    async def _follow_addresses(self, bound: Address) -> None:
        while True:
            await trio.sleep(LOOK_AROUND_SECONDS)
            if (local := addresses_of(bound)) != self._local:
                self._local = local
                await self.lan.aclose()
                await self._announce()
                await self.switchboard.inbox.post(Errand(lambda: None))  # A lobby shows its new invite.

    async def _keep_port_open(self) -> None:
        while self.mapping:
            await trio.sleep(RENEWAL_SECONDS)
            await trio.to_thread.run_sync(self.mapping.renew)

    def _map(self, bound: Address) -> None:
        # Stored from the thread, so that a mapping made during a cancellation is still removed.
        self.mapping = PortMapping(bound)


@asynccontextmanager
async def open_station(
    inbox: Inbox, identity: Identity, role: LinkRole, secret: bytes, reach: Reach
) -> AsyncIterator[Station]:
    # The station closes after its tasks have ended, so that none is still opening something.
    async with AsyncExitStack() as afterwards, trio.open_nursery() as nursery:
        station = Station(Switchboard(nursery, inbox, identity, role, secret), reach)
        afterwards.push_async_callback(station.aclose)
        try:
            if reach.listen:
                station.listen(reach.listen)
            if reach.relay:
                station.use_relay(reach.relay)
            yield station
        finally:
            nursery.cancel_scope.cancel()
