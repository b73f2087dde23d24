"""Keeping a link to every player that can be reached, or for a spectator to any one of them."""

from collections.abc import Callable
from contextlib import suppress

import trio

from p2p.errors import NetworkTrouble
from p2p.lan import match_tag
from p2p.roll_call import RollCall
from p2p.station import Station
from protocol.address import Address
from protocol.genesis import Genesis
from protocol.invite import Invite, pin_of

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 4.0


class Redialer:
    def __init__(
        self,
        station: Station,
        genesis: Genesis,
        match_id: bytes,
        roll_call: RollCall,
        is_wanted: Callable[[int], bool],
        invite: Invite | None,
    ) -> None:
        """`invite` is a fresh one from another player, for when every known address has changed."""
        self.tried: set[int] = set()
        """The seats that have been dialed at least once, to whatever effect."""
        self._station = station
        self._genesis = genesis
        self._tag = match_tag(match_id)
        self._roll_call = roll_call
        self._is_wanted = is_wanted
        self._invite = invite

    def start(self, *, at_once: bool) -> None:
        board = self._station.switchboard
        if board.role == "player":
            self._station.announce(match=self._tag)
        for seat in self._roll_call.peers:
            # The higher key holds back a little, so that two peers seldom dial each other at once.
            holds_back = not at_once and board.identity.key > self._genesis.seats[seat].key
            board.nursery.start_soon(self._keep_linked, seat, FIRST_PAUSE_SECONDS if holds_back else 0)

    async def _keep_linked(self, seat: int, pause: float) -> None:
        board, key = self._station.switchboard, self._genesis.seats[seat].key
        while self._is_wanted(seat):
            await trio.sleep(pause)
            if self._has_link(key):
                pause = 2 * FIRST_PAUSE_SECONDS
            else:
                with suppress(NetworkTrouble):
                    await board.connect(self._addresses(seat, pin_of(key)), pin_of(key))
                pause = min(max(2 * pause, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
            self.tried.add(seat)

    def _has_link(self, key: bytes) -> bool:
        board = self._station.switchboard
        if board.role == "player":
            return key in board.links
        return any(link.role == "player" for link in board.links.values())

    def _addresses(self, seat: int, pin: bytes) -> list[Address]:
        found = list(self._roll_call.peers[seat].addresses)
        if self._invite and self._invite.pin == pin:
            found += self._invite.addresses
        for sighting in self._station.lan.sightings:
            if sighting.pin == pin and sighting.beacon.match == self._tag:
                found += sighting.addresses
        # A peer that was given no relay of its own waits at the table's.
        relay = self._station.reach.relay
        return [*found, relay] if relay else found
