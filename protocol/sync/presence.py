"""The other players' machines: where they are, whether they are up, and how far they have got."""

from collections.abc import Mapping

from msgspec import Struct

from protocol.address import Address
from protocol.history.messages import Presence, Signed
from protocol.peer.catch_up import Progress

HEARTBEAT_SECONDS = 2.0
ABSENCE_SECONDS = 4 * HEARTBEAT_SECONDS
DIAL_IN_SECONDS = 20.0
"""Time for a peer whom we cannot dial to find its old link dead, pause, and dial us."""


class Peer(Struct):
    addresses: tuple[Address, ...]
    since: float
    """When `is_online` last changed."""
    is_online: bool = False
    is_linked: bool = False
    has_quit: bool = False
    """Its last link ended with a goodbye, and so not by a crash or an outage."""
    heard_at: float | None = None
    position: int = 0
    presence: Signed | None = None
    progress: Progress | None = None
    """The last that it sent us itself."""


class PresenceTable:
    """Keyed by the seat of the person at each machine. One is online if linked to us or lately heard of."""

    def __init__(self, addresses: Mapping[int, tuple[Address, ...]], now: float) -> None:
        self.peers = {seat: Peer(known, now) for seat, known in addresses.items()}

    def set_linked(self, seat: int, now: float, *, is_linked: bool) -> None:
        peer = self.peers[seat]
        peer.is_linked, peer.heard_at = is_linked, None
        self.update(now)

    def hear(self, presence: Presence, signed: Signed, now: float) -> None:
        if peer := self.peers.get(presence.seat):
            peer.addresses, peer.position = presence.addresses, presence.position
            peer.presence, peer.heard_at = signed, now
            self.update(now)

    def update(self, now: float) -> None:
        for peer in self.peers.values():
            is_online = peer.is_linked or (
                peer.heard_at is not None and now - peer.heard_at < ABSENCE_SECONDS
            )
            if is_online != peer.is_online:
                peer.is_online, peer.since = is_online, now

    def offline_for(self, seconds: float, now: float) -> set[int]:
        return {
            seat for seat, peer in self.peers.items() if not peer.is_online and now - peer.since >= seconds
        }

    def presences(self) -> dict[int, Signed]:
        return {seat: peer.presence for seat, peer in self.peers.items() if peer.presence and peer.is_online}

    def addresses(self) -> dict[int, tuple[Address, ...]]:
        return {seat: peer.addresses for seat, peer in self.peers.items()}
