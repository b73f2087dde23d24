"""What anyone can do at a desk: follow the records, see the standings, and watch a table."""

from collections.abc import Awaitable, Callable
from functools import partial
from math import inf

import trio
from msgspec import Struct
from msgspec.structs import replace

from client.desk.hall.attending import TICK_SECONDS, Attendant
from client.desk.hall.pages import headline_of, news_of, pages_of
from client.desk.hall.scene import Hall, HallScene
from client.errors import BadInput, Failure
from client.frontend import FrontEnd
from client.play.options import PlayOptions
from client.play.session import Session, first_of, run_within
from client.tables.asking import say_aside
from client.tables.guest import spectate
from client.tables.tickets import Patience
from client.tournament import exports, report
from p2p.desk.visit import Visit
from p2p.errors import LobbyClosed, NetworkError
from p2p.links.endpoint import open_endpoint
from p2p.links.inbox import Inbox
from p2p.local.config import NetworkConfig
from protocol.desk.floor import invite_to
from protocol.desk.record_copy import RecordCopy
from protocol.errors import ProtocolError, TooNew
from protocol.exchange.invite import Invite
from protocol.identity import Identity
from protocol.tournament.event import Tournament
from protocol.tournament.table import Table

CATCHING_UP_SECONDS = 4.0
"""How long the desk has to bring a visitor up to date, before it goes by the records that it holds."""

Errand = Callable[[], Awaitable[object]]
"""What a visitor leaves the hall for."""


class VisitPlan(Struct, frozen=True):
    invite: Invite
    network: NetworkConfig
    """For the tables at which one plays."""
    options: PlayOptions
    hall: Hall
    front_end: Callable[[], FrontEnd]
    """A new one for each match."""
    patience: Patience

    @property
    def dialing_only(self) -> NetworkConfig:
        """For the desk, and for a table that is watched."""
        return NetworkConfig(None, relays=self.network.relays)


