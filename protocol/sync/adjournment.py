"""Stopping together, and beginning again together."""

from protocol.peer.noticeboard import Noticeboard
from protocol.peer.replica import Replica
from protocol.sync.neighbours import Neighbours

PROPOSAL_SECONDS = 120.0


class Adjournment:
    """A match is adjourned once every player who is online wishes it.

    From then until all are back, no clock runs and nobody is voted on unasked.
    """

    def __init__(
        self, replica: Replica, board: Noticeboard, neighbours: Neighbours, *, is_kept: bool
    ) -> None:
        """`is_kept` says that the match was adjourned when this seat last ran."""
        self.is_agreed = False
        self._is_kept = is_kept
        self._replica, self._board, self._neighbours = replica, board, neighbours
        self._lapses_at = 0.0

    def propose(self, now: float) -> None:
        assert self._replica.voter is not None
        self._board.write(self._replica.voter, adjourns=True)
        self._lapses_at = now + PROPOSAL_SECONDS

    def awaited(self) -> list[int]:
        """The players who have yet to come back from one."""
        peers = self._neighbours.presence.peers
        absent = [seat for seat in peers if not peers[seat].is_online and self._neighbours.is_playing(seat)]
        return absent if self._is_kept else [seat for seat in absent if self._board[seat].adjourns]

    def update(self, now: float) -> None:
        voter, peers = self._replica.voter, self._neighbours.presence.peers
        self._is_kept = self._is_kept and bool(self.awaited())
        if voter is None or self.is_agreed or not self._board[voter].adjourns:
            return
        online = (seat for seat in self._neighbours.playing_peers() if peers[seat].is_online)
        self.is_agreed = all(self._board[seat].adjourns for seat in online)
        if not self.is_agreed and now >= self._lapses_at:
            self._board.write(voter, adjourns=False)
