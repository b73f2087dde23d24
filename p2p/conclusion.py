"""When a node's part in a match is over, and how long it stays so that the others are not stranded."""

from typing import Literal

from p2p.mesh import Mesh
from protocol.replica import Replica

Conclusion = Literal["finished", "dropped", "left", "halted"]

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


def may_conclude(conclusion: Conclusion, replica: Replica, mesh: Mesh | None, waited: float) -> bool:
    match = replica.match
    if mesh is None or conclusion == "dropped" or waited >= LONGEST_WAIT_SECONDS:
        return True
    if conclusion == "halted":
        return waited >= HALT_WAIT_SECONDS
    positions = [mesh.roll_call.peers[seat].position for seat in mesh.playing_peers()]
    if conclusion == "left":
        departure = max(match.removals[seat].position for seat in replica.seats)
        return not match.state.over and all(position > departure for position in positions)
    players_have_it = not replica.seats or all(position >= match.page.position for position in positions)

    return players_have_it and not match.seeds_owed and not mesh.spectators_are_catching_up()
