"""The options with cards: discarding, buying, playing and stowing."""

from functools import lru_cache

from engine.actions import Buy, Discard, Play, Stow
from engine.bots.steady import storm_sense
from engine.bots.steady.assets import distances_to
from engine.bots.steady.cargo import Goods, Run, goods_of, hand_worth, loadings, stowings, top_run
from engine.bots.steady.option import Option, against_best
from engine.bots.steady.outlook import CARD, Outlook
from engine.content.catalogue import Content
from engine.trading.buying import card_price, possible_purchases
from engine.trading.main_phase import cards_to_play
from engine.view import View

CHOICE = 3.0
"""What one more card to choose from adds to a play. It is shared among the cards already to spare."""
CASH_FOR_PORT = 4
THRIFT = 1.0
"""The extra cost of a purchase that leaves less than `CASH_FOR_PORT`."""


def hand_of(view: View) -> tuple[int, ...]:
    return tuple(map(view.known.__getitem__, view.state.players[view.seat].hand))


def discards(view: View, outlook: Outlook) -> list[Option]:
    content, hand = outlook.content, hand_of(view)
    run = top_run(content, view.me.cargo)
    options = []
    for index, handle in enumerate(view.me.hand):
        kept = goods_of(content, hand[:index] + hand[index + 1 :])
        is_risky = "pirate" in view.card(handle).icons
        options.append(Option(hand_worth(content, kept, run) + is_risky, Discard(handle)))
    return against_best(options)


def plays_and_purchases(view: View, outlook: Outlook, only_likely: bool = False) -> list[Option]:
    state, me, hand = view.state, view.me, hand_of(view)
    load, purchases = cards_to_play(state), possible_purchases(state)
    if len(hand) < load:
        return against_best([Option(_refund(outlook, buy), buy) for buy in purchases])
    terms = load, top_run(state.content, me.cargo), me.active_marker, outlook.again
    plays = loadings(state.content, hand, *terms)
    if state.storm or me.captain:
        plays = [play._replace(worth=play.worth + _bonus(outlook, play.cards)) for play in plays]
    best = max(plays)
    options = [
        Option(worth - best.worth, Play(tuple([handle for handle in me.hand if view.known[handle] in cards])))
        for worth, _, cards in plays
        if worth == best.worth or not only_likely
    ]
    price: float = card_price(state)
    if state.rules.has_ship_board and me.ducati - price < CASH_FOR_PORT:
        price += THRIFT * outlook.again
    for buy in purchases:
        if buy.source == "pirates" and me.pirates[-1] in view.known:
            gain = (
                max(loadings(state.content, (*hand, view.known[me.pirates[-1]]), *terms)).worth - best.worth
            )
        else:
            gain = CHOICE / (1 + len(hand) - load) + CARD * outlook.again * (best.room > 0)
        options.append(Option(gain + _refund(outlook, buy) - price, buy))
    return options


def _bonus(outlook: Outlook, cards: tuple[int, ...]) -> float:
    """What a captain or a tempest adds to a play."""
    state, captain = outlook.state, outlook.content.captains.get(outlook.me.captain)
    goods = goods_of(outlook.content, cards)
    bonus = storm_sense.play_worth(outlook, cards, distances_to(state.chart, outlook.me.place))
    if (
        captain
        and captain.power.goal == "load"
        and max(map(goods.count, goods), default=0) >= captain.power.count
    ):
        bonus += outlook.worth(captain.power.reward)
    return bonus


def _refund(outlook: Outlook, buy: Buy) -> int:
    return outlook.content.trading.pirate_card_cost if buy.source == "pirates" else 0


def stows(view: View, outlook: Outlook) -> list[Option]:
    content, me = outlook.content, view.me
    run, kept = top_run(content, me.cargo), goods_of(content, hand_of(view))
    return list(_stows(content, run, me.played, kept, outlook.again))


@lru_cache(maxsize=256)
def _stows(content: Content, run: Run, played: tuple[int, ...], kept: Goods, again: float) -> list[Option]:
    """Asked again after each thing that the crew does in Port."""
    options = []
    for worth, top_card, order in stowings(content, run, played, kept, again):
        rest = [number for number in played if number != top_card]
        goods, beneath = [content.cards[number].good for number in rest], []
        for good in order[:-1]:
            beneath.append(rest.pop(goods.index(good)))
            goods.remove(good)
        options.append(Option(worth, Stow((*beneath, top_card))))
    return against_best(options or [Option(0.0, Stow(()))])
