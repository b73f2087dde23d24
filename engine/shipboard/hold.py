"""The Hold (S11)."""

from engine.content.catalogue import Content
from engine.state import ShipBoard


def hold_capacity(content: Content, slots: tuple[str | None, ...]) -> int:
    return content.ship.hold + sum(content.improvements[name].hold for name in slots if name)


def store_treasure(content: Content, board: ShipBoard, treasure: str) -> str | None:
    """Returns what an overfull Hold loses: the lowest ordinary price, the newest of equals (V17)."""
    hold = [*board.hold, treasure]
    lost = None
    if len(hold) > hold_capacity(content, board.slots):
        lost = hold.pop(min(reversed(range(len(hold))), key=lambda i: content.treasures[hold[i]].price))
    board.hold = tuple(hold)
    return lost