class Visitor:
    """An onlooker. An entrant is one too, with more to do."""

    HELP = "watch N follows table N. standings, tables and rulings show those."

    def __init__(self, plan: VisitPlan, identity: Identity) -> None:
        self.plan = plan
        self.copy = RecordCopy(plan.invite.pin)
        self.attendant = Attendant(plan.hall, self.scene, self.obey)
        self.is_done = False
        self.key = identity.key.hex()
        self._identity = identity
        self._has_charter = trio.Event()
        self._in_touch = trio.CancelScope()
        self._caught_up = trio.Event()
        self._has_explained = False
        self._errand: Errand | None = None
        self._trouble: Exception | None = None

    @property
    def tournament(self) -> Tournament:
        assert self.copy.tournament
        return self.copy.tournament

    @property
    def has_caught_up(self) -> bool:
        return self._caught_up.is_set()

    async def run(self) -> None:
        invite, config = self.plan.invite, self.plan.dialing_only
        async with (
            open_endpoint(Inbox(), self._identity, invite.role, invite.secret, config) as endpoint,
            trio.open_nursery() as nursery,
        ):
            self.visit = Visit(endpoint, invite, self.hear)
            is_return, patience = self.copy.tournament is not None, self.plan.patience
            is_patient = is_return and patience.given is None
            nursery.start_soon(self._keep_in_touch, inf if is_patient else patience.seconds())
            if not is_return:
                await self._has_charter.wait()
                self._raise_any_trouble()
            with trio.move_on_after(CATCHING_UP_SECONDS):
                await self._caught_up.wait()
            self.begin(nursery)
            while await self.attendant.run(self._may_leave_hall) and self._errand:
                await self._errand()
            nursery.cancel_scope.cancel()

    def begin(self, nursery: trio.Nursery) -> None:
        """Once the charter is known."""

    def hear(self, number: int, document: bytes) -> None:
        if self.copy.hear(number, document):
            self.keep(number, document)
            if self.has_caught_up:
                self.attendant.tell(news_of(self.tournament, self.tournament.acts[number]))
        self._has_charter.set()
        if self.visit.reply and number >= max(self.visit.reply.records, len(self.copy.hashes)):
            self._caught_up.set()
            if self.tournament.is_finished:
                self._in_touch.cancel()

    def keep(self, number: int, document: bytes) -> None:
        """An onlooker stores nothing."""

    def failure_for(self, fault: ProtocolError) -> Exception:
        if isinstance(fault, TooNew):
            return BadInput(str(fault))
        return Failure(f"The desk cannot be trusted. Its record {self.visit.heard + 1} is refused: {fault}.")

    def next_errand(self) -> Errand | None:
        view = self.visit.reply.view if self.visit.reply else None
        table = self.tournament.tables.get(self.visit.slip.watches or (0, 0, 0))
        if table and not table.is_open:
            self.attendant.warn(f"The match at {table} is over.")
            self.visit.say(watches=None)
        elif (
            table
            and view
            and view.place == table.place
            and (invite := invite_to(table.reservation.keys, view.invite, "spectator"))
        ):
            self.visit.say(watches=None)
            return partial(self.watch, invite)
        return None

    def is_called_away(self) -> bool:
        """From watching a table."""
        return False

    async def watch(self, invite: Invite) -> bool:
        """Returns whether the table could be reached, and was left in the ordinary way."""
        game = partial(spectate, invite, self.plan.dialing_only, replace(self.plan.options, autoplay=None))
        return await self.step_out(Session(self.plan.front_end()), game, self.is_called_away)

    async def step_out(
        self, session: Session, game: Callable[[Session], Awaitable[object]], must_end: Callable[[], bool]
    ) -> bool:
        """To a table, until its session ends or `must_end`. Returns whether it ended by itself."""
        has_ended = False

        async def look_on() -> None:
            while True:
                await trio.sleep(TICK_SECONDS)
                if must_end():
                    nursery.cancel_scope.cancel()

        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(look_on)
                await run_within(session, game)
                has_ended = True
                nursery.cancel_scope.cancel()
        except* LobbyClosed:
            pass  # The hall says whether the table was called off, or is tried again.
        except* NetworkError as troubles:
            self.attendant.warn(" ".join(str(first_of(troubles)).split()))
        return has_ended

    def obey(self, line: str) -> None:
        match line.lower().split():
            case ["watch", number] if number.isdecimal():
                self.ask_to_watch(int(number[:5]))
            case ["help"]:
                self.attendant.tell(self.HELP)
            case _:
                raise BadInput(f"{line[:40]!r} is no command here. {self.HELP}")

    def ask_to_watch(self, number: int) -> None:
        tournament = self.tournament
        tables = (t for t in tournament.open_tables if (t.round, t.number) == (tournament.round, number))
        if not (table := next(tables, None)):
            raise BadInput(f"No match is being played at table {number}.")
        self.visit.say(watches=table.place)

    def scene(self) -> HallScene:
        tournament = self.tournament
        return HallScene(
            tournament.charter.title,
            report.terms_of(tournament),
            self._desk_trouble() or self._table_awaited() or self.headline(),
            pages_of(tournament, self.visit.glimpses, own_key=self.key, can_watch=True),
            facts={
                place: exports.table_line(tournament, t)
                for place, t in tournament.tables.items()
                if self.follows(t)
            },
        )

    def follows(self, table: Table) -> bool:
        return True

    def headline(self) -> str:
        tournament = self.tournament
        if tournament.is_finished or tournament.open_tables:
            return headline_of(tournament)
        return f"{headline_of(tournament)} Waiting for the organiser."

    def _table_awaited(self) -> str:
        place = self.visit.slip.watches
        return f"You will be shown table {place[1]} as soon as it is open." if place else ""

    def _desk_trouble(self) -> str:
        reply = self.visit.reply
        if self.tournament.is_finished:
            return ""
        if reply is None:
            return "The desk is away, or has closed. Matches go on, and you will be back as soon as it is."
        if reply.records < len(self.copy.hashes):
            return (
                "The desk has lost records that it signed. Its organiser should put back the newest folder."
            )
        return ""

    def _may_leave_hall(self) -> bool:
        self._raise_any_trouble()
        is_over = self.tournament.is_finished and not self.plan.patience.is_attended
        self._errand = None if self.is_done or is_over else self.next_errand()
        return self.is_done or is_over or self._errand is not None

    def _raise_any_trouble(self) -> None:
        if self._trouble:
            raise self._trouble

    async def _keep_in_touch(self, patience: float) -> None:
        """What goes wrong waits for the hall, so that it spoils no match."""
        with self._in_touch:
            try:
                await self.visit.run(patience, self._explain_wait)
            except NetworkError as trouble:
                self._trouble = trouble
            except ProtocolError as fault:
                self._trouble = self.failure_for(fault)
        self._has_charter.set()
        self._caught_up.set()
        await self.visit.leave()

    def _explain_wait(self, trouble: NetworkError) -> None:
        if self.copy.tournament is None and not self._has_explained:
            self._has_explained = True
            say_aside(f"{trouble}\nStill trying, in case the desk is not open yet. Ctrl-C stops.")
