"""A player's whole tournament: entering, being taken to each table, and handing in the results."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from math import inf

import trio
from msgspec.structs import replace

from client.desk.hall.attending import TICK_SECONDS
from client.desk.hall.pages import headline_of
from client.desk.hall.scene import Choice, HallScene
from client.desk.visiting.handing_in import OwnResults
from client.desk.visiting.sitting import TableVisit, own_seat_at
from client.desk.visiting.visitor import Errand, Visitor, VisitPlan
from client.errors import BadInput, Failure
from client.frontend import Ending, Notice
from client.storage.data_folder import DataFolder
from client.storage.entries import OwnEntry
from client.text.nouns import count, listed
from client.tournament import exports, report
from client.tournament.folder import seating_name
from client.tournament.locking import FolderBusy, locked
from p2p.disk.durable import write_durably
from p2p.transport.backoff import Backoff
from protocol.desk.clerk import NOT_AT_THE_DESK
from protocol.desk.floor import invite_to
from protocol.desk.record_copy import TwoStories
from protocol.errors import ProtocolError
from protocol.exchange.desk_frames import Place
from protocol.exchange.invite import Invite
from protocol.lobby import playable_contents
from protocol.text import inert
from protocol.tournament.draw import pledge_of, share_of
from protocol.tournament.records import Act, Seating, Withdrawal
from protocol.tournament.table import Table
from protocol.versions import RELEASE

LINGERING_SECONDS = 20.0
"""At a table that is done with: to read its score sheet, or to hear its last moves."""
RETRY_SECONDS = (1.0, 20.0)


class Entrant(Visitor):
    HELP = f"{Visitor.HELP} play returns to your table. withdraw leaves the tournament."

    def __init__(self, plan: VisitPlan, name: str, scope: ExitStack, *, has_lost_key: bool) -> None:
        """`scope` holds the lock on the entry."""
        super().__init__(plan, DataFolder().identity)
        self.entry: OwnEntry | None = None
        self._name, self._has_lost_key, self._scope = name, has_lost_key, scope
        self._results = OwnResults(self.attendant.warn)
        self._done_with: set[Place] = set()
        self._stepped_away: set[Place] = set()
        self._pauses, self._not_before = Backoff(*RETRY_SECONDS), 0.0
        self._noted: Ending | None = None
        self._note = ""

    def open_entry(self, entry: OwnEntry) -> None:
        """The records that were kept are read as far as they are sound. The desk sends the rest again."""
        try:
            self._scope.enter_context(locked(entry.folder, 0))
        except FolderBusy:
            raise Failure(
                "You are in this tournament already, in another Saltledger. Quit that first."
            ) from None
        self.entry = entry
        with suppress(ProtocolError):
            for number, document in entry.records():
                self.copy.hear(number, document)

    def remember(self, *, is_over: bool) -> None:
        if self.entry and self.copy.tournament:
            title, plan = self.tournament.charter.title, self.plan
            self.entry.write(title, plan.invite.code(), plan.network.mailboxes, is_over=is_over)

    def keep(self, number: int, document: bytes) -> None:
        if self.entry is None:
            self.open_entry(OwnEntry(self.tournament.id))
        assert self.entry
        write_durably(self.entry.record_path(number), document)
        if self.has_caught_up:
            self._react_to(self.tournament.acts[number])

    def _react_to(self, act: Act) -> None:
        tournament = self.tournament
        match act:
            case Seating(tables=tables) if (
                len(tables) == len(tournament.tables) and self.key in tournament.active
            ):
                if self.key not in (tournament.shares or ()):
                    self.attendant.warn(
                        "Your share had no part in the first round's draw, so you cannot vouch for it."
                    )
            case Withdrawal(self.key, reason) if reason != NOT_AT_THE_DESK:
                self.visit.say(is_leaving=True)  # To stay would be to ask to come back.

    def failure_for(self, fault: ProtocolError) -> Exception:
        if not (isinstance(fault, TwoStories) and self.entry):
            return super().failure_for(fault)
        other = self.entry.record_path(fault.number, "-other")
        write_durably(other, fault.document)
        return Failure(
            f"The desk tells two stories: {fault}. These files prove it: "
            f"{self.entry.record_path(fault.number)} and {other}"
        )

    def begin(self, nursery: trio.Nursery) -> None:
        charter = self.tournament.charter
        if bytes.fromhex(charter.content) not in playable_contents(charter.rules):
            raise BadInput(
                f"Its rules or cards are not those of Saltledger {RELEASE}. Install the organiser's release."
            )
        self.plan.options.check_allowed(charter)
        self.remember(is_over=False)
        for table in filter(self.follows, self.tournament.tables.values()):
            self._note_progress(table)
        pledge = pledge_of(self._identity, self.tournament.id)
        self.visit.say(
            name=self._name,
            has_lost_key=self._has_lost_key,
            pledge=(bytes.fromhex(pledge.commitment), bytes.fromhex(pledge.signature)),
        )
        nursery.start_soon(self._keep_slip_up_to_date)

    async def _keep_slip_up_to_date(self) -> None:
        while True:
            tournament, visit = self.tournament, self.visit
            # The closing is on disk by now, so a second one would be caught.
            share = bytes.fromhex(share_of(self._identity, tournament.id)) if tournament.is_drawing else None
            holding, visit.file = self._results.to_hand_in(tournament)
            visit.say(share=share, holding=holding)
            if visit.reply and visit.reply.note not in ("", self._note):
                self._note = visit.reply.note
                self.attendant.warn(self._note)
            self.is_done |= visit.slip.is_leaving and self.key not in tournament.active
            await trio.sleep(TICK_SECONDS)

    def follows(self, table: Table) -> bool:
        return bytes.fromhex(self.key) in table.reservation.keys

    def _note_progress(self, table: Table) -> None:
        if (seat := own_seat_at(table)) and seat.saved.progress != "unfinished":
            self._done_with.add(table.place)
            if seat.saved.progress in ("finished", "halted"):
                self._results.add(table, seat)

    def _own_table(self) -> Table | None:
        table = self.tournament.open_table_of(self.key)
        return table if table and self.follows(table) and table.place not in self._done_with else None

    def _invite_to(self, table: Table) -> Invite | None:
        call = self.visit.reply.call if self.visit.reply else None
        return invite_to(table.reservation.keys, call.invite) if call and call.place == table.place else None

    def is_called_away(self) -> bool:
        table = self._own_table()
        return table is not None and table.place not in self._stepped_away

    def next_errand(self) -> Errand | None:
        table, call = self._own_table(), self.visit.reply.call if self.visit.reply else None
        if not (table and self.is_called_away()) or self.visit.slip.is_leaving:
            return super().next_errand()
        if trio.current_time() < self._not_before:
            return None
        seat, invite = own_seat_at(table), self._invite_to(table)
        is_to_host = call is not None and call.place == table.place and not call.invite
        if not (seat or invite or is_to_host):
            return None
        return partial(
            self._play, TableVisit(self.plan, table, seating_name(self.tournament, table), seat, invite)
        )

    async def _play(self, going: TableVisit) -> None:
        table, session = going.table, going.session
        others = [name for name, key in zip(table.names, table.keys, strict=True) if key != self.key]
        title = report.round_title(self.tournament, table.round)
        again = "The table was called off, and is seated again. " if table.attempt > 1 else ""
        session.tell(Notice(f"{again}{title}, table {table.number}, with {listed(others)}.", rings=True))
        ended_by_itself = await self.step_out(session, going.play, self._watch_over(going))
        self.visit.say(sitting=None)
        self._note_ending(going)
        if ended_by_itself and table.place not in self._done_with:
            self._stepped_away.add(table.place)
            self.is_done = not self.plan.patience.is_attended and session.ending is None
        elif going.seat:
            self._pauses.reset()
        else:
            self._not_before = trio.current_time() + self._pauses.next()

    def _note_ending(self, going: TableVisit) -> None:
        ending, table = going.session.ending, going.table
        if ending and going.seat and table.place not in self._done_with and ending is not self._noted:
            self._noted = ending
            if ending.kind == "claimed":
                self._results.add(table, going.seat)
            self._note_progress(table)

    def _watch_over(self, going: TableVisit) -> Callable[[], bool]:
        """Gives what reports on the table at each tick, and says whether to leave it."""
        table, session, leaves_at = going.table, going.session, inf
        told = set(self._news_at(going))

        def must_leave() -> bool:
            nonlocal leaves_at
            self.visit.say(sitting=going.sitting())
            self._note_ending(going)
            for text in self._news_at(going):
                if text not in told:
                    told.add(text)
                    session.tell(Notice(inert(text)))
            if table.status in ("dissolved", "void"):
                return True
            if going.seat is None:
                invite = self._invite_to(table)
                return not table.is_open or (invite is not None and invite.secret != going.secret)
            is_wanted_elsewhere = self._own_table() not in (None, table)
            if leaves_at == inf and (is_wanted_elsewhere or not (table.is_open or session.ending)):
                leaves_at = trio.current_time() + LINGERING_SECONDS
                if is_wanted_elsewhere:
                    way = f"You go there in {LINGERING_SECONDS:.0f} seconds, or when you quit this one."
                    session.tell(Notice(f"Your next table is ready. {way}", rings=True))
            return trio.current_time() >= leaves_at

        return must_leave

    def _news_at(self, going: TableVisit) -> Iterator[str]:
        """What one who sits at a table should know of the tournament."""
        tournament = self.tournament
        if ruling := going.table.ruling:
            yield f"A ruling. {report.describe_act(tournament, ruling)} {ruling.reason}"
        if going.session.ending and self.plan.patience.is_attended:
            yield "Leave the table to see the standings. You stay in the tournament."
            yield headline_of(tournament) if tournament.is_finished else report.progress_of(tournament)

    def obey(self, line: str) -> None:
        match line.lower():
            case "play":
                self._stepped_away.clear()
            case "withdraw" if not self.visit.reply:
                raise Failure("The desk is away, and only it can record that. Quit, or try again later.")
            case "withdraw":
                self.visit.say(is_leaving=True)
            case _:
                super().obey(line)

    def scene(self) -> HallScene:
        scene, player = super().scene(), self.tournament.players.get(self.key)
        if not player or self.tournament.is_finished:
            return scene
        back = (
            [Choice("Return to your table", "play")]
            if self._own_table() and not self.is_called_away()
            else []
        )
        return replace(
            scene,
            notes=("Stay here, and you will be taken to your table with a bell.",)
            if self._may_be_seated()
            else (),
            choices=(*back, Choice("Withdraw…", "withdraw", needs_thought=True)),
            facts={"entrant": exports.entrant_line(player), **scene.facts},
        )

    def _may_be_seated(self) -> bool:
        tournament = self.tournament
        has_more = tournament.round < tournament.last_round or self.key in tournament.unseated
        return has_more and self.key in tournament.active and not self._own_table()

    def headline(self) -> str:
        tournament, table = self.tournament, self._own_table()
        standing = next((each for each in tournament.standings() if each.player.key == self.key), None)
        if tournament.is_finished and not standing:
            return super().headline()
        if not standing or (self.key in tournament.withdrawn and not tournament.is_finished):
            return "Waiting for the organiser to admit you."
        if table:
            return f"Going to table {table.number}." if self.is_called_away() else "Your table waits for you."
        if not tournament.round:
            return f"You are in. Waiting for the first round, with {count(len(tournament.active), 'player')}."
        if not (standing.played or standing.points):
            return super().headline()
        return f"{super().headline()} You are in place {standing.rank} of {len(tournament.players)}."
