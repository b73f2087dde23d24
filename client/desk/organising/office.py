"""An open desk: the one task that feeds the clerk, signs what is due, and tells everyone."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

import trio

from client.desk.hall.attending import Attendant
from client.desk.hall.pages import news_of
from client.desk.hall.scene import Hall
from client.desk.organising.kept_folder import KeptFolder
from client.desk.organising.orders import Orders
from client.desk.organising.results import Results
from client.desk.organising.view import DeskView
from client.desk.organising.whereabouts import at_the_same_port, remember_where, where_it_was
from client.errors import BadInput, Failure
from client.play.session import run_alone
from client.storage.data_folder import DataFolder
from client.system.descriptors import allow_open_files
from client.system.workers import worker_pool
from client.tables.lobbies.invitations import Invitations
from client.tournament.locking import FolderBusy, locked
from p2p.desk.counter import CAPACITY, Counter
from p2p.links.endpoint import Endpoint, open_endpoint
from p2p.links.inbox import Inbox
from p2p.local.config import NetworkConfig
from protocol.desk.clerk import Clerk, Policy
from protocol.errors import ProtocolError
from protocol.exchange.frames import LinkRole
from protocol.exchange.invite import SECRET_BYTES
from protocol.text import inert
from protocol.tournament.event import Tournament

MOST_WORKERS = 2
"""That verify matches. Each is a process of about 50 MB."""
CLOSING_SECONDS = 15.0
"""How long a desk that closes by itself waits for its visitors to take the last records."""
_SPARE_FILES = 256


class Office:
    def __init__(
        self,
        folder: KeptFolder,
        policy: Policy,
        endpoint: Endpoint,
        hall: Hall,
        nursery: trio.Nursery,
        workers: Executor,
    ) -> None:
        self._folder, self._endpoint, self._nursery = folder, endpoint, nursery
        self._clerk = Clerk(folder.tournament, policy, trio.current_time())
        self._counter = Counter(endpoint, nursery)
        self._attendant = Attendant(hall, lambda: self._view.scene(), self._obey)
        self._results = Results(folder, self._clerk, self._counter, workers, self._attendant.warn)
        self._invitations = Invitations(endpoint, nursery, self._attendant.tell)
        self._view = DeskView(self._clerk, self._invitations, self._results.evidence)
        self._old_records = folder.tournament.next_number - 1
        self._closes_at: float | None = None

    async def run(self, before: NetworkConfig | None) -> None:
        """Until the organiser quits or, with `start_at`, the tournament is over."""
        endpoint = self._endpoint
        if before and before.listen != endpoint.config.listen:
            self._attendant.warn("The desk has moved, so the players need its new code.")
        self._nursery.start_soon(self._counter.run, self._objection)
        endpoint.announce(desk=self._folder.tournament.charter.title)
        await self._invitations.open()
        remember_where(self._folder.tournament.id, endpoint.config)
        if not endpoint.config.relays:
            self._attendant.tell(_reach_of(endpoint))
        await self._attendant.run(self._work)

    def _objection(self, key: bytes, role: LinkRole) -> str | None:
        tournament = self._folder.tournament
        if role == "spectator":
            return "A player's key cannot be used to watch." if key.hex() in tournament.players else None
        waiting = sum(each not in tournament.players for each in self._counter.player_keys)
        return self._clerk.door.objection(tournament, key.hex(), waiting, trio.current_time())

    def _work(self) -> bool:
        clerk, counter = self._clerk, self._counter
        try:
            self._folder.refresh()
            self._sign_what_is_due()
        except FolderBusy:
            pass  # It is still due at the next tick.
        except ProtocolError as error:
            if not clerk.policy.is_automatic:
                raise Failure(f"The desk cannot go on: {error}.") from error
            clerk.policy.is_automatic = False
            self._attendant.warn(f"The desk has stopped running by itself: {error}.")
        self._look()
        for key, reason in clerk.unwelcome.items():
            counter.turn_away(key, reason)
        self._results.take_new(self._nursery)
        self._publish(clerk.tournament)
        counter.serve(clerk.reply_to, clerk.board)
        if not (clerk.tournament.is_finished and clerk.policy.start_at):
            return False
        self._closes_at = self._closes_at or trio.current_time() + CLOSING_SECONDS
        return counter.is_empty or trio.current_time() >= self._closes_at

    def _look(self) -> None:
        self._clerk.look(self._folder.tournament, self._counter.slips, trio.current_time())

    def _sign_what_is_due(self) -> None:
        self._look()
        while acts := self._clerk.due():
            with self._folder.signing() as organiser:
                if organiser.tournament is self._clerk.tournament:  # Or another command has just added to it.
                    organiser.record(*acts)
            self._look()

    def _publish(self, tournament: Tournament) -> None:
        for number in range(self._counter.records + 1, tournament.next_number):
            self._counter.add_record(self._folder.document(number))
            if number > self._old_records:
                self._attendant.tell(news_of(tournament, tournament.acts[number]))

    def _obey(self, line: str) -> None:
        if line.lower() == "new code":
            if not self._invitations.is_on_internet:
                raise BadInput("There is no short code. Open the desk with --internet for one.")
            self._nursery.start_soon(self._invitations.new_codes)
            return
        try:
            with self._folder.signing() as organiser:
                self._look()
                orders = Orders(self._clerk, organiser, self._attendant.tell, self._counter.turn_away)
                if acts := orders.acts_for(line):
                    organiser.record(*acts)
        except ProtocolError as error:
            raise Failure(f"Nothing was recorded: {error}.") from error


def _reach_of(endpoint: Endpoint) -> str:
    if not endpoint.is_on_a_network:
        return "The desk can be reached from this computer only."
    return "Players on this network need no code. For far players, open the desk with --internet."


def run_desk(
    path: Path, policy: Policy, hall: Hall, network_after: Callable[[NetworkConfig | None], NetworkConfig]
) -> Tournament:
    """`network_after` is given how the desk was reached before. Returns the tournament as it is left."""
    with ExitStack() as scope:
        try:
            scope.enter_context(locked(path, 0, purpose="-desk"))
        except FolderBusy:
            raise Failure(f"The desk of {inert(str(path))} is open already.") from None
        folder, identity = KeptFolder(path), DataFolder().identity
        before = where_it_was(folder.tournament.id)
        config = at_the_same_port(network_after(before), before)
        secret = identity.secret_for("desk", bytes.fromhex(folder.tournament.id))[:SECRET_BYTES]
        allow_open_files(sum(CAPACITY.links.values()) + CAPACITY.handshakes + _SPARE_FILES)
        workers = scope.enter_context(worker_pool(min(os.cpu_count() or 1, MOST_WORKERS), is_abandoned=True))

        async def serve() -> None:
            async with (
                open_endpoint(Inbox(), identity, "player", secret, config) as endpoint,
                trio.open_nursery() as nursery,
            ):
                await Office(folder, policy, endpoint, hall, nursery, workers).run(before)
                nursery.cancel_scope.cancel()

        run_alone(serve)
        return folder.tournament
