"""Opening a table."""

import secrets
from pathlib import Path

from msgspec import Struct

from client.errors import BadInput
from client.frontend import Admit, Arrival, Command, Dismiss, FrontEnd, Invited, LobbyScene, Notice, Say
from client.home import Home, MatchSecrets
from client.online.lobby_room import LobbyRoom, invitation, notes_on, people_in, seat_in
from client.session import Session, run_session
from client.sitting import Manner, new_secrets, sit_down, store_new_match
from p2p.addresses import describe_reach
from p2p.errors import NetworkTrouble
from p2p.hosting import Hosting
from p2p.inbox import Errand
from p2p.journal import check_can_create
from p2p.reach import Reach
from p2p.station import Station, open_station
from protocol.address import Address
from protocol.genesis import Terms, match_id_of
from protocol.invite import SECRET_BYTES
from protocol.lobby import Lobby, Member, Reservation, Unwelcome
from protocol.seat import Credentials, bot_credentials, person_credentials
from protocol.wire import Begin


class TablePlan(Struct, frozen=True):
    terms: Terms
    size: int
    fill: int = 0
    bot_level: str = "steady"
    starts_when_full: bool = False
    reservation: Reservation | None = None


class _HostRoom(LobbyRoom):
    def __init__(
        self, session: Session, station: Station, lobby: Lobby, host: Credentials, kept: MatchSecrets
    ) -> None:
        super().__init__(session)
        self.hosting = Hosting(station, lobby, host, self)
        self._station = station
        self._kept = kept
        self._is_asking_router = False
        self._addresses: tuple[Address, ...] = ()
        self._invited = Invited("", "")
        self._reach_notes: list[str] = []
        session.obey = self._obey

    def invite(self) -> None:
        self._addresses = self._station.addresses
        self._invited = invitation(self._station)
        self._reach_notes = [describe_reach(self._addresses)]
        if self._station.is_on_a_network:
            self._reach_notes.append('Friends on this network need no invite: they type "saltledger join".')
        self.tell(self._invited)

    def changed(self) -> None:
        if self._station.addresses != self._addresses:
            self.invite()
        super().changed()

    def add_bot(self) -> None:
        self.hosting.add_bot(bot_credentials(self.hosting.lobby.free_bot_name(), self._kept.match_secret))

    def scene(self) -> LobbyScene:
        roster = self.hosting.lobby.roster()
        return LobbyScene(
            rules=roster.terms.rules,
            deck=roster.terms.deck,
            size=roster.size,
            people=people_in(roster, set(self.hosting.own)),
            seat=seat_in(roster, self._station.switchboard.identity.key),
            is_host=True,
            invite=self._invited.code,
            watch_invite=self._invited.watch,
            notes=(*self._reach_notes, *notes_on(roster.terms)),
            arrivals=tuple(
                Arrival(knock.member.name, knock.phrase) for knock in self.hosting.knocks.values()
            ),
            starts_when_full=self.hosting.starts_when_full,
            can_open_port=self._station.can_open_port and not self._is_asking_router,
        )

    def _obey(self, command: Command) -> None:
        try:
            match command:
                case "start":
                    self.hosting.start()
                case "add bot":
                    self.add_bot()
                case "open port" if self._station.can_open_port and not self._is_asking_router:
                    self._is_asking_router = True
                    self.tell(Notice("Asking your router to open a port..."))
                    self._station.switchboard.nursery.start_soon(self._open_port)
                case Admit(name):
                    self.hosting.admit(name)
                case Dismiss(name):
                    self.hosting.dismiss(name)
                case Say(text):
                    if self.fits_in_chat(text):
                        self.hosting.say(text)
                case _:
                    self.warn("That cannot be done in this lobby.")
        except Unwelcome as reason:
            self.warn(str(reason))

    async def _open_port(self) -> None:
        try:
            await self._station.open_port()
            self.tell(Notice("The port is open. Send far friends the new invite."))
        except NetworkTrouble as trouble:
            self.warn(str(trouble))
        self._is_asking_router = False
        await self._session.inbox.post(Errand(lambda: None))  # Wakes the lobby, which shows the news.


def host_match(
    front_end: FrontEnd, plan: TablePlan, reach: Reach, manner: Manner, *, name: str | None, save: Path | None
) -> None:
    manner.check_allowed(plan.terms)
    home, kept = Home(), new_secrets()
    kept.invite_secret = secrets.token_bytes(SECRET_BYTES)
    host = person_credentials(home.name_at_table(name), home.identity, kept.match_secret)
    check_can_create(save or home.new_match_path(plan.terms.rules))
    try:
        lobby = Lobby(plan.terms, plan.size, Member.of(host), plan.reservation)
    except Unwelcome as reason:
        raise BadInput(str(reason)) from None

    async def game(session: Session) -> None:
        async with open_station(session.inbox, home.identity, "player", kept.invite_secret, reach) as station:
            room = _HostRoom(session, station, lobby, host, kept)
            troubles = await station.reach_out()
            room.invite()
            for trouble in troubles:
                room.warn(trouble)
            for _ in range(plan.fill):
                room.add_bot()
            room.hosting.starts_when_full = plan.starts_when_full

            def record(begin: Begin) -> None:
                kept.bots = {member.name: plan.bot_level for member in lobby.members if member.is_bot}
                kept.reach, kept.addresses = station.reach, dict(enumerate(begin.addresses))
                store_new_match(home, begin.genesis, kept, save)

            match_id = match_id_of((await room.hosting.run(record)).genesis.body)
            with home.seat_lock(match_id):
                await sit_down(session, home, match_id, kept, manner, station)

    run_session(front_end, game)
