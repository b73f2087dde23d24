"""A peer's place on the network: where it listens, and all the ways in which it can be found."""

import errno
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import trio
from msgspec.structs import replace

from p2p.addresses import EVERYWHERE, addresses_of, is_loopback
from p2p.errors import NetworkTrouble, cause_of
from p2p.inbox import Inbox
from p2p.lan import Beacon, Lan
from p2p.port_mapping import PortMapping
from p2p.reach import Reach
from p2p.relay import is_answering
from p2p.switchboard import Switchboard
from protocol.address import MAX_ADDRESSES, Address
from protocol.identity import Identity
from protocol.invite import Invite, Role, pin_of
from protocol.wire import LinkRole

MAX_ADVERTISED = 4


class Station:
    def __init__(self, switchboard: Switchboard, reach: Reach) -> None:
        self.switchboard = switchboard
        self.reach = reach
        """As it turned out, with the real port."""
        self.lan = Lan(reach.listen.host if reach.listen else "localhost")
        self.mapping: PortMapping | None = None
        self._local: list[Address] = []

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

    def invite(self) -> Invite:
        board = self.switchboard
        role: Role = "player" if board.role == "player" else "spectator"
        return Invite(role, pin_of(board.identity.key), board.secret, self.addresses)

    def announce(self, *, host: str = "", rules: str = "", match: str = "") -> None:
        if self._local:
            beacon = Beacon(pin_of(self.switchboard.identity.key).hex(), host, rules, match)
            self.switchboard.nursery.start_soon(self.lan.announce, beacon, self._local)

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
            troubles.append(f"Nothing answers at {self.reach.relay}. Start it, or check its address.")
        return troubles

    async def open_port(self) -> None:
        """Raises `NetworkTrouble` if the router will not."""
        if self.reach.listen and self.can_open_port:
            await trio.to_thread.run_sync(self._map, self.reach.listen.port)
            self.reach = replace(self.reach, open_port=True)

    def listen(self, wanted: Address) -> None:
        try:
            bound = _bind_somewhere(wanted) if self.reach.may_move else _bind(wanted)
        except (OSError, UnicodeError) as error:
            raise NetworkTrouble(f"Cannot listen on {wanted}: {_bind_advice(error)}") from error
        self.reach = replace(self.reach, listen=Address(*bound.getsockname()[:2]))
        self._local = addresses_of(Address(*bound.getsockname()[:2]))
        self.switchboard.accept_from(trio.SocketListener(trio.socket.from_stdlib_socket(bound)))

    async def aclose(self) -> None:
        with trio.CancelScope(shield=True):
            if self.mapping:
                await trio.to_thread.run_sync(self.mapping.remove)
            await self.lan.aclose()

    def _map(self, port: int) -> None:
        # Stored from the thread, so that a mapping made during a cancellation is still removed.
        self.mapping = PortMapping(port)


@asynccontextmanager
async def open_station(
    inbox: Inbox, identity: Identity, role: LinkRole, secret: bytes, reach: Reach
) -> AsyncIterator[Station]:
    async with trio.open_nursery() as nursery:
        station = Station(Switchboard(nursery, inbox, identity, role, secret), reach)
        try:
            if reach.listen:
                station.listen(reach.listen)
            if reach.relay:
                station.use_relay(reach.relay)
            yield station
        finally:
            nursery.cancel_scope.cancel()
            await station.aclose()


def _bind(address: Address) -> socket.socket:
    if address.host == EVERYWHERE:
        if socket.has_dualstack_ipv6():
            return socket.create_server(("::", address.port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("0.0.0.0", address.port))
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    return socket.create_server((address.host, address.port), family=family)


def _bind_somewhere(address: Address) -> socket.socket:
    for candidate in (address, replace(address, port=0)):
        with suppress(OSError):
            return _bind(candidate)
    return _bind(Address(EVERYWHERE, 0))


def _bind_advice(error: OSError | UnicodeError) -> str:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return "that port is in use. Choose another with --listen, or port 0 for any free one."
    if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EMFILE):
        return f"{cause_of(error)}. Choose another port with --listen."
    return "that is not an address of this computer. Leave out --listen to use all of them."
