"""Keeping a link to every player that can be reached, or for a spectator to any one of them."""

from contextlib import suppress

import trio

from p2p.errors import NetworkError
from p2p.links.endpoint import Endpoint
from p2p.links.link import Link
from p2p.local.lan import match_tag
from p2p.transport.backoff import Backoff
from protocol.address import Address
from protocol.exchange.invite import Invite, pin_of
from protocol.history.match import Match
from protocol.sync.neighbours import Neighbours

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 4.0
RELAY_PAUSE_SECONDS = (1.0, 60.0)
"""The first and the longest. A player who returns dials us at once, so relays need seldom be asked."""


class Redialer:
    """Dials each player to whom there is no link, at all its known addresses, with growing pauses."""

    def __init__(
        self, endpoint: Endpoint, match: Match, neighbours: Neighbours, invite: Invite | None
    ) -> None:
        self._endpoint = endpoint
        self._match = match
        self._genesis = match.genesis
        self._tag = match_tag(match.id)
        self._neighbours = neighbours
        self._invite = invite

    async def run(self, at_once: bool) -> None:
        if self._endpoint.role == "player":
            self._endpoint.announce(match=self._tag)
        async with trio.open_nursery() as nursery:
            for seat in self._neighbours.presence.peers:
                # The higher key holds back a little, so that two peers seldom dial each other at once.
                holds_back = not at_once and self._endpoint.key > self._genesis.seats[seat].key
                nursery.start_soon(self._keep_linked, seat, FIRST_PAUSE_SECONDS if holds_back else 0)

    async def _keep_linked(self, seat: int, delay: float) -> None:
        key = self._genesis.seats[seat].key
        pauses, relay_pauses = (
            Backoff(FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS),
            Backoff(*RELAY_PAUSE_SECONDS),
        )
        relays_due = 0.0
        await trio.sleep(delay)
        while self._is_needed(seat):
            if link := self._link_to(key):
                await link.wait_for_end()
                pauses.reset()
                relay_pauses.reset()
                relays_due = 0.0
            else:
                asks_relays = trio.current_time() >= relays_due
                addresses = [each for each in self._addresses(seat) if asks_relays or not each.is_relay]
                with suppress(NetworkError):
                    await self._endpoint.connect(addresses, pin_of(key))
                if asks_relays:
                    relays_due = trio.current_time() + relay_pauses.next()
            await trio.sleep(FIRST_PAUSE_SECONDS + pauses.next())

    def _is_needed(self, seat: int) -> bool:
        """A spectator who dialed on after the end would come upon the players' next match."""
        has_seen_all = self._endpoint.role == "spectator" and self._match.is_finished
        return self._neighbours.is_playing(seat) and not has_seen_all

    def _link_to(self, key: bytes) -> Link | None:
        """For a spectator, a link to any player will do."""
        links = self._endpoint.links
        if self._endpoint.role == "player":
            return links.get(key)
        return next((link for link in links.values() if link.role == "player"), None)

    def _addresses(self, seat: int) -> list[Address]:
        pin = pin_of(self._genesis.seats[seat].key)
        found = list(self._invite.addresses) if self._invite and self._invite.pin == pin else []
        found += self._neighbours.presence.peers[seat].addresses
        for sighting in self._endpoint.lan.sightings:
            if sighting.pin == pin and sighting.beacon.match == self._tag:
                found += sighting.addresses
        # A peer that was given no relay of its own waits at the table's.
        return [*self._endpoint.config.relays, *found]
