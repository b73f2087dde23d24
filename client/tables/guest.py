"""Joining a table, or watching one."""

import secrets
from collections.abc import Callable
from itertools import count
from pathlib import Path

import trio
from msgspec import Struct

from client.errors import Failure
from client.frontend import Command, FrontEnd, LobbyScene, Say
from client.play.options import PlayOptions
from client.play.own_seat import OwnSeat, path_for_new_match, store_new_match
from client.play.restoring import has_genesis
from client.play.run_match import follow_match, run_match
from client.play.session import Session, run_session
from client.storage.data_folder import DataFolder
from client.storage.saved_match import SavedMatch, new_secrets
from client.tables.asking import say_aside
from client.tables.lobby_controller import LobbyController, invitation, notes_on, people_in, seat_in
from client.tables.tickets import STILL_WAITING
from p2p.disk.journal import check_can_create, create_journal
from p2p.links.endpoint import Endpoint, open_endpoint
from p2p.lobby.guest import LobbyGuest
from p2p.local.config import NetworkConfig
from p2p.match.node import Network
from p2p.transport.backoff import Backoff
from p2p.transport.dialing import Unreachable
from protocol.address import MAX_ADDRESSES, Address
from protocol.exchange.frames import Begin
from protocol.exchange.invite import Invite
from protocol.files.match_file import pack_opening
from protocol.history.genesis import SignedGenesis, match_id_of, read_genesis
from protocol.identity import Identity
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
        reservation: Reservation | None = None,
    ) -> None:
        super().__init__(session)
        self.joining = LobbyGuest(endpoint, guest, self, reservation)
        self._key = endpoint.key
        self._options = options
        self._allowance = TokenBucket(
            CHAT_BURST - 1, CHATS_A_SECOND
        )  # Within the host's, however lines bunch up.

    async def run(self, table: Destination, keep_secrets: Callable[[bytes], None]) -> Begin:
        await self._reach(table)
        async with self._session.obeying(self._obey):
            return await self.joining.run(keep_secrets)

    async def _reach(self, table: Destination) -> None:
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
        people, seat = people_in(roster, {self._key}), seat_in(roster, self._key)
        return LobbyScene(
            terms.rules, terms.deck, roster.size, people, seat, False, notes=tuple(notes_on(terms))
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


def join_match(
    front_end: FrontEnd,
    table: Destination,
    config: NetworkConfig,
    options: PlayOptions,
    *,
    name: str | None,
    save: Path | None,
    reservation: Reservation | None = None,
    lost_file: bool = False,
) -> None:
    """For someone who already has a seat in that table's match, this is a way back to it."""
    home, fresh = DataFolder(), new_secrets()
    guest = person_credentials(home.name_at_table(name), home.identity, fresh.match_secret)
    is_own_file = save and any(saved.file == str(save.absolute()) for _, saved in home.saved_matches())
    if not is_own_file:
        check_can_create(save or home.new_match_path("new"))

    async def game(session: Session) -> None:
        async with open_endpoint(
            session.inbox, home.identity, "player" if table.secret else "stranger", table.secret, config
        ) as endpoint:
            controller = GuestLobby(session, endpoint, guest, options, reservation)
            for trouble in await endpoint.reach_out(except_for=table.addresses):
                controller.warn(trouble)
            pledge = _Pledge(home, fresh, endpoint, table)
            begin = await controller.run(table, pledge)
            match_id, saved = match_id_of(begin.genesis.body), pledge.secrets_for(begin.genesis)
            with home.seat_lock(match_id):
                saved.addresses = dict(enumerate(begin.addresses))
                seat = OwnSeat(home, match_id, saved)
                if not has_genesis(seat):
                    _check_may_start_afresh(saved, lost_file=lost_file)
                    if saved.has_file(match_id):
                        seat.copies = [pack_opening(begin.genesis)]
                    else:
                        store_new_match(home, begin.genesis, saved, save)
                for text in controller.joining.unechoed:
                    session.send(Say(text))
                network = Network(endpoint, saved.addresses)
                await run_match(session, seat, options, network, is_return=match_id != pledge.match_id)

    say_aside("Reaching the table...")
    run_session(front_end, game)


def watch_match(
    front_end: FrontEnd,
    invite: Invite,
    config: NetworkConfig,
    options: PlayOptions,
    *,
    save: Path | None,
    wait: float = 0.0,
) -> None:
    home = DataFolder()
    check_can_create(save or home.new_match_path("new"))
    # A key of its own lets someone watch from a computer on which a player sits.
    identity = Identity(secrets.token_bytes(32))
    invite = invite.for_spectators()

    async def game(session: Session) -> None:
        async with open_endpoint(session.inbox, identity, "spectator", invite.secret, config) as endpoint:
            table = Destination(invite.addresses, invite.pin, wait=wait)
            begin = await GuestLobby(session, endpoint, None, options).run(table, lambda match_id: None)
            path = path_for_new_match(home, begin.genesis, save)
            create_journal(path, pack_opening(begin.genesis))
            network = Network(endpoint, dict(enumerate(begin.addresses)), invite)
            await follow_match(
                session, path, options, network, [invitation(endpoint)] if config.listen else []
            )

    say_aside("Reaching the table...")
    run_session(front_end, game)
