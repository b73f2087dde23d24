"""A peer's place on the network: where it listens, and all the ways in which it can be found."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager

import trio
from msgspec.structs import replace

from p2p.errors import NetworkError
from p2p.links.inbox import Inbox
from p2p.links.link import Link
from p2p.links.pool import Capacity, Gate, LinkPool
from p2p.local.addresses import addresses_of, is_loopback
from p2p.local.config import NetworkConfig
from p2p.local.lan import Beacon, Lan
from p2p.local.port_mapping import RENEWAL_SECONDS, PortMapping
from p2p.local.public_servers import public_relays
from p2p.transport.dialing import dial, secure_with
from p2p.transport.interface import Transport
from p2p.transport.listening import places_to_listen
from p2p.transport.registry import DIRECT, RELAY, TRANSPORTS
from p2p.transport.relay import is_answering, relay_token
from protocol.address import MAX_ADDRESSES, Address, relays_in
from protocol.exchange.frames import LinkRole
from protocol.exchange.invite import Invite, Role, pin_of
from protocol.identity import Identity

MAX_ADVERTISED = 4
LOOK_AROUND_SECONDS = 5.0
"""How soon a peer notices that it has been carried to another network."""
_NO_PUBLIC_RELAY = (
    "No public relay answers, so far friends may not get through. `saltledger doctor --internet` says more."
)


class Endpoint:
    """This peer on the network, from `open_endpoint`. It outlives the lobbies and matches that run on it.

    Each of those in turn says who may link, with `admitting`, and reads what arrives from the `inbox`.
    """

    def __init__(
        self, nursery: trio.Nursery, inbox: Inbox, identity: Identity, pool: LinkPool, config: NetworkConfig
    ) -> None:
        self.inbox = inbox
        self.key = identity.key
        self.config = replace(config, relays=())
        """As it turned out, with the real port and the relays that are in use."""
        self.lan = Lan(config.listen.host if config.listen else "localhost")
        self.mapping: PortMapping | None = None
        self._nursery = nursery
        self._pool = pool
        self._local: list[Address] = []
        self._beacon: Beacon | None = None

    @property
    def role(self) -> LinkRole:
        return self._pool.role

    @property
    def secret(self) -> bytes:
        """The invite's, for our own role. A stranger's is empty."""
        return self._pool.secret

    @property
    def links(self) -> Mapping[bytes, Link]:
        """By the peer's key."""
        return self._pool.links

    @property
    def addresses(self) -> tuple[Address, ...]:
        """The far-reaching come first, so that the limit never cuts them off."""
        config = self.config
        port = config.listen.port if config.listen else 0
        far = [replace(address, port=address.port or port) for address in config.advertise[:MAX_ADVERTISED]]
        far += [self.mapping.address] if self.mapping else []
        return tuple(dict.fromkeys([*far, *config.relays, *self._local]))[:MAX_ADDRESSES]

    @property
    def is_on_a_network(self) -> bool:
        return any(not is_loopback(address.host) for address in self._local)

    @property
    def can_open_port(self) -> bool:
        listen = self.config.listen
        return not self.mapping and listen is not None and not is_loopback(listen.host)

    def invite(self) -> Invite:
        role: Role = "player" if self.role == "player" else "spectator"
        return Invite(role, pin_of(self.key), self.secret, self.addresses)

    def admitting(self, gate: Gate) -> AbstractContextManager[None]:
        return self._pool.admitting(gate)

    def make_room(self, capacity: Capacity) -> None:
        self._pool.capacity = capacity

    async def connect(self, addresses: Sequence[Address], pin: bytes) -> tuple[Link, bytes]:
        """A link to the pinned key, and the nonce with which it challenged us. Raises `NetworkError`."""
        # Another player's say-so is no reason to contact a public server.
        unasked = set(public_relays()) - set(self.config.relays)
        allowed = [address for address in addresses if address not in unasked]
        return await self._pool.introduce(await dial(allowed, pin, relay_token(self.secret, pin)))

    async def link_over(
        self, stream: trio.abc.Stream, address: Address, key: bytes, *, as_dialer: bool
    ) -> None:
        """Make a link of a stream that both ends opened together. Raises `NetworkError`."""
        if not as_dialer:
            self._pool.answerer()(stream, address)
        elif dialed := await secure_with(stream, address, key):
            await self._pool.introduce(dialed)

    def announce(self, *, host: str = "", rules: str = "", match: str = "", desk: str = "") -> None:
        """On the LAN, in place of whatever was announced before. A `desk` is open to all who can hear it."""
        secret = self.secret.hex() if desk else ""
        self._beacon = Beacon(pin_of(self.key).hex(), host, rules, match, desk, secret)
        self._nursery.start_soon(self._announce)

    async def become_player(self, secret: bytes, relays: Sequence[Address]) -> None:
        """For a stranger whom the host has admitted."""
        self._pool.role, self._pool.secret = "player", secret
        own, self.config = self.config.relays, replace(self.config, relays=())
        await self.add_relays([*(relay for relay in relays if relay not in public_relays()), *own])

    async def listen(self, wanted: Address) -> None:
        [bound] = await self._listen(DIRECT, places_to_listen(wanted, may_move=self.config.may_move))
        self.config = replace(self.config, listen=bound)
        self._local = addresses_of(bound)
        self._nursery.start_soon(self._follow_addresses, bound)

    async def add_relays(self, relays: Sequence[Address]) -> None:
        before = self.config.relays
        usable = relays_in(each for each in (*before, *relays) if each.kind in TRANSPORTS)
        self.config = replace(self.config, relays=usable)
        if self.config.listen and self.secret and usable != before:
            await self._listen(RELAY, usable[len(before) :])

    async def use_servers(self, mailboxes: Sequence[str], relays: Sequence[Address]) -> None:
        self.config = replace(self.config, mailboxes=tuple(mailboxes))
        await self.add_relays(relays)

    async def reach_out(self, except_for: Sequence[Address] = ()) -> list[str]:
        """Open the port and try the relays, if asked to. Neither is fatal, so what failed is returned."""
        troubles = []
        if self.config.open_port:
            try:
                await self.open_port()
            except NetworkError as trouble:
                troubles.append(str(trouble))
        return troubles + await self.try_relays(except_for)

    async def try_relays(self, except_for: Sequence[Address] = ()) -> list[str]:
        """A sentence for each of one's own that is silent, and one if all the public ones are."""
        troubles: list[str] = []

        async def check(relays: list[Address], complaint: str) -> None:
            if relays and not await is_answering(*relays):
                troubles.append(complaint)

        relays, public = [r for r in self.config.relays if r not in except_for], public_relays()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(check, [relay for relay in relays if relay in public], _NO_PUBLIC_RELAY)
            for relay in relays:
                if relay not in public:
                    nursery.start_soon(
                        check, [relay], f"Nothing answers at {relay}. Is `saltledger relay` running there?"
                    )
        return troubles

    async def open_port(self) -> None:
        """Raises `NetworkError` if the router will not."""
        if self.config.listen and self.can_open_port:
            await trio.to_thread.run_sync(self._map, self.config.listen)
            self.config = replace(self.config, open_port=True)
            self._nursery.start_soon(self._keep_port_open)

    async def aclose(self) -> None:
        with trio.CancelScope(shield=True):
            if self.mapping:
                await trio.to_thread.run_sync(self.mapping.remove)
            await self.lan.aclose()

    async def _listen(self, transport: Transport, addresses: Sequence[Address]) -> Sequence[Address]:
        secrets = {self.secret, self._pool.secret_for("spectator")}
        tokens = [relay_token(secret, pin_of(self.key)) for secret in secrets if secret]
        found: Sequence[Address] = await self._nursery.start(
            transport.listen, addresses, tokens, self._pool.answerer()
        )
        return found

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
                await self.inbox.wake()  # A lobby shows its new invite.

    async def _keep_port_open(self) -> None:
        while self.mapping:
            await trio.sleep(RENEWAL_SECONDS)
            await trio.to_thread.run_sync(self.mapping.renew)

    def _map(self, bound: Address) -> None:
        # Stored from the thread, so that a mapping made during a cancellation is still removed.
        self.mapping = PortMapping(bound)


@asynccontextmanager
async def open_endpoint(
    inbox: Inbox, identity: Identity, role: LinkRole, secret: bytes, config: NetworkConfig
) -> AsyncIterator[Endpoint]:
    # The endpoint closes after its tasks have ended, so that none is still opening something.
    async with AsyncExitStack() as afterwards, trio.open_nursery() as nursery:
        endpoint = Endpoint(
            nursery, inbox, identity, LinkPool(nursery, inbox, identity, role, secret), config
        )
        afterwards.push_async_callback(endpoint.aclose)
        try:
            if config.listen:
                await endpoint.listen(config.listen)
            await endpoint.add_relays(config.relays)
            yield endpoint
        finally:
            nursery.cancel_scope.cancel()
