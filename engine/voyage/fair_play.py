"""No kingmaking (V20)."""

from engine.refusals import Reason, Refusal
from engine.state import State


def payment_obstacle(state: State, partner: int, ducati: int) -> Refusal | None:
    if not state.deck:
        return Refusal(Reason.NO_LATE_PAYMENT)
    limit = state.content.ship.max_net_payment
    if abs(state.players[partner].trade_income + ducati) > limit:
        return Refusal(Reason.PAYMENT_LIMIT, limit=limit)
    return None
