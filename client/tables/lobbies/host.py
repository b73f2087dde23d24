"""The host's lobby."""

from collections.abc import Awaitable, Callable, Mapping
from itertools import takewhile

import trio
from msgspec import Struct

from client.bot_names import CAPTAINS, level_of_next
from client.errors import BadInput, Failure
from client.frontend import Admit, Arrival, Command, Dismiss, Invited, LobbyScene, Notice, Say, Word
from client.play.own_seat import OwnSeat, store_new_match
from client.storage.friends import Friends
from client.storage.saved_match import new_secrets
from client.system.shell import shell_word
from client.tables.lobbies.controller import LobbyController, clock_text, missing_from, notes_on, seat_in
from client.tables.lobbies.venue import Venue
from engine.content.loading import MIN_PLAYERS
from p2p.errors import NetworkError
from p2p.links.endpoint import LOOK_AROUND_SECONDS
from p2p.lobby.host import Company, LobbyHost
from protocol.exchange.frames import Begin
from protocol.exchange.invite import pin_of
from protocol.history.genesis import Terms, match_id_of
from protocol.lobby import Lobby, LobbyError, Member, Reservation
from protocol.peer.seat import bot_credentials, person_credentials
from protocol.text import inert


class TablePlan(Struct, frozen=True):
    terms: Terms
    size: int
    fill: int = 0
    bot_level: str = "steady"
    starts_when_full: bool = False
    reservation: Reservation | None = None
    matches: int = 1
    """In a series."""
    bots: Mapping[str, str] = {}
    """Those of the match before, with their levels."""
    company: Company | None = None
    seating_file: str = ""
    """The name of the file that the `reservation` came in."""

    @property
    def join_options(self) -> str:
        return f" --seating {shell_word(inert(self.seating_file))}" if self.seating_file else ""


