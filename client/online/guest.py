"""Joining a table, or watching one."""

import secrets
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import Struct

from client.display import is_terminal
from client.errors import BadInput, Failure
from client.frontend import Command, FrontEnd, LobbyScene, Say
from client.home import Home, MatchSecrets
from client.online.lobby_room import LobbyRoom, invitation, notes_on, people_in, seat_in
from client.session import Session, run_session
from client.sitting import Manner, new_secrets, sit_down, store_new_match
from p2p.joining import Joining
from p2p.journal import check_can_create
from p2p.reach import Reach
from p2p.station import Station, open_station
from protocol.address import Address
from protocol.errors import Malformed
from protocol.genesis import match_id_of
from protocol.identity import Identity
from protocol.invite import Invite, read_invite
from protocol.lobby import Reservation
from protocol.seat import Credentials, person_credentials


class Table(Struct, frozen=True):
    """Where a guest is going. A table that was found on the LAN comes with no secret."""

    addresses: tuple[Address, ...]
    pin: bytes
    secret: bytes = b""


def typed_invite(words: Sequence[str]) -> Invite:
    try:
        return read_invite(" ".join(words))
    except Malformed as error:
        raise BadInput(str(error)) from None


def _say_we_are_dialing() -> None:
    """There is no screen until the table answers, and a wrong address takes seconds to fail."""
    if is_terminal():
        click.echo("Reaching the table...", err=True)


class _GuestRoom(LobbyRoom):
    def __init__(
        self,
        session: Session,
        station: Station,
        guest: Credentials | None,
        manner: Manner,
        reservation: Reservation | None = None,
    ) -> None:
        super().__init__(session)
        self.joining = Joining(station, guest, self, reservation)
        self._key = station.switchboard.identity.key
        self._manner = manner
        session.obey = self._obey

    def scene(self) -> LobbyScene:
        roster = self.joining.roster
        if roster is None:
            note = f"Waiting for the host to admit you. You should both see the phrase: {self.joining.phrase}"
            return LobbyScene("", "", 0, (), None, is_host=False, notes=(note,))
        terms = roster.terms
        self._manner.check_allowed(terms)
        people, seat = people_in(roster, {self._key}), seat_in(roster, self._key)
        return LobbyScene(
            terms.rules, terms.deck, roster.size, people, seat, False, notes=tuple(notes_on(terms))
        )

    def _obey(self, command: Command) -> None:
        roster = self.joining.roster
        if not (isinstance(command, Say) and roster and seat_in(roster, self._key) is not None):
            self.warn("That cannot be done from here before the match begins.")
        elif self.fits_in_chat(command.text):
            self.joining.say(command.text)


class _Pledge:
    """Stores the secrets under the id of each genesis before it is signed, and under no more than one."""

    def __init__(self, home: Home, kept: MatchSecrets, station: Station) -> None:
        self.match_id: bytes | None = None
        self._home, self._kept, self._station = home, kept, station

    def __call__(self, match_id: bytes) -> None:
        # A seed is revealed when its match ends, so a host must never get two matches out of one.
        if self.match_id:
            self._home.forget_secrets(self.match_id)
        self.match_id = match_id
        self._kept.invite_secret, self._kept.reach = self._station.switchboard.secret, self._station.reach
        self._home.keep_secrets(match_id, self._kept)


def _check_may_start_afresh(kept: MatchSecrets, *, lost_file: bool) -> None:
    """With no file a seat cannot tell what it has signed, and a host could have it play a match again."""
    if kept.has_revealed_seed or kept.progress != "unfinished":
        raise Failure("That table offers a match that has already ended for you. It cannot be played again.")
    if kept.file and not lost_file:
        raise Failure(
            f"You have played in that match, but its file {kept.file} is gone. If you moved it, use "
            "`saltledger resume FILE`. If it is lost, add --lost-file, which trusts the other players to "
            "send back all your moves: any that they withhold you would sign twice."
        )


def join_match(
    front_end: FrontEnd,
    table: Table,
    reach: Reach,
    manner: Manner,
    *,
    name: str | None,
    save: Path | None,
    reservation: Reservation | None = None,
    lost_file: bool = False,
) -> None:
    """For someone who already has a seat in that table's match, this is a way back to it."""
    home, fresh = Home(), new_secrets()
    guest = person_credentials(home.name_at_table(name), home.identity, fresh.match_secret)
    is_own_file = save and any(kept.file == str(save.absolute()) for _, kept in home.saved_matches())
    if not is_own_file:
        check_can_create(save or home.new_match_path("new"))

    async def game(session: Session) -> None:
        async with open_station(
            session.inbox, home.identity, "player" if table.secret else "stranger", table.secret, reach
        ) as station:
            room = _GuestRoom(session, station, guest, manner, reservation)
            for trouble in await station.reach_out():
                room.warn(trouble)
            pledge = _Pledge(home, fresh, station)
            begin = await room.joining.run(table.addresses, table.pin, pledge)
            match_id = match_id_of(begin.genesis.body)
            kept = home.secrets_of(match_id)
            if kept is None:
                raise Failure(f"That match has begun, and {home.folder} lacks the secrets of a seat in it.")
            with home.seat_lock(match_id):
                kept.addresses = dict(enumerate(begin.addresses))
                if not kept.has_file(match_id):
                    _check_may_start_afresh(kept, lost_file=lost_file)
                    store_new_match(home, begin.genesis, kept, save)
                await sit_down(
                    session, home, match_id, kept, manner, station, is_return=match_id != pledge.match_id
                )

    _say_we_are_dialing()
    run_session(front_end, game)


def watch_match(front_end: FrontEnd, invite: Invite, reach: Reach, *, save: Path | None) -> None:
    home, kept = Home(), new_secrets()
    kept.progress = "watched"
    check_can_create(save or home.new_match_path("new"))
    # A key of its own lets someone watch from a computer on which a player sits.
    identity = Identity(secrets.token_bytes(32))
    invite = invite.for_spectators()

    async def game(session: Session) -> None:
        async with open_station(session.inbox, identity, "spectator", invite.secret, reach) as station:
            room = _GuestRoom(session, station, None, Manner())
            begin = await room.joining.run(invite.addresses, invite.pin, lambda match_id: None)
            kept.addresses = dict(enumerate(begin.addresses))
            store_new_match(home, begin.genesis, kept, save)
            news = [invitation(station)] if reach.listen else []
            match_id = match_id_of(begin.genesis.body)
            await sit_down(session, home, match_id, kept, Manner(), station, invite=invite, news=news)

    _say_we_are_dialing()
    run_session(front_end, game)
