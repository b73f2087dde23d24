"""What the voyage adds to the final score (V15)."""

from engine.state import State


def discovery_points(state: State) -> list[int]:
    track = [0, *(step.score for step in state.content.discoveries)]
    return [track[player.board.discovery] for player in state.players]


def treasure_points(state: State) -> list[int]:
    treasures = state.content.treasures
    return [sum(treasures[name].price for name in player.board.hold) for player in state.players]


def strain_points(state: State) -> list[int]:
    cost = state.content.ship.strain_cost
    return [-cost * sum(member.strain for member in player.board.crew) for player in state.players]
