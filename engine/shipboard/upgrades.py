"""Installing Improvements and guns (S5, V14)."""

from functools import lru_cache

from engine.content.catalogue import Content
from engine.refusals import Reason
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.crew import send_below
from engine.shipboard.hold import hold_capacity
from engine.shipboard.layout import SLOTS, rests_on, spaces
from engine.state import ShipBoard
from engine.tuples import replaced


def slots_for(content: Content, board: ShipBoard, upgrade: str) -> list[str]:
    if upgrade in content.guns:
        return list(content.guns[upgrade].fits)
    if None in board.slots:
        return list(_empty_slots(board.slots))
    return [slot for slot in SLOTS if not install_obstacle(content, board, upgrade, slot)]


@lru_cache(maxsize=4096)
def _empty_slots(slots: tuple[str | None, ...]) -> tuple[str, ...]:
    return tuple([slot for slot, name in zip(SLOTS, slots, strict=True) if name is None])


def install_obstacle(content: Content, board: ShipBoard, upgrade: str, slot: str) -> Reason | None:
    if upgrade in content.guns:
        return None if slot in content.guns[upgrade].fits else Reason.WRONG_SLOT
    if slot not in SLOTS:
        return Reason.WRONG_SLOT
    index = SLOTS.index(slot)
    if board.slots[index] is None:
        return None
    if None in board.slots:
        return Reason.SLOT_TAKEN
    if any(rests_on(berth, slot) for _, berth in board.passengers):
        return Reason.PASSENGER_IN_THE_WAY
    if len(board.hold) > hold_capacity(content, replaced(board.slots, index, upgrade)):
        return Reason.HOLD_OVERFULL
    return None


def install(content: Content, board: ShipBoard, upgrade: str, slot: str) -> str | None:
    """Returns the Upgrade that made way, if one did."""
    if slot in GUN_SLOTS:
        index = GUN_SLOTS.index(slot)
        old, board.guns = board.guns[index], replaced(board.guns, index, upgrade)
        return old
    for post in spaces(content, board.slots):
        if rests_on(post, slot):
            send_below(board, post)
    index = SLOTS.index(slot)
    old, board.slots = board.slots[index], replaced(board.slots, index, upgrade)
    return old
