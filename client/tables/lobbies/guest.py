"""A guest's or a spectator's lobby."""

from collections.abc import Callable
from itertools import count

import trio
from msgspec import Struct

from client.errors import Failure
from client.frontend import Command, LobbyScene, Say
from client.play.company.evening import Evening
from client.play.options import PlayOptions
from client.play.own_seat import OwnSeat, store_new_match
from client.play.restoring import has_genesis
from client.play.session import Session
from client.storage.data_folder import DataFolder
from client.storage.friends import Friends
from client.storage.saved_match import SavedMatch, new_secrets
from client.tables.asking import STILL_WAITING, say_aside
from client.tables.lobbies.controller import LobbyController, clock_text, missing_from, notes_on, seat_in
from client.tables.lobbies.venue import Venue
from p2p.links.endpoint import Endpoint
from p2p.links.link import Link
from p2p.lobby.guest import LobbyGuest
from p2p.transport.backoff import Backoff
from p2p.transport.dialing import Unreachable
from protocol.address import MAX_ADDRESSES, Address
from protocol.exchange.frames import Begin
from protocol.exchange.invite import Invite
from protocol.files.match_file import pack_opening
from protocol.history.genesis import SignedGenesis, match_id_of, read_genesis
from protocol.lobby import Reservation
from protocol.peer.chat import CHAT_BURST, CHATS_A_SECOND
from protocol.peer.seat import Credentials, person_credentials
from protocol.rate_limit import TokenBucket

REDIAL_SECONDS = (1.0, 30.0)


class Destination(Struct, frozen=True):
    """Where a guest is going. A table that was found on the LAN comes with no secret."""

    addresses: tuple[Address, ...]
    pin: bytes
    secret: bytes = b""
    wait: float = 0.0
    """For how many seconds to go on trying, if nobody answers."""


class GuestLobby(LobbyController):
    """The lobby as a guest or a spectator sees it."""

    def __init__(
        self,
        session: Session,
        endpoint: Endpoint,
        guest: Credentials | None,
        options: PlayOptions,
        evening: Evening,
        reservation: Reservation | None = None,
    ) -> None:
        super().__init__(session, Friends(DataFolder().folder) if guest else None)
        self._evening = evening
        self.joining = LobbyGuest(endpoint, guest, self, reservation)
        self._key = endpoint.key
        self._options, self._reservation = options, reservation
        # Within the host's, however lines bunch up.
        self._allowance = TokenBucket(CHAT_BURST - 1, CHATS_A_SECOND)

    async def run(self, keep_secrets: Callable[[bytes], None]) -> Begin:
        async with self._session.obeying(self._obey):
            return await self.joining.run(keep_secrets)

    async def reach(self, table: Destination) -> None:
        deadline, pauses = trio.current_time() + table.wait, Backoff(*REDIAL_SECONDS)
        for attempt in count():
            try:
                await self.joining.connect(table.addresses, table.pin)
                break
            except Unreachable as failure:
                if trio.current_time() >= deadline:
                    raise
                if not attempt:
                    say_aside(f"{failure}\n{STILL_WAITING}")
            await trio.sleep_until(min(deadline, trio.current_time() + pauses.next()))

    def scene(self) -> LobbyScene:
        roster = self.joining.roster
        if roster is None:
            note = f"Waiting for the host to admit you. You should both see the phrase: {self.joining.phrase}"
            return LobbyScene("", "", 0, (), None, is_host=False, notes=(note,))
        terms = roster.terms
        self._options.check_allowed(terms)
        self._evening.to_follow = self.joining.to_follow
        people, seat = self.people_seen_in(roster, {self._key}), seat_in(roster, self._key)
        return LobbyScene(
            terms.rules,
            terms.deck,
            roster.size,
            people,
            seat,
            False,
            notes=tuple(notes_on(terms)),
            night=self._evening.night,
            clock=clock_text(terms),
            missing=missing_from(roster, self._reservation),
        )

    def _obey(self, command: Command) -> None:
        roster = self.joining.roster
        if not (isinstance(command, Say) and roster and seat_in(roster, self._key) is not None):
            self.warn("That cannot be done from here before the match begins.")
        elif not self._allowance.allows(trio.current_time()):
            self.warn("That was not sent: wait a second between messages.")
        elif self.fits_in_chat(command.text):
            self.joining.say(command.text)


