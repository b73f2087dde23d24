"""The running node: the one task that feeds a match, online or off."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

import trio
from msgspec import Struct

from p2p.disk.durable import PRIVATE, read_bounded, write_durably
from p2p.disk.journal import Journal
from p2p.errors import StorageError
from p2p.links.endpoint import Endpoint
from p2p.links.inbox import Inbox, Linked, Mail, QueuedCall, Received, Unlinked
from p2p.links.link import Link, send_to_all
from p2p.match.punching import Puncher
from p2p.match.redialing import Redialer
from protocol.address import Address
from protocol.exchange.frames import MAX_FRAME_BYTES, Punch
from protocol.exchange.invite import Invite
from protocol.history.messages import Chat
from protocol.history.page import Page
from protocol.peer.chat import first_serial_of
from protocol.peer.noticeboard import Change
from protocol.peer.replica import Replica, Update
from protocol.sync.neighbours import Neighbours, Whereabouts
from protocol.sync.synchronizer import TICK_SECONDS, Synchronizer

BUSY_BYTES = 64 * 1024
"""A link with so much still to send is given no further batch of history."""
LULL_SECONDS = 0.003
"""Time enough for the links to send what they have been given."""


class Network(Struct, frozen=True):
    """How a node finds the other players."""

    endpoint: Endpoint
    addresses: Mapping[int, tuple[Address, ...]]
    """Where each seat was last known to be."""
    invite: Invite | None = None
    """A fresh one from another player, for when every known address has changed."""
    run: int = 0
    """How many times this seat has been started before."""
    chat_file: Path | None = None
    spent_ms: Mapping[int, int] = {}
    is_adjourned: bool = False


def _stored_chat(network: Network) -> bytes:
    with suppress(OSError):
        return read_bounded(network.chat_file, MAX_FRAME_BYTES) if network.chat_file else b""
    return b""


class Observer(Protocol):
    @property
    def is_done(self) -> bool:
        """Whether the node should return. Until then even a concluded one serves its peers and their chat."""

    def changed(self, updates: Sequence[Update], chats: Sequence[Chat], placards: Sequence[Change]) -> None:
        """Called on the node's task, once everything that it could show is on disk."""


class Node:
    """Drives a `Synchronizer` with real links, a real journal and the real clock. It decides nothing."""

    def __init__(
        self,
        replica: Replica,
        journal: Journal,
        inbox: Inbox,
        network: Network | None,
        drop_after: float | None = None,
    ) -> None:
        self.replica = replica
        self.journal = journal
        self.network = network
        self._inbox = inbox
        self._puncher: Puncher | None = None
        self._hashed: Page | None = None
        whereabouts = None
        if network:
            whereabouts = Whereabouts(
                network.addresses,
                lambda: network.endpoint.addresses,
                first_serial_of(network.run),
                _stored_chat(network),
                network.spent_ms,
                network.is_adjourned,
            )
        self.sync = Synchronizer(replica, trio.current_time(), whereabouts, drop_after)

    @property
    def links(self) -> Mapping[bytes, Link]:
        return self.network.endpoint.links if self.network else {}

    async def run(self, observer: Observer) -> None:
        """Until the observer is done. The links stay open, for whatever the endpoint does next."""
        with ExitStack() as scope:
            async with trio.open_nursery() as nursery:
                if self.network and (neighbours := self.sync.neighbours):
                    scope.enter_context(self.network.endpoint.admitting(neighbours.objection))
                    self._go_online(nursery, self.network, neighbours)
                while True:
                    await self._work(observer)
                    if observer.is_done:
                        break
                    self._open(await self._next_mail())
                nursery.cancel_scope.cancel()

    def _go_online(self, nursery: trio.Nursery, network: Network, neighbours: Neighbours) -> None:
        redialer = Redialer(network.endpoint, self.replica.match, neighbours, network.invite)
        nursery.start_soon(redialer.run, self.replica.is_listening_first)
        nursery.start_soon(self._keep_time)
        self._puncher = Puncher(network.endpoint, nursery)
        for link in self.links.values():
            self._greet(neighbours, link)

    async def _next_mail(self) -> Mail:
        """The first lull at a position is used to hash its state, which the next move will need."""
        page = self.replica.match.page
        if page is not self._hashed:
            with trio.move_on_after(LULL_SECONDS):
                return await self._inbox.take()
            self._hashed, _ = page, page.state_hash
        return await self._inbox.take()

    async def _keep_time(self) -> None:
        while True:
            await self._inbox.post(QueuedCall(lambda: self.sync.tick(trio.current_time())))
            await trio.sleep(TICK_SECONDS)

    def _open(self, mail: Mail) -> None:
        neighbours, now = self.sync.neighbours, trio.current_time()
        match mail:
            case QueuedCall(run):
                run()
            case Received(link, Punch() as punch) if (
                self._puncher and neighbours and neighbours.role_of(link.key)
            ):
                self._puncher.hear(link, punch)
            case Received(link, frame):
                self.sync.receive(link.key, frame, now, is_busy=link.queued_bytes >= BUSY_BYTES)
            case Linked(link) if neighbours:
                self._greet(neighbours, link)
            case Unlinked(link) if neighbours and link.key not in self.links:
                neighbours.remove(link.key, now, has_quit=link.heard_goodbye)
                self.sync.next_tables.discard(link.key)

    def _greet(self, neighbours: Neighbours, link: Link) -> None:
        is_ours_to_judge = self.replica.seats or not link.was_dialed_here
        if is_ours_to_judge and neighbours.objection(link.key, link.role):
            neighbours.remove(link.key, trio.current_time())
            link.part()  # It linked for the lobby or for an earlier match, and has no seat in this.
        elif link.is_open:
            neighbours.add(link.key, link.role, trio.current_time(), can_repair_chat=link.takes_later_frames)
            if self._puncher:
                self._puncher.consider(link)

    async def _work(self, observer: Observer) -> None:
        has_stepped = True
        while has_stepped:
            if self.replica.has_dealing_to_do():
                self._flush(observer)
                has_stepped = await trio.to_thread.run_sync(self.sync.step, trio.current_time())
            else:
                has_stepped = self.sync.step(trio.current_time())
        self._flush(observer)

    def _flush(self, observer: Observer) -> None:
        self._flush_once(observer)
        while self.sync.board.changes:  # The observer has written on a placard.
            self._flush_once(observer)

    def _flush_once(self, observer: Observer) -> None:
        outbox, links = self.sync.flush(trio.current_time()), self.links
        if outbox.chat_file and self.network and self.network.chat_file:
            with suppress(StorageError):  # The peers keep it too.
                write_durably(self.network.chat_file, outbox.chat_file, PRIVATE)
        for letter in outbox.letters:
            send_to_all([links[key] for key in letter.to if key in links], letter.frame)
        for key in outbox.offenders:
            if key in links:
                links[key].cut()
        if outbox.rewound_file:
            self.journal.rewrite(outbox.rewound_file)
        if outbox.tidy_file:
            with suppress(StorageError):
                self.journal.rewrite(outbox.tidy_file)
        observer.changed(outbox.updates, outbox.chats, outbox.placards)
