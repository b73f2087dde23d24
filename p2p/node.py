"""The running node: the one task that feeds a match, online or off."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

import trio

from p2p.conclusion import Conclusion, may_conclude, prospect
from p2p.errors import StorageTrouble
from p2p.inbox import Errand, Inbox, Linked, Mail, Received, Unlinked
from p2p.journal import Journal
from p2p.link import Link
from p2p.mesh import Mesh
from protocol.catch_up import Item, Standing
from protocol.errors import ProtocolError
from protocol.match_file import pack_tidily
from protocol.patience import vote_against_the_silent
from protocol.replica import Replica, Update
from protocol.wire import Astray, Gossip, Join, Watch

TICK_SECONDS = 0.5
LISTEN_FIRST_SECONDS = 5.0
"""How long a restarted seat waits for peers who do not answer, counted from the last entry that it got."""
SUSPENDED_SECONDS = 5.0
REWIND_SECONDS = 5.0


class Observer(Protocol):
    def changed(self, updates: Sequence[Update]) -> None:
        """Called on the node's task, once everything that it could show is on disk."""


class Node:
    def __init__(
        self,
        replica: Replica,
        journal: Journal,
        inbox: Inbox,
        mesh: Mesh | None,
        drop_after: float | None = None,
    ) -> None:
        self.replica = replica
        self.journal = journal
        self.mesh = mesh
        self.conclusion: Conclusion | None = None
        self._inbox = inbox
        self._drop_after = drop_after
        now = trio.current_time()
        self.waiting_since = now
        """When the open position was reached."""
        self._patient_since = self._last_tick = self._prospect_since = now
        self._last_rewind = now - REWIND_SECONDS
        self._prospect: Conclusion | None = None
        self._tidied: tuple[int, int] | None = None

    async def run(self, observer: Observer) -> None:
        """Never returns: a concluded node still serves its peers and their chat, until it is cancelled."""
        self._observer = observer
        async with trio.open_nursery() as nursery:
            if self.mesh:
                self.mesh.start()
                nursery.start_soon(self._keep_time)
            while True:
                await self._work()
                self._flush()
                await self._open(await self._inbox.take())

    async def _keep_time(self) -> None:
        while True:
            await self._inbox.post(Errand(self._tick))
            await trio.sleep(TICK_SECONDS)

    async def _open(self, mail: Mail) -> None:
        mesh = self.mesh
        if isinstance(mail, Errand):
            mail.run()
        elif mesh:
            match mail:
                case Received(link, Gossip(messages, pairs)) if link.role == "player":
                    await self._hear(mesh, link, (*messages, *pairs))
                case Received(link, Standing() as standing):
                    mesh.compare(link, standing)
                case Received(link, Join() | Watch()):
                    mesh.show_genesis(link)
                case Received(link, Astray()) if link.role == "player":
                    self._rewind()
                case Linked(link):
                    mesh.greet(link)
                case Unlinked(link):
                    mesh.see_off(link)

    async def _hear(self, mesh: Mesh, link: Link, items: Sequence[Item]) -> None:
        for item in items:
            try:
                mesh.hear(link, item)
            except ProtocolError:
                link.cut()
                return
            await self._work()

    async def _work(self) -> None:
        replica = self.replica
        if replica.is_listening_first and self.mesh and self.mesh.has_heard_everyone():
            replica.is_listening_first = False
        while True:
            if replica.has_dealing_to_do():
                self._flush()
                has_stepped = await trio.to_thread.run_sync(replica.step)
            else:
                has_stepped = replica.step()
            if not has_stepped:
                return

    def _flush(self) -> None:
        output = self.replica.flush()
        now = trio.current_time()
        if output.updates:
            self.waiting_since = self._patient_since = now
        if self.mesh and output.items:
            self.mesh.pass_on(output.items)
        self._tidy()
        self._conclude(now)
        self._observer.changed(output.updates)

    def _tidy(self) -> None:
        match = self.replica.match
        contents = (len(match.seeds), len(match.double_signings))
        if match.is_finished and contents != self._tidied:
            self._tidied = contents
            # The untidy file is whole too, so a full disk costs nothing here.
            with suppress(StorageTrouble):
                self.journal.rewrite(pack_tidily(match, match.page.position))

    def _conclude(self, now: float) -> None:
        ahead = prospect(self.replica)
        if ahead != self._prospect:
            self._prospect, self._prospect_since = ahead, now
            if self.mesh:
                self.mesh.beat(at_once=True)
        if ahead is None or may_conclude(ahead, self.replica, self.mesh, now - self._prospect_since):
            self.conclusion = ahead

    def _tick(self) -> None:
        assert self.mesh
        now = trio.current_time()
        replica = self.replica
        if replica.is_listening_first:
            replica.is_listening_first = now - self.waiting_since < LISTEN_FIRST_SECONDS
            self._patient_since = now
        if now - self._last_tick > SUSPENDED_SECONDS:
            self._patient_since = now  # It was this machine that was away.
        self._last_tick = now
        self.mesh.beat()
        if self._drop_after is not None and now - self._patient_since >= self._drop_after:
            long_offline = self.mesh.roll_call.offline_for(self._drop_after, now)
            if vote_against_the_silent(replica, long_offline):
                self._patient_since = now

    def _rewind(self) -> None:
        """A spectator has no vote to bind it, so it can follow a move that the players then drop."""
        now = trio.current_time()
        if self.mesh and not self.replica.seats and now - self._last_rewind >= REWIND_SECONDS:
            self._last_rewind = now
            self.journal.rewrite(self.replica.rewind())
