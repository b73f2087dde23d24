"""How a player who has asked for it votes, unasked, once the match has waited too long."""

from contextlib import suppress

from protocol.peer.replica import BallotError, Replica


def vote_against_the_silent(replica: Replica, long_offline: set[int]) -> bool:
    """Returns whether it cast a first yes here, after which the caller, who keeps the time, waits afresh.

    Those who have long been offline are accused too, since a ballot would wait for their votes.
    """
    voter, box = replica.voter, replica.match.page.ballots
    if voter is None:
        return False
    suspects = _suspects(replica, long_offline)
    bound = box.binding(voter)
    # We follow others in accusing one who leaves our ballot unanswered, but never lead: it may be thinking.
    fair_game = set(suspects)
    if bound:
        fair_game |= {*bound.accused, *box.whole_players(box.voters(bound.accused) - box.ayes(bound))}
    proposed = [set(ballot.accused) for ballot in box.unanswered(voter)]
    # Left unanswered, any other ballot would bind its voters for ever, and they would refuse ours.
    if innocent := {seat for accused in proposed for seat in accused - fair_game}:
        with suppress(BallotError):
            replica.vote_to_keep(innocent)
    acceptable = [accused for accused in proposed if accused <= fair_game]
    for accused in (*acceptable, suspects):
        with suppress(BallotError):
            replica.vote_to_drop(accused)
            return bound is None
    return False


def _suspects(replica: Replica, long_offline: set[int]) -> set[int]:
    page = replica.match.page
    silent = {*page.silent(), *long_offline} - replica.seats.keys()
    # A player whom its yes holds at an earlier position is not at fault: another owes it an answer.
    held: set[int] = set()
    for earlier in (old.ballots for old in replica.match.contested if old.entry):
        for ballot in set(earlier.live()) - set(earlier.complete()):
            wider = (each for each in earlier.complete() if set(each.accused) > set(ballot.accused))
            held |= earlier.ayes(ballot).difference(*map(earlier.ayes, wider))
    return set(page.ballots.whole_players(silent)) - set(page.ballots.whole_players(held - long_offline))
