"""Why a match does not go on for this player, when waiting for a move is not the whole of it."""

from typing import Literal

from msgspec import Struct

from protocol.peer.replica import Replica
from protocol.sync.neighbours import Neighbours

CUT_OFF_SECONDS = 10.0


class Plight(Struct, frozen=True):
    """Each kind has one thing to do about it.

    listening   Wait a moment for `seats`, who may hold moves of ours.
    behind      We signed moves beyond what our file holds. Get the rest from `seats`, or from their file.
    cut off     Too few are in reach, or vote, to go on. If `seats` went on without us, their file says so.
    passed      `seats` have agreed on a turn that we cannot reach, so it went on without us. Get their file.
    miscounted  `seats` signed from a wrong state, and can never make the move that is due. Drop them.
    adjourned   Wait for `seats` to return. No clock runs meanwhile.
    """

    kind: Literal["listening", "behind", "cut off", "passed", "miscounted", "adjourned"]
    seats: tuple[int, ...]


def plight_of(replica: Replica, neighbours: Neighbours, waited: float, now: float) -> Plight | None:
    """`waited` is for how long the open position has been open."""
    page, voter = replica.match.page, replica.voter
    if voter is None:
        return None
    if replica.is_behind_itself:
        return Plight("behind", tuple(neighbours.playing_peers()))
    if replica.is_listening_first:
        return Plight("listening", tuple(neighbours.unheard()))
    peers = neighbours.presence.peers.items()
    # A checkpoint at our own position shows nothing, since we have signed it, unless it ended the match.
    last_ours = page.position if page.state.over else page.position + 1
    ahead = [seat for seat, peer in peers if peer.progress and peer.progress.settled > last_ours]
    if ahead and waited >= CUT_OFF_SECONDS:
        return Plight("passed", tuple(ahead))
    gone = neighbours.presence.offline_for(CUT_OFF_SECONDS, now) & set(neighbours.playing_peers())
    box = page.ballots
    bound = box.binding(voter)
    is_awaited = bound is not None or not set(box.whole_players(gone)).isdisjoint(page.silent())
    can_drop = box.leaves_a_majority(box.widened(voter, gone))
    is_vote_stuck = bound is not None and waited >= 2 * CUT_OFF_SECONDS
    if gone and is_awaited and (is_vote_stuck or not can_drop):
        return Plight("cut off", tuple(sorted(gone)))
    return Plight("miscounted", page.spoiled()) if page.spoiled() else None
