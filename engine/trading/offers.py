"""Offers, counters and the exchange itself (T4 to T6)."""

from collections.abc import Iterable
from itertools import combinations, islice
from typing import ClassVar

from msgspec.structs import replace

from engine.actions import Accept, Action, Counter, Decline, NamedCard, Offer
from engine.events import Declined, Gained, Log, Offered, Traded
from engine.refusals import Reason, Refusal
from engine.requests import Give, Transfer
from engine.state import OpenOffer, State
from engine.steps import Automatic, Decision, Question, Request, Steps
from engine.trading.hands import MAX_SELECTIONS, hand_without
from engine.view import View

SAMPLE_SWAPS = 2
SAMPLE_BID = 2


def trade_obstacle(state: State, sender: int, receiver: int, wanted: int, ducati: int) -> Refusal | None:
    """What public fact stops `sender` from paying `ducati` for `wanted` of the receiver's cards."""
    if wanted > len(state.players[receiver].hand):
        return Refusal(Reason.TOO_FEW_CARDS)
    if not ducati:
        return None
    if abs(ducati) > state.players[sender if ducati > 0 else receiver].ducati:
        return Refusal(Reason.CANNOT_PAY)
    if sender == state.active:
        return state.rules.payment_obstacle(state, receiver, ducati)
    return state.rules.payment_obstacle(state, sender, -ducati)


def is_haggling(state: State, given: object) -> bool:
    """Whether this is an offer, or an answer to one that trades nothing."""
    kind = type(given)
    return kind is Offer or kind is Counter or (kind is Decline and state.offer is not None)


def may_offer(state: State) -> bool:
    return state.offers_made < state.content.trading.max_offers


def sample_offers(view: View) -> list[Offer]:
    """A few offers to the table for the good on top of the Cargo: swaps first, then a bid."""
    state = view.state
    partner = _first_with_cards(state, view.seat) if may_offer(state) else None
    if partner is None:
        return []
    cards, wants, offers = state.content.cards, (state.top_card(view.seat).good,), []
    me = state.players[view.seat]
    for handle in me.hand:
        good = cards[view.known[handle]].good
        if good not in wants:
            offers.append(Offer(None, ((handle, good),), wants))
            if len(offers) == SAMPLE_SWAPS:
                break
    if me.ducati >= SAMPLE_BID and not trade_obstacle(state, view.seat, partner, 1, SAMPLE_BID):
        offers.append(Offer(None, (), wants, SAMPLE_BID))
    return offers


def _first_with_cards(state: State, after: int) -> int | None:
    """Whoever has left the game holds none."""
    seat = after
    while (seat := (seat + 1) % len(state.players)) != after:
        if state.players[seat].hand:
            return seat
    return None


def open_offer(state: State, offer: Offer, log: Log) -> Steps:
    partners = state.staying_from(state.active)[1:]
    if not partners or (offer.to is not None and offer.to not in partners):
        raise Refusal(Reason.NO_SUCH_PARTNER)
    _propose(state, state.active, partners if offer.to is None else [offer.to], offer)
    log.append(Offered(state.active, offer.to, offer.gives, offer.wants, offer.ducati, counter=False))
    return (_AnswerOffer(),)


def _propose(state: State, sender: int, asked: list[int], terms: Offer | Counter) -> None:
    if not may_offer(state):
        raise Refusal(Reason.OFFERS_SPENT, limit=state.content.trading.max_offers)
    if not (terms.gives or terms.wants or terms.ducati):
        raise Refusal(Reason.EMPTY_TRADE)
    handles, goods = _unzipped(terms.gives)
    for good in (*terms.wants, *goods):
        if good not in state.content.goods:
            raise Refusal(Reason.UNKNOWN_GOOD)
    hand_without(state.players[sender], handles)
    for seat in asked:
        if not (obstacle := trade_obstacle(state, sender, seat, len(terms.wants), terms.ducati)):
            break
    if obstacle:
        raise obstacle
    state.offers_made += 1
    state.offer = OpenOffer(sender, tuple(asked), terms.gives, terms.wants, terms.ducati)


