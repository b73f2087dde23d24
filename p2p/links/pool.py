"""Makes, accepts and keeps the links to peers: at most one for each key."""

import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import trio
from msgspec import Struct, field

from p2p.errors import NetworkError
from p2p.links import handshake
from p2p.links.inbox import Inbox, Linked, Received, Unlinked
from p2p.links.link import Link
from p2p.transport.dialing import Dialed
from p2p.transport.framing import BROKEN
from p2p.transport.interface import Answer
from p2p.transport.tls import listener_context, secure_as_listener
from protocol.address import Address
from protocol.exchange.frames import LinkRole
from protocol.exchange.invite import spectator_secret
from protocol.identity import Identity

MAX_HANDSHAKES = 32
MAX_LINKS: dict[LinkRole, int] = {"player": 16, "spectator": 32, "stranger": 8}
SIMULTANEOUS_SECONDS = 2.0


class Capacity(Struct, frozen=True):
    """By default, a table's."""

    handshakes: int = MAX_HANDSHAKES
    links: Mapping[LinkRole, int] = field(default_factory=MAX_LINKS.copy)


Gate = Callable[[bytes, LinkRole], str | None]
"""Why a key may not link to us in that role, if it may not."""


class LinkPool:
    """Turns streams into links, whatever transport they came by, and posts what each link receives."""

    def __init__(
        self, nursery: trio.Nursery, inbox: Inbox, identity: Identity, role: LinkRole, secret: bytes
    ) -> None:
        """`secret` is the invite's for our own role. A stranger's is empty."""
        self.role = role
        self.secret = secret
        self.capacity = Capacity()
        self.links: dict[bytes, Link] = {}
        self._nursery = nursery
        self._inbox = inbox
        self._identity = identity
        self._gate: Gate | None = None
        self._has_gate = trio.Event()
        self._handshakes: list[trio.CancelScope] = []

    @contextmanager
    def admitting(self, gate: Gate) -> Iterator[None]:
        """While there is no gate, as between a lobby and its match, a dialer is kept waiting."""
        assert self._gate is None
        self._gate = gate
        self._has_gate.set()
        try:
            yield
        finally:
            self._gate, self._has_gate = None, trio.Event()

    def secret_for(self, role: LinkRole) -> bytes | None:
        if role == "stranger":
            return b""
        if role == self.role:
            return self.secret
        return spectator_secret(self.secret) if self.role == "player" else None

    async def introduce(self, dialed: Dialed) -> tuple[Link, bytes]:
        """The link, and the nonce with which the listener challenged us."""
        try:
            with trio.fail_after(handshake.HANDSHAKE_SECONDS):
                link, nonce = await handshake.introduce(dialed, self._identity, self.role, self.secret)
        except BaseException as error:
            await trio.aclose_forcefully(dialed.stream)
            if isinstance(error, BROKEN):
                raise NetworkError("The table answered, and then broke off. Try again.") from error
            raise
        self._adopt(link)
        return link, nonce

    def answerer(self) -> Answer:
        """Raises `StorageError` now, if ever, rather than when someone dials."""
        tls = self._tls
        return lambda stream, via: self._nursery.start_soon(self._answer, stream, via, tls)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return listener_context(self._identity)

    async def _answer(self, stream: trio.abc.Stream, via: Address, tls: ssl.SSLContext) -> None:
        # The oldest handshake gives way, so that idle connections cannot keep a real guest out.
        if len(self._handshakes) >= self.capacity.handshakes:
            self._handshakes.pop(0).cancel()
        link = None
        scope = trio.move_on_after(handshake.HANDSHAKE_SECONDS)
        self._handshakes.append(scope)
        try:
            with scope:
                secured = secure_as_listener(stream, tls)
                link = await handshake.receive(
                    secured, via, self._identity.key, self.secret_for, self._why_not
                )
        except BROKEN:
            pass
        finally:
            if scope in self._handshakes:
                self._handshakes.remove(scope)
            if link is None:
                await trio.aclose_forcefully(stream)
        if link:
            self._adopt(link)

    async def _why_not(self, key: bytes, role: LinkRole) -> str | None:
        while self._gate is None:
            await self._has_gate.wait()
        alike = [link for link in self.links.values() if link.role == role and link.key != key]
        if len(alike) >= (most := self.capacity.links[role]):
            return f"That peer has its limit of {most} {role}s already. Try again later."
        return self._gate(key, role)

    def _adopt(self, link: Link) -> None:
        old = self.links.get(link.key)
        if old and self._outranks(old, link):
            link.cut()
        else:
            self.links[link.key] = link
            if old and old.via.is_relay and not link.via.is_relay:
                old.retire()
            elif old:
                old.cut()
        self._nursery.start_soon(self._serve, link)

    def _outranks(self, old: Link, new: Link) -> bool:
        """A new link replaces an old one. But of two dialed at once, both ends keep the lower key's."""
        is_simultaneous = old.is_open and new.opened_at - old.opened_at < SIMULTANEOUS_SECONDS
        return (
            is_simultaneous
            and old.was_dialed_here != new.was_dialed_here
            and old.was_dialed_here == (self._identity.key < old.key)
        )

    async def _serve(self, link: Link) -> None:
        try:
            if link.is_open:
                await self._inbox.post(Linked(link))
        finally:
            await link.run(lambda frame: self._inbox.post(Received(link, frame)))
        if self.links.get(link.key) is link:
            del self.links[link.key]
            await self._inbox.post(Unlinked(link))
