"""Sailing further or less far than the cards say (V5, V6)."""

from functools import cache

from engine.events import Log, Sailed, Steered
from engine.shipboard.crew import has_trait, member_at
from engine.shipboard.orders import issue_orders
from engine.state import State
from engine.steps import Automatic, Steps
from engine.voyage.stories import Deed


def free_leeway(state: State) -> int:
    """The steps more or fewer that cost no Order: one for the Sails, one for a pilot at the Helm."""
    board, leeway = state.players[state.active].board, 0
    for member in board.crew:
        if member.post == "sails" or (
            member.post == "helm" and has_trait(state.content, board, member, "pilot")
        ):
            leeway += 1
    return leeway


def steering_cost(state: State, length: int) -> int:
    """The Orders that a sailing of this length takes."""
    off_course = abs(length - state.steps_to_sail)
    return off_course and max(0, off_course - free_leeway(state))


def sail_lengths(state: State) -> tuple[int, ...]:
    board = state.players[state.active].board
    orders = board.fresh_orders if member_at(board, "helm") else 0
    return _lengths(state.steps_to_sail, free_leeway(state), orders, state.content.ship.max_steps)


@cache
def _lengths(icons: int, leeway: int, orders: int, longest: int) -> tuple[int, ...]:
    # At equal cost the longer way comes first: it can only help a Story or the Lookout.
    by_cost = sorted((max(0, abs(length - icons) - leeway), -length) for length in range(longest + 1))
    return tuple(-negated for cost, negated in by_cost if cost <= orders)


def after_sailing(state: State, event: Sailed) -> Steps:
    return (_PayForSteering(), Deed("sail")) if event.path else (_PayForSteering(),)


class _PayForSteering(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        if cost := steering_cost(state, state.steps_sailed):
            issue_orders(state.player.board, cost)
            log.append(Steered(state.active, cost))
        return ()