def _unzipped(cards: tuple[NamedCard, ...]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    handles, goods = [], []
    for handle, good in cards:
        handles.append(handle)
        goods.append(good)
    return tuple(handles), tuple(goods)


def check_named_goods(view: View, action: Action) -> None:
    """The state cannot tell whether a hidden card is named truthfully, but its holder can."""
    named: Iterable[NamedCard] = ()
    if isinstance(action, Offer | Counter):
        named = action.gives
    elif isinstance(action, Accept):
        named = zip(action.handles, _offer(view.state).wants, strict=True)
    for handle, good in named:
        if view.card(handle).good != good:
            raise Refusal(Reason.FALSE_GOOD, good=good)


def ways_to_supply(view: View, wants: tuple[str, ...]) -> list[tuple[int, ...]]:
    """Each set of the seat's cards that shows these goods, in their order, up to `MAX_SELECTIONS`."""
    if len(wants) != 1:
        return _ways_to_supply_several(view, wants)
    # By far the commonest offer, and asked of every seat in turn.
    cards = view.state.content.cards
    ways: list[tuple[int, ...]] = []
    for handle in view.state.players[view.seat].hand:
        if cards[view.known[handle]].good in wants:
            ways.append((handle,))
    return ways


def _ways_to_supply_several(view: View, wants: tuple[str, ...]) -> list[tuple[int, ...]]:
    if not wants:
        return [()]
    held = [(handle, view.card(handle).good) for handle in view.me.hand]
    ways: list[dict[int, int]] = [{}]
    for good in dict.fromkeys(wants):
        positions = [position for position, wanted in enumerate(wants) if wanted == good]
        candidates = [handle for handle, shown in held if shown == good]
        picks = ((way, pick) for way in ways for pick in combinations(candidates, len(positions)))
        ways = [way | dict(zip(positions, pick, strict=True)) for way, pick in islice(picks, MAX_SELECTIONS)]
    return [tuple([way[position] for position in range(len(wants))]) for way in ways]


def _offer(state: State) -> OpenOffer:
    assert state.offer
    return state.offer


class _AnswerOffer(Decision, frozen=True):
    question: ClassVar[Question] = "answer"

    def is_void(self, state: State) -> bool:
        return True

    def seat(self, state: State) -> int:
        assert state.offer
        return state.offer.asked[0]

    def choices(self, view: View) -> list[Action]:
        state, offer = view.state, _offer(view.state)
        menu: list[Action] = [Decline()]
        ways = ways_to_supply(view, offer.wants)
        if not ways:
            return menu
        if not trade_obstacle(state, offer.sender, view.seat, len(offer.wants), offer.ducati):
            menu += map(Accept, ways)
        if offer.wants and may_offer(state):
            # The sample counter: the same cards, for one Ducat more.
            (_, wants), ducati = _unzipped(offer.gives), -offer.ducati - 1
            if not trade_obstacle(state, view.seat, offer.sender, len(wants), ducati):
                menu.append(Counter(tuple(zip(ways[0], offer.wants, strict=True)), wants, ducati))
        return menu

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        offer = _offer(state)
        seat, later = offer.asked[0], offer.asked[1:]
        if isinstance(action, Decline):
            log.append(Declined(seat))
            state.offer = replace(offer, asked=later) if later else None
            return (self,) if later else ()
        if isinstance(action, Counter):
            _propose(state, seat, [offer.sender], action)
            log.append(Offered(seat, offer.sender, action.gives, action.wants, action.ducati, counter=True))
            return (self,)
        if not isinstance(action, Accept):
            raise Refusal(Reason.NOT_NOW)
        if len(action.handles) != len(offer.wants):
            raise Refusal(Reason.WRONG_CARD_COUNT, count=len(offer.wants))
        hand_without(state.players[seat], action.handles)
        if obstacle := trade_obstacle(state, offer.sender, seat, len(offer.wants), offer.ducati):
            raise obstacle
        returned = tuple(zip(action.handles, offer.wants, strict=True))
        return (_PassCards(returned) if offer.gives or returned else _Settle(returned),)


class _PassCards(Request, frozen=True):
    returned: tuple[NamedCard, ...]

    def is_void(self, state: State) -> bool:
        return True

    def request(self, state: State) -> Give:
        offer = _offer(state)
        there = [Transfer(offer.sender, offer.asked[0], *card) for card in offer.gives]
        back = [Transfer(offer.asked[0], offer.sender, *card) for card in self.returned]
        return Give((*there, *back))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        return (_Settle(self.returned),)


class _Settle(Automatic, frozen=True):
    returned: tuple[NamedCard, ...]

    def run(self, state: State, log: Log) -> Steps:
        offer, state.offer = _offer(state), None
        sender, receiver = state.players[offer.sender], state.players[offer.asked[0]]
        (there, _), (back, _) = _unzipped(offer.gives), _unzipped(self.returned)
        sender.hand = hand_without(sender, there) + back
        receiver.hand = hand_without(receiver, back) + there
        sender.ducati -= offer.ducati
        receiver.ducati += offer.ducati
        log.append(Traded(offer.sender, offer.asked[0], offer.gives, self.returned, offer.ducati))

        seat = offer.asked[0] if offer.sender == state.active else offer.sender
        partner = state.players[seat]
        partner.trade_income += offer.ducati if partner is receiver else -offer.ducati
        if not partner.has_traded:
            partner.has_traded = True
            partner.prestige += 1
            log.append(Gained(seat, "prestige", 1, "trade"))
        return ()