class _Pledge:
    """Stores the secrets under the id of each genesis before it is signed, and under no more than one."""

    def __init__(self, home: DataFolder, saved: SavedMatch, endpoint: Endpoint, table: Destination) -> None:
        self.match_id: bytes | None = None
        self._home, self._saved, self._endpoint, self._table = home, saved, endpoint, table

    def __call__(self, match_id: bytes) -> None:
        saved, endpoint = self._saved, self._endpoint
        # A seed is revealed when its match ends, so a host must never get two matches out of one.
        if self.match_id:
            self._home.forget_secrets(self.match_id)
        for earlier in self._unstarted():
            self._home.forget_secrets(earlier)  # This host is in its lobby, so that match never began.
        self.match_id = match_id
        saved.invite_secret, saved.network, saved.is_unstarted = endpoint.secret, endpoint.config, True
        saved.table = Invite(
            "player", self._table.pin, endpoint.secret, self._table.addresses[:MAX_ADDRESSES]
        ).code()
        self._home.keep_secrets(match_id, saved)

    def secrets_for(self, genesis: SignedGenesis) -> SavedMatch:
        """One who died between two proposals has them under the id of the one that did not begin."""
        match_id, agreed, home = match_id_of(genesis.body), read_genesis(genesis.body), self._home
        if saved := home.secrets_of(match_id):
            return saved
        seat = agreed.seat_of(home.identity.key)
        for earlier, saved in self._unstarted().items():
            seed = person_credentials("", home.identity, saved.match_secret).seed
            if seat is not None and agreed.is_committed(seat, seed):
                home.keep_secrets(match_id, saved)
                home.forget_secrets(earlier)
                return saved
        raise Failure(f"That match has begun, and {home.folder} lacks the secrets of a seat in it.")

    def _unstarted(self) -> dict[bytes, SavedMatch]:
        seats = self._home.seats()[0].items()
        secret = self._endpoint.secret
        return {key: saved for key, saved in seats if saved.is_unstarted and saved.invite_secret == secret}


def _check_may_start_afresh(saved: SavedMatch, *, lost_file: bool) -> None:
    """With no file a seat cannot tell what it has signed, and a host could have it play a match again."""
    if saved.has_revealed_seed or saved.progress != "unfinished":
        raise Failure("That table offers a match that has already ended for you. It cannot be played again.")
    if saved.file and not saved.is_unstarted and not lost_file:
        raise Failure(lost_file_advice(saved))


def lost_file_advice(saved: SavedMatch) -> str:
    return (
        f"Your file of this match, {saved.file}, is gone or ruined. Run `saltledger resume FILE` with it, "
        "if you moved it, or with another player's. Failing that, add --lost-file, which trusts the others "
        "to send back all your moves: any that they withhold you would sign twice."
    )


async def take_seat(
    venue: Venue,
    table: Destination,
    name: str,
    *,
    link: Link | None = None,
    reservation: Reservation | None = None,
    lost_file: bool = False,
) -> tuple[OwnSeat, bool]:
    """The seat, with its match on disk, and whether that had begun before. A rematch has its `link`."""
    home, endpoint, fresh = venue.home, venue.endpoint, new_secrets()
    guest = person_credentials(name, home.identity, fresh.match_secret)
    lobby = GuestLobby(venue.session, endpoint, guest, venue.options, venue.evening, reservation)
    if link:
        lobby.joining.follow(link)
    else:
        for trouble in await endpoint.reach_out(except_for=table.addresses):
            lobby.warn(trouble)
        await lobby.reach(table)
    pledge = _Pledge(home, fresh, endpoint, table)
    begin = await lobby.run(pledge)
    match_id, saved = match_id_of(begin.genesis.body), pledge.secrets_for(begin.genesis)
    with home.seat_lock(match_id):
        saved.addresses = dict(enumerate(begin.addresses))
        seat = OwnSeat(home, match_id, saved)
        if not has_genesis(seat):
            _check_may_start_afresh(saved, lost_file=lost_file)
            if saved.has_file(match_id):
                seat.copies = [pack_opening(begin.genesis)]
            else:
                store_new_match(home, begin.genesis, saved, venue.save)
    for text in lobby.joining.unechoed:
        venue.session.send(Say(text))
    return seat, match_id != pledge.match_id
