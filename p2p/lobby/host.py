"""The host's side of a lobby: seating guests, and gathering their signatures on the genesis.

A guest sends `Join` and is seated, or if it has no invite is told to `Wait` until it is `Admitted`. All see
the `Roster`. At the start each is sent a `Proposal` and answers with an `Endorsement`. When the last has
come, the host stores the match and only then sends `Begin`.

After a match, its players are told of the next lobby by `Rematch`, and answer with `Join` on the same links.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol

import trio
from msgspec import Struct

from engine.content.loading import MIN_PLAYERS
from p2p.links.endpoint import Endpoint
from p2p.links.inbox import Linked, QueuedCall, Received, Unlinked
from p2p.links.link import Link, send_to_all
from protocol.errors import ProtocolError
from protocol.exchange.frames import (
    Admitted,
    Begin,
    Endorsement,
    Frame,
    Join,
    LinkRole,
    LobbyChat,
    Proposal,
    Rejection,
    Rematch,
    Wait,
    Watch,
)
from protocol.history.genesis import SignedGenesis, match_id_of
from protocol.identity import check_signature
from protocol.lobby import Lobby, LobbyError, Member, check_phrase, member_from
from protocol.look_alikes import look_alike
from protocol.peer.chat import CHAT_BURST, CHATS_A_SECOND
from protocol.peer.seat import Credentials
from protocol.rate_limit import TokenBucket
from protocol.text import inert, name_key

MAX_DISMISSED = 256
_SENT_AWAY = "The host has sent you away from this table."


class Knock(Struct, frozen=True):
    """A stranger from the LAN, waiting to be admitted."""

    link: Link
    member: Member
    phrase: str


class Company(Struct, frozen=True):
    """Those who played the match before."""

    match_id: bytes
    names: Mapping[bytes, str]
    """By key."""
    starts_by_itself: bool = True
    """Once each of them has sat down again, or gone."""


class LobbyWatcher(Protocol):
    def changed(self) -> None: ...

    def said(self, name: str, text: str) -> None: ...


class LobbyHost:
    """Keeps a `Lobby` in step with the links, and tells every guest of each change.

    Once the host says `start`, each guest is sent the genesis to sign. Any change of seats voids it.
    """

    def __init__(self, endpoint: Endpoint, lobby: Lobby, host: Credentials, watcher: LobbyWatcher) -> None:
        self.lobby = lobby
        self.own = {host.identity.key: host}
        """The host, then its bots."""
        self.knocks: dict[bytes, Knock] = {}
        self.starts_when_full = False
        self.company: Company | None = None
        self.friends: Collection[bytes] = ()
        """The keys that need no check phrase."""
        self._endpoint = endpoint
        self._host_key = host.identity.key
        self._watcher = watcher
        self._audience: dict[Link, TokenBucket] = {}
        self._dismissed: list[bytes] = []
        self._proposal: bytes | None = None
        self._signatures: dict[bytes, bytes] = {}

    async def run(self, record: Callable[[Begin], None]) -> Begin:
        """Until every seat has signed. `record` makes the match durable before any guest hears of it."""
        self._endpoint.announce(host=self._name_of(self._host_key), rules=self.lobby.terms.rules)
        with self._endpoint.admitting(self._objection):
            self._tell_company(is_open=True)
            begin = await self._gather(record)
            self._tell_company(is_open=False)
            return begin

    def awaited(self) -> list[bytes]:
        """Those of the company who are still there, and have yet to sit down."""
        return [link.key for link in self._company_links() if not self._name_of(link.key)]

    def _company_links(self) -> list[Link]:
        links = self._endpoint.links
        keys = links.keys() & self.company.names.keys() if self.company else ()
        return [link for key in sorted(keys) if (link := links[key]).is_open and link.takes_later_frames]

    def _tell_company(self, *, is_open: bool) -> None:
        if self.company:
            send_to_all(self._company_links(), Rematch(self.company.match_id, is_open))

    def _is_ready(self) -> bool:
        if self.company and self.company.starts_by_itself:
            return len(self.lobby.members) >= MIN_PLAYERS and (self.lobby.is_full or not self.awaited())
        return self.starts_when_full and self.lobby.is_full

    async def _gather(self, record: Callable[[Begin], None]) -> Begin:
        while True:
            if self._is_ready():
                self.start()
            self._watcher.changed()
            if begin := self._signed_by_all():
                record(begin)
                self._tell_all(begin)
                for knock in self.knocks.values():
                    _turn_away(knock.link, "The match has begun without you.")
                return begin
            match await self._endpoint.inbox.take():
                case QueuedCall(run):
                    run()
                case Received(link, frame) if link.is_open:
                    self._receive(link, frame)
                case Linked(link) if link in self._company_links():
                    self._tell_company(is_open=True)
                case Unlinked(link):
                    self._see_off(link.key)

    def start(self) -> None:
        if self._proposal is None:
            self._proposal = self.lobby.genesis()
            match_id = match_id_of(self._proposal)
            self._signatures = {key: own.identity.sign("genesis", match_id) for key, own in self.own.items()}
            self._tell_all(Proposal(self._proposal))

    def add_bot(self, credentials: Credentials) -> None:
        self._seat(Member.of(credentials, is_bot=True))
        self.own[credentials.identity.key] = credentials

    def admit(self, name: str) -> None:
        knocks = [knock for knock in self.knocks.values() if name_key(knock.member.name) == name_key(name)]
        if not knocks:
            raise LobbyError(f"Nobody named {name} is waiting.")
        self._welcome(knocks[0].link, knocks[0].member)

    def dismiss(self, name: str) -> None:
        known = [*self.lobby.members, *(knock.member for knock in self.knocks.values())]
        key = next((m.key for m in known if name_key(m.name) == name_key(name)), self._host_key)
        if key == self._host_key:
            raise LobbyError(f"There is no guest or bot named {name}.")
        if link := self._endpoint.links.get(key):
            self._dismissed = [*self._dismissed, key][-MAX_DISMISSED:]
            _turn_away(link, _SENT_AWAY)
        self.own.pop(key, None)
        self._see_off(key)

    def say(self, text: str, key: bytes | None = None) -> None:
        name = self._name_of(key or self._host_key)
        self._tell_all(LobbyChat(name, text))
        self._watcher.said(name, inert(text))

    def _objection(self, key: bytes, role: LinkRole) -> str | None:
        return _SENT_AWAY if key in self._dismissed else None

    def _name_of(self, key: bytes) -> str:
        return next((member.name for member in self.lobby.members if member.key == key), "")

    def _receive(self, link: Link, frame: Frame) -> None:
        is_new = link not in self._audience and not any(knock.link is link for knock in self.knocks.values())
        is_seated = link.role == "player" and link in self._audience
        try:
            match frame:
                case Watch() if is_new and link.role == "spectator":
                    self.lobby.check_release(link.release)
                    self._include(link)
                    link.send(self.lobby.roster())
                case Join() if is_new and link.role == "player":
                    self._welcome(link, member_from(frame, link.key))
                case Join() if is_new and link.role == "stranger":
                    self._knock(link, self.lobby.vet(member_from(frame, link.key)))
                case LobbyChat(_, text) if is_seated and self._audience[link].allows(trio.current_time()):
                    self.say(text, link.key)
                case Endorsement(match_id, signature) if is_seated and self._proposal:
                    if match_id == match_id_of(self._proposal):
                        check_signature(link.key, "genesis", match_id, signature)
                        self._signatures[link.key] = signature
        except LobbyError as reason:
            _turn_away(link, str(reason))
        except ProtocolError:
            link.cut()

    def _knock(self, link: Link, member: Member) -> None:
        # The host admits by name, so a name must stand for one phrase.
        if any(look_alike(k.member.name, member.name) for k in self.knocks.values() if k.link.is_open):
            raise LobbyError(f"Someone named {member.name} is waiting already. Choose another --name.")
        assert link.salt
        self.knocks[link.key] = Knock(
            link, member, check_phrase(self._host_key, link.key, link.salt, member.commitment)
        )
        link.send(Wait(link.salt))
        if link.key in self.friends:
            self._welcome(link, member)

    def _welcome(self, link: Link, member: Member) -> None:
        self.lobby.vet(member)
        if self.knocks.pop(link.key, None):
            link.role = "player"
            link.send(Admitted(self._endpoint.secret, self._endpoint.addresses))
        self._include(link)
        self._seat(member)

    def _include(self, link: Link) -> None:
        self._audience = {other: bucket for other, bucket in self._audience.items() if other.is_open}
        self._audience[link] = TokenBucket(CHAT_BURST, CHATS_A_SECOND)
        link.send(self.lobby.contents())

    def _seat(self, member: Member) -> None:
        self.lobby.seat(member)
        self._roster_changed()

    def _see_off(self, key: bytes) -> None:
        self.knocks.pop(key, None)
        if key not in self.own and self._name_of(key):
            self.lobby.unseat(key)
            self._roster_changed()

    def _roster_changed(self) -> None:
        self._proposal = None
        self._tell_all(self.lobby.roster())

    def _tell_all(self, frame: Frame) -> None:
        send_to_all(self._audience, frame)

    def _signed_by_all(self) -> Begin | None:
        members = self.lobby.members
        if self._proposal is None or any(member.key not in self._signatures for member in members):
            return None
        genesis = SignedGenesis(self._proposal, tuple(self._signatures[member.key] for member in members))
        return Begin(
            genesis,
            tuple(self._endpoint.addresses if m.key == self._host_key else m.addresses for m in members),
        )


def _turn_away(link: Link, reason: str) -> None:
    link.send(Rejection(reason))
    link.part()
