"""Whom a player who has asked for it votes to drop, unasked. The caller keeps the time."""

from contextlib import suppress

from protocol.replica import Objection, Replica


def vote_against_the_silent(replica: Replica, long_offline: set[int]) -> bool:
    """Call once the awaited seats have been silent too long. Returns whether a vote was cast.

    Those who have long been offline are accused with them, since a ballot would wait for their votes.
    """
    page, voter = replica.match.page, replica.voter
    if voter is None:
        return False
    box = page.ballots
    suspects = {*page.silent(), *long_offline} - replica.seats.keys()
    # A player whom its yes holds at an earlier position is not at fault: another owes it an answer.
    earlier = [old.ballots for old in replica.match.contested if old.entry]
    held = {
        seat
        for old in earlier
        for ballot in old.live()
        if ballot not in old.complete()
        for seat in old.ayes(ballot)
    }
    suspects = set(box.whole_players(suspects)) - set(box.whole_players(held - long_offline))
    joinable = [set(ballot.accused) for ballot in box.unanswered(voter) if suspects >= set(ballot.accused)]
    for accused in (*joinable, suspects):
        with suppress(Objection):
            replica.vote_to_drop(accused)
            return True
    return False
