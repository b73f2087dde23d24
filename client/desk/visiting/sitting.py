"""An entrant at their own table: getting into its match, and telling the desk how it stands."""

import secrets
from pathlib import PurePosixPath

from msgspec.structs import replace

from client.desk.visiting.visitor import VisitPlan
from client.frontend import LobbyScene, MatchScene
from client.play.own_seat import OwnSeat
from client.play.restoring import has_genesis
from client.play.session import Session
from client.storage.data_folder import DataFolder
from client.tables.lobbies.guest import Destination, take_seat
from client.tables.lobbies.host import HostLobby, TablePlan
from client.tables.lobbies.venue import Venue, open_venue
from client.tables.rematches import play_match
from protocol.exchange.desk_frames import Glimpse, Sitting
from protocol.exchange.invite import SECRET_BYTES, Invite
from protocol.tournament.table import Table


def own_seat_at(table: Table) -> OwnSeat | None:
    """If its match has begun on this computer."""
    home, fixture = DataFolder(), table.reservation.terms.fixture
    assert fixture
    return next(filter(has_genesis, (OwnSeat(home, *found) for found in home.seats_at(fixture))), None)


class TableVisit:
    """One go at a table: back to the `seat`, in by the `invite`, or with neither as its host."""

    def __init__(
        self, plan: VisitPlan, table: Table, seating_file: str, seat: OwnSeat | None, invite: Invite | None
    ) -> None:
        self.table, self.seat = table, seat
        self.session = Session(plan.front_end())
        self.secret = (
            seat.saved.invite_secret
            if seat
            else invite.secret
            if invite
            else secrets.token_bytes(SECRET_BYTES)
        )
        self._plan, self._invite = plan, invite
        self._seating_file = PurePosixPath(seating_file).name
        self._venue: Venue | None = None

    async def play(self, session: Session) -> None:
        config = self._plan.network
        if self.seat and (before := self.seat.saved.network):
            config = replace(config, listen=before.listen, may_move=True)
        async with open_venue(session, self.secret, config, self._plan.options) as self._venue:
            is_return = self.seat is not None
            if self.seat:
                await self._venue.endpoint.reach_out()
            else:
                self.seat, is_return = await self._sit_down(self._venue)
            await play_match(self._venue, self.seat, is_return=is_return)

    async def _sit_down(self, venue: Venue) -> tuple[OwnSeat, bool]:
        reservation = self.table.reservation
        name = self.table.names[reservation.keys.index(venue.endpoint.key)]
        if invite := self._invite:
            host = Destination(invite.addresses, invite.pin, invite.secret)
            return await take_seat(venue, host, name, reservation=reservation)
        await venue.endpoint.reach_out()
        plan = TablePlan(
            reservation.terms,
            len(self.table.keys),
            starts_when_full=True,
            reservation=reservation,
            seating_file=self._seating_file,
        )
        return await HostLobby(venue, plan, name).run(), False

    def sitting(self) -> Sitting | None:
        """None until there is a lobby or a match to which others could come."""
        scene, place = self.session.scene, self.table.place
        if not (scene and self._venue):
            return None
        own = self._venue.endpoint.invite()
        if isinstance(scene, LobbyScene):
            absent = tuple(
                seat for seat, name in enumerate(self.table.names) if name in (scene.missing or ())
            )
            return Sitting(Glimpse(place, False, absent), (self._invite or own).code())
        return Sitting(_glimpse_of(scene, self.table), own.code())


def _glimpse_of(scene: MatchScene, table: Table) -> Glimpse:
    return Glimpse(
        table.place,
        has_begun=True,
        absent=tuple(seat for seat, person in enumerate(scene.people) if person.link == "offline"),
        turn=scene.view.state.turn if scene.view else 0,
        waiting_for=scene.waiting_for,
        seconds_left=tuple(round(face.seconds_left) for face in scene.clocks),
    )
