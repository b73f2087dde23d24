"""Buying cards (T7, H7)."""

from engine.actions import Buy
from engine.content.schema import on_scale
from engine.events import Bought, Drew, Log
from engine.refusals import Reason, Refusal
from engine.requests import Deal
from engine.state import State
from engine.steps import Request, Steps
from engine.trading.drawing import Draw

_FROM_DECK, _FROM_PIRATES = Buy("deck"), Buy("pirates")


def card_price(state: State) -> int:
    """What the active player's next purchase costs."""
    numbers, player = state.content.trading, state.player
    if player.active_marker == "terms":
        return on_scale(numbers.terms_prices, state.purchases + 1)
    return numbers.card_price if player.ducati > 0 else numbers.card_price_in_debt


def possible_purchases(state: State) -> list[Buy]:
    found = []
    if state.purchases < state.content.trading.max_purchases:
        if state.deck:
            found.append(_FROM_DECK)
        if state.players[state.active].pirates:
            found.append(_FROM_PIRATES)
    return found


def buy(state: State, action: Buy, log: Log) -> Steps:
    limit = state.content.trading.max_purchases
    if state.purchases >= limit:
        raise Refusal(Reason.PURCHASES_SPENT, limit=limit)
    if action not in possible_purchases(state):
        raise Refusal(Reason.NOTHING_TO_BUY)
    price = card_price(state)
    state.player.ducati -= price
    state.purchases += 1
    log.append(Bought(state.active, action.source, price))
    return (Draw(state.active, 1, "hand") if action.source == "deck" else _Ransom(),)


class _Ransom(Request, frozen=True):
    def request(self, state: State) -> Deal:
        return Deal(state.active, state.player.pirates[-1:])

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        player = state.player
        player.pirates, top = player.pirates[:-1], player.pirates[-1:]
        player.hand += top
        log.append(Drew(state.active, top, "hand"))
        return ()
