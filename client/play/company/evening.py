"""A row of matches: the tally, who wants another, and whose table it will be."""

import os
from collections import Counter
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from client.errors import CommandError
from client.frontend import Again, Encore, Night
from engine.outcome import winners
from protocol.history.genesis import Genesis, Terms
from protocol.history.match import Match
from protocol.sync.synchronizer import Synchronizer


class Sequel(Struct, frozen=True):
    after: bytes
    before: Genesis
    host: int
    """Its seat in the match `before`."""
    terms: Terms
    waits: bool


class Evening:
    """It outlasts each match.

    The next table is opened by the first seat whose player is still there, so it needs no one machine.
    """

    def __init__(self, *, to_follow: int = 0, is_unattended: bool = False) -> None:
        self.to_follow = to_follow
        """How many more matches of a series."""
        self.is_unattended = is_unattended
        self.number = 1
        self.finished: Match | None = None
        """The match that has just ended."""
        self.wish: Again | None = None
        self.host: int | None = None
        """The seat, in that match, to whose lobby this player goes next."""
        self._wins: Counter[str] = Counter()

    @property
    def night(self) -> Night:
        return Night(self.number, self.to_follow, tuple(self._wins.most_common()))

    @property
    def goes_on_unasked(self) -> bool:
        return self.is_unattended and self.to_follow > 0

    def record(self, sync: Synchronizer) -> None:
        """Once a match has finished. A tournament's is not played again."""
        match = sync.replica.match
        if not match.genesis.terms.fixture and sync.replica.seats:
            self.finished, won = match, winners(match.state)
            self._wins.update({name: int(seat in won) for seat, name in enumerate(match.genesis.names)})
            if self.goes_on_unasked:
                self.ask(sync, Again())

    def ask(self, sync: Synchronizer, wish: Again) -> None:
        if not self.finished or sync.replica.voter is None:
            raise CommandError("Only a finished match among friends can be played again.")
        self.wish = wish
        sync.board.write(sync.replica.voter, plays_again=True)

    def encore(self, sync: Synchronizer) -> Encore | None:
        if not self.finished:
            return None
        host = _next_host(sync)
        willing = tuple(seat for seat in _present(sync) if sync.board[seat].plays_again)
        is_ours = host == sync.replica.voter
        return Encore(willing, None if is_ours else host, bool(sync.next_tables), self.wish is not None)

    def is_time_to_go(self, sync: Synchronizer) -> bool:
        """Whether the player has asked for another match, and its lobby is open or is theirs to open."""
        if self.wish and (sync.next_tables or _next_host(sync) == sync.replica.voter):
            self.host = _next_host(sync)
        return self.host is not None

    def turn_page(self) -> Sequel | None:
        """What comes after the match that has just returned, if anything does."""
        if not self.finished or not self.wish or self.host is None:
            return None
        old = self.finished.genesis
        # The same seed would deal the same cards again.
        seed = None if old.terms.seed is None else (old.terms.seed + 1) % 2**63
        terms = replace(old.terms, rules=self.wish.rules or old.terms.rules, seed=seed)
        sequel = Sequel(self.finished.id, old, self.host, terms, self.wish.waits)
        self.finished = self.wish = self.host = None
        self.number, self.to_follow = self.number + 1, max(0, self.to_follow - 1)
        return sequel

    def path_for(self, save: Path | None) -> Path | None:
        """`--save` names the first match's file, and the rest are numbered after it."""
        if save is None or self.number == 1:
            return save
        numbered = (save.with_stem(f"{save.stem}-{number}") for number in count(self.number))
        return next(path for path in numbered if not os.path.lexists(path))


def _present(sync: Synchronizer) -> list[int]:
    """One who has no placard has release 1.0.0, which cannot play again."""
    peers = sync.neighbours.presence.peers if sync.neighbours else {}
    linked = [seat for seat, peer in peers.items() if peer.is_linked and seat in sync.board.placards]
    return sorted([*linked, *([] if sync.replica.voter is None else [sync.replica.voter])])


def _next_host(sync: Synchronizer) -> int:
    seats = sync.replica.match.genesis.seats
    opened = [seat for seat, entry in enumerate(seats) if entry.key in sync.next_tables]
    return (opened or _present(sync))[0]
