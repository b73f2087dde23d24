"""Messages from other files of a match, waiting for the ledger to reach them."""

import heapq
from collections.abc import Collection, Iterable
from contextlib import suppress

from protocol.errors import ProtocolError
from protocol.history.evidence import Pair
from protocol.history.match import Match
from protocol.history.messages import Body, Move, Seed, Signed, Testimony, Vote, authenticate

_AT_THE_END = 2**33
"""Past every position. Seeds count only in a finished match."""


class Recollection:
    def __init__(self) -> None:
        self.own_last = -1
        """The last position at which one of our own seats has signed."""
        self._waiting: list[tuple[int, int, int, Signed | Pair, Body | None]] = []
        self._seen: set[Signed | Pair] = set()

    def add(self, match: Match, items: Iterable[Signed | Pair], own_seats: Collection[int]) -> None:
        for item in items:
            if item not in self._seen:
                self._seen.add(item)
                with suppress(ProtocolError):
                    self._add(match, item, own_seats)

    def _add(self, match: Match, item: Signed | Pair, own_seats: Collection[int]) -> None:
        body = match.peek(item) if isinstance(item, Signed) else None
        if isinstance(body, Move | Vote | Testimony):
            position = body.position
        elif body is None or isinstance(body, Seed):
            position = 0 if body is None else _AT_THE_END
        else:
            return
        is_own = isinstance(body, Move | Vote) and body.seat in own_seats
        if (
            body
            and isinstance(item, Signed)
            and is_own
            and position > max(self.own_last, match.page.position)
        ):
            authenticate(match.genesis, body, item)
            self.own_last = position
        # Only a yes opens a ballot, and it binds its voter before any move is applied.
        rank = (0 if body.yes else 1) if isinstance(body, Vote) else 2
        heapq.heappush(self._waiting, (position, rank, len(self._seen), item, body))

    def take_due(self, match: Match) -> list[tuple[Signed | Pair, Body | None]]:
        reached, due = _AT_THE_END if match.is_finished else match.page.position, []
        while self._waiting and self._waiting[0][0] <= reached:
            due.append(heapq.heappop(self._waiting)[3:])
        return due
