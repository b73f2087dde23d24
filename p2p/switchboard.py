"""Makes, accepts and keeps the links to peers: at most one for each key."""

import ssl
from collections.abc import Callable, Sequence
from functools import cached_property

import trio

from p2p import handshake
from p2p.dialing import dial
from p2p.errors import NetworkTrouble
from p2p.inbox import Inbox, Linked, Received, Unlinked
from p2p.link import BROKEN, Link
from p2p.relay import Unpaired, meet_at_relay, relay_token
from p2p.tls import listener_context, secure_as_listener
from protocol.address import Address
from protocol.identity import Identity
from protocol.invite import pin_of, spectator_secret
from protocol.wire import LinkRole

MAX_HANDSHAKES = 32
MAX_LINKS: dict[LinkRole, int] = {"player": 16, "spectator": 32, "stranger": 8}
SIMULTANEOUS_SECONDS = 2.0
RELAY_RENEWAL_SECONDS = 60.0
"""Home routers forget a connection that stays idle for long."""
RETRY_SECONDS = 1.0


class Switchboard:
    def __init__(
        self, nursery: trio.Nursery, inbox: Inbox, identity: Identity, role: LinkRole, secret: bytes
    ) -> None:
        """`secret` is the invite's for our own role. A stranger's is empty."""
        self.nursery = nursery
        self.inbox = inbox
        self.identity = identity
        self.role = role
        self.secret = secret
        self.links: dict[bytes, Link] = {}
        self.objection: Callable[[bytes, LinkRole], str | None] = lambda key, role: "This is not the host."
        """Set by the lobby and then by the match: why a key may not link to us in that role."""
        self._handshakes: list[trio.CancelScope] = []

    def secret_for(self, role: LinkRole) -> bytes | None:
        if role == "stranger":
            return b""
        if role == self.role:
            return self.secret
        return spectator_secret(self.secret) if self.role == "player" else None

    def accept_from(self, listener: trio.SocketListener) -> None:
        self.nursery.start_soon(self._accept, listener, self._tls)

    def wait_at(self, relay: Address) -> None:
        for secret in {self.secret, self.secret_for("spectator")}:
            if secret:
                token = relay_token(secret, pin_of(self.identity.key))
                self.nursery.start_soon(self._wait_at_relay, relay, token, self._tls)

    async def connect(self, addresses: Sequence[Address], pin: bytes) -> tuple[Link, bytes]:
        """A link to the pinned key, and the nonce with which it challenged us."""
        stream, key = await dial(addresses, pin, relay_token(self.secret, pin))
        try:
            with trio.fail_after(handshake.HANDSHAKE_SECONDS):
                link, nonce = await handshake.introduce(stream, key, self.identity, self.role, self.secret)
        except BaseException as error:
            await trio.aclose_forcefully(stream)
            if isinstance(error, BROKEN):
                raise NetworkTrouble("The table answered, and then broke off. Try again.") from error
            raise
        self._adopt(link)
        return link, nonce

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return listener_context(self.identity)

    async def _accept(self, listener: trio.SocketListener, tls: ssl.SSLContext) -> None:
        async with listener:
            while True:
                try:
                    self.nursery.start_soon(self._answer, await listener.accept(), tls)
                except OSError:  # Out of descriptors, for the moment.
                    await trio.sleep(RETRY_SECONDS)

    async def _wait_at_relay(self, relay: Address, token: bytes, tls: ssl.SSLContext) -> None:
        while True:
            try:
                with trio.move_on_after(RELAY_RENEWAL_SECONDS):
                    stream = await trio.open_tcp_stream(relay.host, relay.port)
                    await meet_at_relay(stream, token, "listener")
                    self.nursery.start_soon(self._answer, stream, tls)
            except (OSError, UnicodeError, Unpaired):
                await trio.sleep(RETRY_SECONDS)

    async def _answer(self, stream: trio.abc.Stream, tls: ssl.SSLContext) -> None:
        # The oldest handshake gives way, so that idle connections cannot keep a real guest out.
        if len(self._handshakes) == MAX_HANDSHAKES:
            self._handshakes.pop(0).cancel()
        link = None
        scope = trio.move_on_after(handshake.HANDSHAKE_SECONDS)
        self._handshakes.append(scope)
        try:
            with scope:
                secured = secure_as_listener(stream, tls)
                link = await handshake.receive(secured, self.identity.key, self.secret_for, self._why_not)
        except BROKEN:
            pass
        finally:
            if scope in self._handshakes:
                self._handshakes.remove(scope)
            if link is None:
                await trio.aclose_forcefully(stream)
        if link:
            self._adopt(link)

    def _why_not(self, key: bytes, role: LinkRole) -> str | None:
        alike = [link for link in self.links.values() if link.role == role and link.key != key]
        if len(alike) >= MAX_LINKS[role]:
            return f"That peer has its limit of {MAX_LINKS[role]} {role}s already. Try again later."
        return self.objection(key, role)

    def _adopt(self, link: Link) -> None:
        old = self.links.get(link.key)
        if old and self._outranks(old, link):
            link.cut()
        else:
            self.links[link.key] = link
            if old:
                old.cut()
        self.nursery.start_soon(self._serve, link)

    def _outranks(self, old: Link, new: Link) -> bool:
        """A new link replaces an old one. But of two dialed at once, both ends keep the lower key's."""
        is_simultaneous = old.is_open and new.opened_at - old.opened_at < SIMULTANEOUS_SECONDS
        we_dialed_old, we_dialed_new = old.salt is None, new.salt is None
        return (
            is_simultaneous
            and we_dialed_old != we_dialed_new
            and we_dialed_old == (self.identity.key < old.key)
        )

    async def _serve(self, link: Link) -> None:
        try:
            if link.is_open:
                await self.inbox.post(Linked(link))
        finally:
            await link.run(lambda frame: self.inbox.post(Received(link, frame)))
        if self.links.get(link.key) is link:
            del self.links[link.key]
            await self.inbox.post(Unlinked(link))
