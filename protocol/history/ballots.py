"""The ballots that drop silent seats at one position.

A drop competes with the round that it would replace, and with other drops. Nothing is ever rolled
back, so at most one of them may win among those who go on. That follows from two rules:

- A yes binds. Until its ballot gets a no, the voter applies nothing here but the widest ballot that it
  is bound to. A complete ballot has a yes from everyone who would go on, so none of them can apply
  the round, and it can never get an honest no.
- A bound voter says yes again only to a wider ballot. Any two majorities share a voter, so of two
  complete ballots one contains the other, and its voters all wait for it.

And nobody stays bound to a ballot that cannot win, because whoever can no longer say yes says no.
"""

from msgspec import Struct

from protocol.history.messages import Message, Vote


class Ballot(Struct, frozen=True):
    accused: tuple[int, ...]
    attempt: int


def ballot_of(vote: Vote) -> Ballot:
    return Ballot(vote.accused, vote.attempt)


class BallotBox:
    """A *player* is a person's seat together with the bots that they run, and votes with that seat's key."""

    def __init__(self, runners: dict[int, int], signers: tuple[int, ...]) -> None:
        self._runners = runners
        self._signers = signers
        self.votes: dict[Ballot, dict[int, Message[Vote]]] = {}
        self._counted = 0
        self._complete: list[Ballot] = []

    def whole_players(self, seats: set[int]) -> tuple[int, ...]:
        """These seats, and all that are run from the same machines."""
        runners = {self._runners[seat] for seat in seats if seat in self._runners}
        return tuple(seat for seat, runner in self._runners.items() if runner in runners)

    def voters(self, accused: tuple[int, ...]) -> set[int]:
        return {runner for seat, runner in self._runners.items() if seat not in accused}

    def accuses_a_signer(self, accused: tuple[int, ...]) -> bool:
        return any(seat in accused for seat in self._signers)

    def leaves_a_majority(self, accused: tuple[int, ...]) -> bool:
        return 2 * len(self.voters(accused)) > len(self.voters(()))

    def may_vote(self, voter: int, accused: tuple[int, ...]) -> bool:
        """Whether such a ballot can exist, and this player has a say in it."""
        return (
            accused == self.whole_players(set(accused))
            and self.accuses_a_signer(accused)
            and self.leaves_a_majority(accused)
            and voter in self.voters(accused)
        )

    def ayes(self, ballot: Ballot) -> set[int]:
        return {voter for voter, message in self.votes[ballot].items() if message.body.yes}

    def live(self) -> list[Ballot]:
        """The ballots that have had no no, the widest first."""
        found = [ballot for ballot, votes in self.votes.items() if all(m.body.yes for m in votes.values())]
        return sorted(found, key=lambda ballot: -len(ballot.accused))

    def complete(self) -> list[Ballot]:
        """Asked at every step, so it is worked out only when a vote has come."""
        count = sum(map(len, self.votes.values()))
        if count != self._counted:
            self._counted = count
            self._complete = [each for each in self.live() if self.ayes(each) == self.voters(each.accused)]
        return self._complete

    def binding(self, voter: int | None) -> Ballot | None:
        """The widest ballot on which this player's yes is open."""
        return next((ballot for ballot in self.live() if voter in self.votes[ballot]), None)

    def widened(self, voter: int, seats: set[int]) -> tuple[int, ...]:
        """Whom this player must accuse to accuse these seats: also all whom it is bound to drop."""
        bound = self.binding(voter)
        return self.whole_players(seats | set(bound.accused if bound else ()))

    def allows_yes(self, voter: int, accused: tuple[int, ...]) -> bool:
        bound = self.binding(voter)
        return bound is None or set(accused) > set(bound.accused)

    def unanswered(self, voter: int) -> list[Ballot]:
        return [b for b in self.live() if voter not in self.votes[b] and voter in self.voters(b.accused)]

    def ballot_against(self, accused: tuple[int, ...]) -> Ballot:
        """The live ballot against exactly these seats, or else the first attempt not yet made."""
        for ballot in self.live():
            if ballot.accused == accused:
                return ballot
        attempt = 0
        while Ballot(accused, attempt) in self.votes:
            attempt += 1
        return Ballot(accused, attempt)
