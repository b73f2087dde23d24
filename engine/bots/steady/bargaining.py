"""Offers and answers. A trade is judged from both sides, so that a lopsided one is never taken."""

from engine.actions import Accept, Counter, Decline, Offer
from engine.bots.steady import storm_sense
from engine.bots.steady.assets import distances_to
from engine.bots.steady.card_play import hand_of
from engine.bots.steady.cargo import OVERFLOW, Goods, goods_of, hand_worth, top_run
from engine.bots.steady.option import Option
from engine.bots.steady.outlook import PRESTIGE, Outlook
from engine.content.schema import on_scale
from engine.state import State
from engine.trading.offers import may_offer, trade_obstacle
from engine.tuples import without
from engine.view import View

OFFERS_A_TURN = 1
"""So as not to pester a person."""
REQUESTS_A_TURN = 3
WORTH_ASKING = 1.2
BID = 3
SALE_PRICE = 2
MARGIN = 0.25
"""The least gain for which a bot trades."""
ENVY = 0.5
"""However large the table, a bot wants at least this share of what its partner gains."""
MOST_ASKED_MORE = 2
SURE_THING = 0.35


def _gain(view: View, outlook: Outlook, given: Goods, taken: Goods) -> float:
    """What the exchange of cards does for the seat's own hand."""
    content, state = outlook.content, view.state
    run, before = top_run(content, view.me.cargo), goods_of(content, hand_of(view))
    after = tuple(sorted(without(before, given) + taken))
    top = state.top_card(view.seat)
    is_active = view.seat == state.active
    limit = top.power + top.load * is_active
    overflow = max(0, len(after) - limit) - max(0, len(before) - limit)
    gain = hand_worth(content, after, run) - hand_worth(content, before, run)
    gain -= (OVERFLOW + content.trading.pirate_card_cost) * max(0, overflow)
    return gain if is_active else gain * outlook.again


def _rival_gain(state: State, rival: int, given: Goods, taken: Goods) -> float:
    """A guess from public facts. Whoever takes a good is supposed to hold one like it already."""
    content, run = state.content, top_run(state.content, state.players[rival].cargo)
    held = tuple(dict.fromkeys(taken))
    after, before = tuple(sorted(held + taken)), tuple(sorted(held + given))
    gain = hand_worth(content, after, run) - hand_worth(content, before, run)
    # A card that adds to the rival's open run is as good as scored.
    scale, added = content.goods[run.good].runs, taken.count(run.good) - given.count(run.good)
    scored = on_scale(scale, run.length + max(0, added)) - on_scale(scale, run.length)
    return gain + SURE_THING * scored


def _cards_to_give(view: View, goods: Goods) -> tuple[int, ...] | None:
    """Cards with Pirate icons go first."""
    handles: list[int] = []
    for good in goods:
        held = [h for h in view.me.hand if view.card(h).good == good and h not in handles]
        if not held:
            return None
        handles.append(min(held, key=lambda handle: "pirate" not in view.card(handle).icons))
    return tuple(handles)


def offers(view: View, outlook: Outlook) -> list[Option]:
    """A swap, a bid and a sale, each put to the table: the good most wanted, and the card least missed."""
    state = view.state
    if state.offers_made >= OFFERS_A_TURN or not may_offer(state) or not view.me.hand:
        return []
    held = dict.fromkeys(goods_of(outlook.content, hand_of(view)))
    spare = max(held, key=lambda good: _gain(view, outlook, (good,), ()))
    terms: list[tuple[Goods, Goods, int]] = [((spare,), (), -SALE_PRICE)]
    if sought := [good for good in held | {state.top_card(view.seat).good: None} if good != spare]:
        wanted = max(sought, key=lambda good: _gain(view, outlook, (), (good,)))
        terms += [((spare,), (wanted,), 0), ((), (wanted,), BID)]
    partners, options = state.staying_from(view.seat)[1:], []
    for given, wants, ducati in terms:
        if not all(trade_obstacle(state, view.seat, seat, len(wants), ducati) for seat in partners):
            gives = tuple(zip(_cards_to_give(view, given) or (), given, strict=True))
            gain = _gain(view, outlook, given, wants) - ducati - WORTH_ASKING - PRESTIGE / outlook.rivals
            options.append(Option(gain, Offer(None, gives, wants, ducati)))
    return options


def requests(view: View, outlook: Outlook) -> list[Option]:
    """In a tempest: the table is asked for each good that is needed, in turn, for the card least missed."""
    state, held = view.state, goods_of(outlook.content, hand_of(view))
    needs = storm_sense.needs(outlook, held, distances_to(state.chart, view.me.place))
    if not needs or state.offers_made >= REQUESTS_A_TURN or not may_offer(state):
        return []
    wanted = sorted(needs, key=lambda good: -needs[good])[state.offers_made % len(needs)]
    flooded = [good for _, good in state.storm.floods] if state.storm else []
    spares = [good for good in held if held.count(good) == 1 and good not in flooded]
    given = tuple(sorted(spares, key=lambda good: -_gain(view, outlook, (good,), ()))[:1])
    partners = state.staying_from(view.seat)[1:]
    if state.offers_made >= len(needs) or all(
        trade_obstacle(state, view.seat, seat, 1, 0) for seat in partners
    ):
        return []
    gives = tuple(zip(_cards_to_give(view, given) or (), given, strict=True))
    return [Option(needs[wanted], Offer(None, gives, (wanted,), 0))]


def answers(view: View, outlook: Outlook) -> list[Option]:
    state, offer = view.state, view.state.offer
    assert offer
    options = [Option(0.0, Decline())]
    handles = _cards_to_give(view, offer.wants)
    if handles is None or trade_obstacle(state, offer.sender, view.seat, len(handles), offer.ducati):
        return options
    taken = tuple([good for _, good in offer.gives])
    mine = _gain(view, outlook, offer.wants, taken) + offer.ducati
    theirs = _rival_gain(state, offer.sender, taken, offer.wants) - offer.ducati
    if view.seat == state.active:
        theirs += PRESTIGE * (not state.players[offer.sender].has_traded)
    elif not view.me.has_traded:
        mine += PRESTIGE

    if state.rules.is_cooperative:
        return [
            *options,
            Option(mine - offer.ducati + storm_sense.FAVOUR * len(handles) + MARGIN, Accept(handles)),
        ]

    def surplus(more: int) -> float:
        envy = max(ENVY, 1 / outlook.rivals)
        return mine + more - max(MARGIN, envy * (theirs - more))

    options.append(Option(surplus(0), Accept(handles)))
    # Only a turn's first offer is countered, so no haggling goes round in circles.
    if surplus(0) <= 0 and handles and state.offers_made == 1 and may_offer(state):
        more = next((more for more in range(1, MOST_ASKED_MORE + 1) if surplus(more) > 0), 0)
        ducati = -offer.ducati - more
        if more and not trade_obstacle(state, view.seat, offer.sender, len(taken), ducati):
            gives = tuple(zip(handles, offer.wants, strict=True))
            options.append(Option(surplus(more), Counter(gives, taken, ducati)))
    return options
