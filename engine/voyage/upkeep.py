"""What happens aboard at the start and at the end of a turn (V3)."""

from engine.events import Log
from engine.shipboard.crew import (
    add_strain,
    anyone_has_trait,
    has_trait,
    member_at,
    strained_at_sea,
    update_member,
)
from engine.shipboard.orders import refresh_orders
from engine.state import CrewMember, State
from engine.steps import Automatic, Steps
from engine.voyage.corsairs import Raid, raiders_at
from engine.voyage.effects import resolve


class PlayerPhase(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        content, board = state.content, state.player.board
        for member in board.crew:
            if member.fatigued:
                update_member(board, CrewMember(member.name, member.post, member.strain))
        refresh_orders(board, content.ship.order_refresh)
        if board.issued_orders and anyone_has_trait(content, board, "bosun"):
            refresh_orders(board, 1)
        return ()


def lookout_clues(state: State) -> int:
    """What the active player's Lookout gives for a turn that sails and ends at sea (V6)."""
    board = state.player.board
    lookout = member_at(board, "lookout")
    if lookout is None:
        return 0
    return state.content.ship.lookout_clues + has_trait(state.content, board, lookout, "keen")


class NightAtSea(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        place = state.place
        if not place.at_sea:
            return ()
        clues = lookout_clues(state) if state.steps_sailed else 0
        sighted = resolve({"clues": clues}, "lookout") if clues else ()
        return (*sighted, _StrainDeckCrew(), *map(Raid, raiders_at(state, place.name)))


class _StrainDeckCrew(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        for member in strained_at_sea(state.content, state.player.board):
            add_strain(state, member, 1, log)
        return ()
