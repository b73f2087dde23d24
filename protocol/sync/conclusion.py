"""When a node's part in a match is over, and how long it stays so that the others are not stranded."""

from typing import Literal

from protocol.peer.replica import Replica
from protocol.sync.neighbours import Neighbours
from protocol.sync.presence import DIAL_IN_SECONDS

Conclusion = Literal["finished", "dropped", "left", "halted", "adjourned"]

LONGEST_WAIT_SECONDS = 10.0
HALT_WAIT_SECONDS = 3.0
"""Time for the evidence to spread, and for a checkpoint already on its way to lift the halt."""


def prospect(replica: Replica) -> Conclusion | None:
    """How it will end here, unless something changes."""
    match = replica.match
    if replica.is_voted_out:
        return "dropped"
    if match.is_finished:
        return "finished"
    if match.is_halted:
        return "halted"
    return "left" if replica.seats and replica.seats.keys() <= match.removals.keys() else None


def may_conclude(
    conclusion: Conclusion, replica: Replica, neighbours: Neighbours, since: float, now: float
) -> bool:
    """Whether the others can do without this peer, whose `prospect` has been the same `since` then."""
    match, waited = replica.match, now - since
    if conclusion == "halted":
        return waited >= (DIAL_IN_SECONDS if neighbours.untold() else HALT_WAIT_SECONDS)
    if conclusion in ("dropped", "adjourned") or waited >= LONGEST_WAIT_SECONDS:
        return True
    positions = [neighbours.presence.peers[seat].position for seat in neighbours.playing_peers()]
    if conclusion == "left":
        departure = max(match.removals[seat].position for seat in replica.seats)
        return not match.state.over and all(position > departure for position in positions)
    players_have_it = not replica.seats or not neighbours.untold()
    return players_have_it and not match.seeds_owed and not neighbours.spectators_are_catching_up(now)
