"""The hash-chained ledger: a page for each position, closed by one entry."""

from collections.abc import Iterator
from functools import cached_property

from engine.facts import state_hash
from protocol.encoding import digest
from protocol.errors import Malformed
from protocol.history.ballots import Ballot, BallotBox, ballot_of
from protocol.history.lockstep import Lockstep
from protocol.history.messages import Message, Move, Signed, Vote

Round = tuple[Message[Move], ...]
Drop = tuple[Message[Vote], ...]
Entry = Round | Drop
"""A move from each signer, or a yes from each voter, in seat order."""


class Page:
    """All that is known of one position: what it asks for, and what has been signed for it."""

    def __init__(self, position: int, previous: bytes, lockstep: Lockstep, runners: dict[int, int]) -> None:
        self.position = position
        self.previous = previous
        self.state = lockstep.state
        self.signers = lockstep.signers
        self.present = lockstep.present
        self.moves: dict[int, Message[Move]] = {}
        self.ballots = BallotBox(runners, lockstep.signers)
        self.entry: Entry = ()

    @cached_property
    def state_hash(self) -> bytes:
        """Not needed until a move is made here, so the move before need not wait for it."""
        return state_hash(self.state)

    def counts(self, move: Move) -> bool:
        """Whether a move can be part of this page's round. One with other hashes leaves its sender silent."""
        return (
            move.seat in self.signers
            and move.position == self.position
            and move.previous == self.previous
            and move.state_hash == self.state_hash
        )

    def disagrees(self, move: Move) -> bool:
        """Whether a move comes from the same history, and yet from another state."""
        return (
            move.seat in self.present
            and move.previous == self.previous
            and move.state_hash != self.state_hash
        )

    def takes(self, vote: Vote) -> bool:
        is_here = vote.position == self.position and vote.previous == self.previous
        return is_here and self.ballots.may_vote(vote.seat, vote.accused)

    def silent(self) -> tuple[int, ...]:
        moves = self.moves
        return tuple(
            [seat for seat in self.signers if seat not in moves or not self.counts(moves[seat].body)]
        )

    def spoiled(self) -> tuple[int, ...]:
        """The signers whose one move here does not count, and who may sign no other."""
        return tuple(seat for seat in self.silent() if seat in self.moves)

    def entry_for(self, voter: int | None) -> Entry:
        """What this player, or someone with no vote, may apply now. Empty if nothing."""
        if self.ballots.votes:
            bound, complete = self.ballots.binding(voter), self.ballots.complete()
            if bound:
                return self._drop(bound) if bound in complete else ()
            if complete:
                return self._drop(complete[0])
        if len(self.moves) < len(self.signers) or self.silent():
            return ()
        return tuple([self.moves[seat] for seat in self.signers])

    def _drop(self, ballot: Ballot) -> Drop:
        votes = self.ballots.votes[ballot]
        return tuple(votes[voter] for voter in sorted(votes))

    def check(self, entry: Entry) -> None:
        """Raise `Malformed` unless the messages, whose signatures are good, close this page."""
        bodies = [message.body for message in entry]
        seats = [body.seat for body in bodies]
        first = bodies[0]
        if isinstance(first, Vote):
            if seats != sorted(self.ballots.voters(first.accused)) or not all(
                isinstance(vote, Vote)
                and vote.yes
                and self.takes(vote)
                and ballot_of(vote) == ballot_of(first)
                for vote in bodies
            ):
                raise Malformed("a drop lacks the votes that it needs")
        elif seats != list(self.signers):
            raise Malformed("an entry is not signed by the seats whose turn it was")
        elif not all(isinstance(move, Move) and self.counts(move) for move in bodies):
            raise Malformed("a move does not follow from the ledger and the state before it")

    def entry_hash(self) -> bytes:
        """Signatures and a drop's attempt are left out: they can differ between peers who agree."""
        first = self.entry[0].body
        if isinstance(first, Vote):
            return digest("drop", self.previous, first.accused)
        return digest("round", self.previous, [message.signed.body for message in self.entry])

    def votes(self) -> Iterator[Signed]:
        """Within a ballot a yes comes first, because only a yes can open it."""
        for votes in self.ballots.votes.values():
            yield from (message.signed for message in votes.values())