class HostLobby(LobbyController):
    """The lobby as its host sees and commands it."""

    def __init__(self, venue: Venue, plan: TablePlan, name: str) -> None:
        friends, self._saved = Friends(venue.home.folder), new_secrets()
        super().__init__(venue.session, friends)
        host = person_credentials(name, venue.home.identity, self._saved.match_secret)
        try:
            lobby = Lobby(plan.terms, plan.size, Member.of(host), plan.reservation)
        except LobbyError as reason:
            raise BadInput(str(reason)) from None
        lobby.to_follow = venue.evening.to_follow
        self.hosting = LobbyHost(venue.endpoint, lobby, host, self)
        self.hosting.company = plan.company
        # A seating vouches for its keys, as a match together does.
        self.hosting.friends = plan.reservation.keys if plan.reservation else friends.keys
        self.hosting.starts_when_full = plan.starts_when_full
        self.invitations = venue.invitations
        self._venue, self._plan, self._endpoint = venue, plan, venue.endpoint
        self._levels: dict[str, str] = {}
        self._errand: Word | None = None
        """The slow command that is under way."""
        self._invited = Invited("", "")
        self._code_works = False
        self._notes: list[str] = []
        self._line_to_send = ""

    async def run(self) -> OwnSeat:
        """Until the match is signed and on disk."""
        plan = self._plan
        for name in (*plan.bots, *[None] * plan.fill):
            self.add_bot(name)
        async with self._session.obeying(self._obey) as self._nursery:
            if plan.company and not plan.company.starts_by_itself and self.invitations.is_on_internet:
                self._obey("new code")
            if plan.reservation:
                self._nursery.start_soon(self._look_out_for_rival, plan.reservation)
            begin = await self.hosting.run(self._record)
        self.invitations.close_seats()
        return OwnSeat(self._venue.home, match_id_of(begin.genesis.body), self._saved)

    async def _look_out_for_rival(self, reservation: Reservation) -> None:
        """Of two who host one table on one network, the one in the later seat gives way."""
        earlier = takewhile(lambda player: player[1] != self._endpoint.key, reservation.players)
        names = {pin_of(key): name for name, key in earlier}
        while True:
            await trio.sleep(LOOK_AROUND_SECONDS)
            tables = (each for each in self._endpoint.lan.sightings if each.beacon.host)
            if rival := next((names[each.pin] for each in tables if each.pin in names), None):
                way_on = f"saltledger join{self._plan.join_options}"
                self.warn(f"{rival} hosts this table too. Quit, and type: {way_on}")
                return await self._session.inbox.wake()

    def _record(self, begin: Begin) -> None:
        saved, members = self._saved, self.hosting.lobby.members
        saved.bots = {each.name: self._levels[each.name] for each in members if each.is_bot}
        saved.invite_secret, saved.network = self._endpoint.secret, self._endpoint.config
        saved.addresses = dict(enumerate(begin.addresses))
        store_new_match(self._venue.home, begin.genesis, saved, self._venue.save)

    def changed(self) -> None:
        is_alone = len(self.hosting.lobby.members) < MIN_PLAYERS and not self.hosting.awaited()
        if self._plan.company and is_alone and self._venue.options.is_unattended:
            raise Failure("Nobody is left to play the rest of the series.")
        for knock in self.hosting.knocks.values():
            self.look_over(knock.member.name, knock.member.key)
        # Half-way through an errand there may be new addresses and no code yet.
        invited, works = self.invitations.invited, self.invitations.code_works
        if not self._errand and (invited, works) != (self._invited, self._code_works):
            if invited != self._invited:
                self._news.insert(0, invited)
            self._invited, self._code_works = invited, works
            more = self._plan.join_options
            self._notes, self._line_to_send = (
                self.invitations.notes(more),
                self.invitations.line_to_send() + more,
            )
        super().changed()

    def add_bot(self, name: str | None = None) -> None:
        lobby = self.hosting.lobby
        level = level_of_next(self._plan.bot_level, [each.name for each in lobby.members if each.is_bot])
        name = name or lobby.free_bot_name(CAPTAINS.get(level))
        self._levels[name] = self._plan.bots.get(name, level)
        self.hosting.add_bot(bot_credentials(name, self._saved.match_secret))

    def scene(self) -> LobbyScene:
        roster, company = self.hosting.lobby.roster(), self._plan.company
        is_rematch = company is not None and company.starts_by_itself
        return LobbyScene(
            rules=roster.terms.rules,
            deck=roster.terms.deck,
            size=roster.size,
            people=self.people_seen_in(roster, set(self.hosting.own)),
            seat=seat_in(roster, self._endpoint.key),
            is_host=True,
            invite=self._invited.code,
            watch_invite=self._invited.watch,
            notes=(*self._notes, *notes_on(roster.terms)),
            arrivals=tuple(
                Arrival(knock.member.name, knock.phrase) for knock in self.hosting.knocks.values()
            ),
            starts_when_full=self.hosting.starts_when_full or is_rematch,
            can_open_port=self._endpoint.can_open_port and not self._errand,
            short_code=self._invited.short or "",
            short_watch_code=self._invited.short_watch or "",
            line_to_send=self._line_to_send,
            is_on_internet=self.invitations.is_on_internet,
            night=self._venue.evening.night,
            clock=clock_text(roster.terms),
            join_options=self._plan.join_options,
            missing=missing_from(roster, self._plan.reservation),
            awaited=tuple(company.names[key] for key in self.hosting.awaited())
            if company and is_rematch
            else (),
        )

    def _obey(self, command: Command) -> None:
        try:
            match command:
                case "start":
                    self.hosting.start()
                case "add bot":
                    self.add_bot()
                case "open port" | "internet" | "new code" if self._errand:
                    self.warn(f'Wait a moment: "{self._errand}" is still under way.')
                case "open port" if self._endpoint.can_open_port:
                    self._run_errand(command, "Asking your router to open a port...", self._open_port)
                case "internet" if not self.invitations.is_on_internet:
                    self.invitations.is_on_internet = True
                    self._run_errand(command, "Getting a code...", self.invitations.go_on_internet)
                case "new code" if self.invitations.is_on_internet:
                    self._run_errand(command, "Getting a new code...", self.invitations.new_codes)
                case Admit(name):
                    self.hosting.admit(name)
                case Dismiss(name):
                    self.hosting.dismiss(name)
                case Say(text):
                    if self.fits_in_chat(text):
                        self.hosting.say(text)
                case _:
                    self.warn("That cannot be done in this lobby.")
        except LobbyError as reason:
            self.warn(str(reason))

    def _run_errand(self, name: Word, notice: str, errand: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await errand()
            except NetworkError as trouble:
                self.warn(str(trouble))
            self._errand = None
            await self._session.inbox.wake()

        self._errand = name
        self.tell(Notice(notice))
        self._nursery.start_soon(run)

    async def _open_port(self) -> None:
        await self._endpoint.open_port()
        self.tell(Notice("The port is open. Send far friends the new invite."))
