"""Berths (S13)."""

from engine.content.catalogue import Content
from engine.shipboard.layout import spaces
from engine.state import ShipBoard


def passenger_at(board: ShipBoard, post: str) -> str | None:
    for name, berth in board.passengers:
        if berth == post:
            return name
    return None


def free_berths(content: Content, board: ShipBoard) -> list[str]:
    """The spaces that could take a Passenger. Crew give way, so only another Passenger fills one."""
    berths = []
    for post, improvement in spaces(content, board.slots).items():
        if improvement.berth and not passenger_at(board, post):
            berths.append(post)
    return berths
