"""Order tokens (S15)."""

from engine.refusals import Reason, Refusal
from engine.state import ShipBoard


def issue_orders(board: ShipBoard, count: int = 1) -> None:
    if board.fresh_orders < count:
        raise Refusal(Reason.NO_ORDERS)
    board.fresh_orders -= count
    board.issued_orders += count


def refresh_orders(board: ShipBoard, count: int) -> int:
    """Refresh that many, or as many as there are. Returns how many."""
    count = max(0, min(count, board.issued_orders))
    board.fresh_orders += count
    board.issued_orders -= count
    return count
