"""What the voyage adds to the final score (V15)."""

from engine.state import State


def discovery_points(state: State) -> list[int]:
    track = state.content.discoveries
    return [player.board.discovery and track[player.board.discovery - 1].score for player in state.players]


def treasure_points(state: State) -> list[int]:
    points = [0] * len(state.players)
    for seat, player in enumerate(state.players):
        for name in player.board.hold:
            points[seat] += state.content.treasures[name].price
    return points


def strain_points(state: State) -> list[int]:
    points = [0] * len(state.players)
    for seat, player in enumerate(state.players):
        for member in player.board.crew:
            points[seat] -= state.content.ship.strain_cost * member.strain
    return points
