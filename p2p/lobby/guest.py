"""A guest's or a spectator's side of a lobby."""

from collections import deque
from collections.abc import Callable, Sequence

from engine.content.loading import bundled_files
from p2p.errors import AtADesk, LobbyClosed, NetworkError, Rejected
from p2p.links.endpoint import Endpoint
from p2p.links.handshake import nonce_from
from p2p.links.inbox import QueuedCall, Received, Unlinked
from p2p.links.link import Link
from p2p.lobby.host import LobbyWatcher
from protocol.address import Address, relays_in
from protocol.errors import Malformed, ProtocolError, TooNew
from protocol.exchange.desk_frames import Reply
from protocol.exchange.frames import (
    Admitted,
    Begin,
    Contents,
    Endorsement,
    Frame,
    Join,
    LobbyChat,
    Proposal,
    Rejection,
    Roster,
    Wait,
    Watch,
)
from protocol.files.released_content import content_digest
from protocol.history.genesis import Terms, match_id_of, open_genesis
from protocol.lobby import (
    NOT_THE_RESERVED_TABLE,
    LobbyError,
    Reservation,
    check_contents,
    check_phrase,
    check_proposal,
    honours,
)
from protocol.peer.chat import CHAT_BURST
from protocol.peer.seat import Credentials
from protocol.text import inert
from protocol.versions import FIRST_RELEASE, RELEASE


class LobbyGuest:
    """Asks for a seat, or to watch, and signs only the table that it was shown.

    The peer at the other end may be past its lobby, and then answers with the match at once.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        guest: Credentials | None,
        watcher: LobbyWatcher,
        reservation: Reservation | None = None,
    ) -> None:
        """A spectator has no `guest`."""
        self.roster: Roster | None = None
        self.phrase: str | None = None
        """While the host has yet to admit us."""
        self.to_follow = 0
        """How many more matches of a series."""
        self.endorsed: bytes | None = None
        """The id of the last match that we signed for."""
        self.unechoed: deque[str] = deque(maxlen=CHAT_BURST)
        """What we have said that the host has not passed on, as it will not once the match has begun."""
        self._endpoint = endpoint
        self._guest = guest
        self._watcher = watcher
        self._reservation = reservation
        self._link: Link | None = None
        self._nonce = b""

    async def connect(self, addresses: Sequence[Address], pin: bytes) -> None:
        """Raises `NetworkError`, and may then be tried again."""
        self._link, self._nonce = await self._endpoint.connect(addresses, pin)

    def follow(self, link: Link) -> None:
        """In place of `connect`, for a rematch."""
        self._link = link

    async def run(self, keep_secrets: Callable[[bytes], None]) -> Begin:
        """Once connected. `keep_secrets` is given a match id, and must store it before we sign for it."""
        link = self._link
        assert link
        link.send(self._application(link, self._guest) if self._guest else Watch())
        while True:
            match await self._endpoint.inbox.take():
                case QueuedCall(run):
                    run()
                case Received(sender, frame) if sender is link:
                    try:
                        if isinstance(frame, Begin):
                            self._check_beginning(frame)
                            return frame
                        await self._receive(link, frame, keep_secrets)
                    except TooNew as error:
                        raise NetworkError(str(error)) from error
                    except ProtocolError as error:
                        raise NetworkError(f"The host's match cannot be joined: {error}.") from error
                case Unlinked(gone) if gone is link:
                    raise LobbyClosed
            if self.roster or self.phrase:
                self._watcher.changed()

    def say(self, text: str) -> None:
        if self._link:
            self.unechoed.append(text)
            self._link.send(LobbyChat("", text))

    def _is_own_name(self, name: str) -> bool:
        seated = self.roster.seated if self.roster else ()
        return any(each.name == name and each.key == self._endpoint.key for each in seated)

    def _application(self, link: Link, guest: Credentials) -> Join:
        content = content_digest(bundled_files())
        # A host of 1.0.0 seats only its own release, whose part this one can play.
        release = RELEASE if link.takes_later_frames else FIRST_RELEASE
        return Join(guest.name, guest.commitment, release, content, self._endpoint.addresses)

    def _check_terms(self, terms: Terms) -> None:
        if self.roster and terms != self.roster.terms:
            raise Malformed("it changed its options after showing them")
        if self._reservation and terms != self._reservation.terms:
            raise Malformed(NOT_THE_RESERVED_TABLE)
        if self._guest and terms.fixture and not self._reservation:
            raise Malformed("it is a tournament table, so join it with --seating and your seating file")

    def _check_beginning(self, begin: Begin) -> None:
        genesis = open_genesis(begin.genesis)
        if self._guest and self.roster and match_id_of(begin.genesis.body) != self.endorsed:
            raise Malformed("it is not the one that you signed for in the lobby")
        if self._reservation and not honours(genesis, self._reservation):
            raise Malformed(NOT_THE_RESERVED_TABLE)

    async def _receive(self, link: Link, frame: Frame, keep_secrets: Callable[[bytes], None]) -> None:
        endpoint, guest = self._endpoint, self._guest
        match frame:
            case Rejection(reason):
                raise Rejected(inert(reason))
            case Reply():
                raise AtADesk
            case Wait(salt) if guest and endpoint.role == "stranger":
                if nonce_from(salt) != self._nonce:
                    raise Malformed("it changed its part of the check phrase")
                self.phrase = check_phrase(link.key, guest.identity.key, salt, guest.commitment)
            case Admitted(secret, addresses) if self.phrase:
                self.phrase = None
                await endpoint.become_player(secret, relays_in(addresses))
            case Contents() if guest:
                self.to_follow = frame.to_follow
                try:
                    check_contents(frame)
                except LobbyError as reason:
                    raise Rejected(str(reason)) from None
            case Roster() if endpoint.role != "stranger":
                self._check_terms(frame.terms)
                self.roster = frame
            case LobbyChat(name, text):
                if text in self.unechoed and self._is_own_name(name):
                    self.unechoed.remove(text)
                self._watcher.said(inert(name), inert(text))
            case Proposal(body) if guest and self.roster:
                check_proposal(body, self.roster, guest, self._reservation)
                match_id = match_id_of(body)
                keep_secrets(match_id)
                self.endorsed = match_id
                link.send(Endorsement(match_id, guest.identity.sign("genesis", match_id)))
