"""One decision, as a short walk through numbered steps.

Most actions are one step. Those that name several cards or Treasures, or the terms of a trade, are too many
to number, so they are built in a `Draft`, one thing a step. No step that is offered leads to a dead end.

A *menu* maps each step that may be taken now to what comes of it: an action, or a longer draft.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from client.library.learning import vectors as v
from client.library.view import View
from engine import actions as a
from engine.actions import Action
from engine.content.chart import Chart
from engine.state import PileId
from engine.trading.main_phase import cards_to_play
from engine.trading.offers import may_offer, trade_obstacle
from engine.tuples import without
from engine.view import View as EngineView

MOST_TRADED = 4
"""Cards on each side of an agent's own offer."""
HIGHEST_PRICE = 10

STEPS = v.Layout(
    discard=len(v.FACES),
    play=len(v.FACES),
    stow=len(v.FACES),
    buy=2,
    offer=v.SEATS,
    counter=1,
    give=len(v.FACES),
    want=len(v.GOODS),
    price=2 * HIGHEST_PRICE + 1,
    accept=1,
    decline=1,
    done=1,
    stay=1,
    sail=v.SPOTS * len(v.HEADINGS),
    jump=v.SPOTS,
    captain=v.CAPTAINS,
    move=v.CREW * len(v.POSTS),
    fire=v.CREW * (v.SEATS + v.CORSAIRS),
    study=v.CREW,
    hire=v.CREW * v.DISPLAY,
    refit=v.CREW * v.DISPLAY * len(v.FITTINGS),
    ferry=v.CREW * v.DISPLAY * len(v.POSTS),
    listen=v.CREW * v.DISPLAY,
    sell=v.CREW,
    treasure=len(v.TREASURES),
)
ACTIONS: Mapping[str, slice] = MappingProxyType(STEPS.slices)

DraftKind = Literal["play", "stow", "offer", "counter", "accept", "sell"]


class Draft(Struct, frozen=True, gc=False):
    """An action that is partly made. Nobody else sees it."""

    kind: DraftKind
    cards: tuple[int, ...] = ()
    """Handles or, to stow, card numbers."""
    names: tuple[str, ...] = ()
    """The goods wanted, or the Treasures to sell."""
    who: int = 0
    """The crew member who sells, or how many seats further on the partner sits. 0 asks the table."""


Menu = dict[int, Action | Draft]


def menu_of(view: View, draft: Draft | None) -> Menu:
    return _DRAFTING[draft.kind](view._seen, draft) if draft else _first_steps(view)


def _first_steps(view: View) -> Menu:
    seen, question = view._seen, view.question
    menu: Menu = {}
    if question == "trade":
        menu = _plays(seen, Draft("play"))
        for who in range(len(seen.state.players)):
            menu |= _trade_opening(seen, STEPS["offer"] + who, Draft("offer", who=who))
    elif question == "answer":
        menu = _trade_opening(seen, STEPS["counter"], Draft("counter"))
    elif question == "stow":
        menu = _stows(seen, Draft("stow"))
    crew = {member.name: index for index, member in enumerate(seen.me.board.crew)}
    move, posts = STEPS["move"], v.POSTS
    for action in view.choices:
        if type(action) is a.MoveSailor:  # Most of most menus, so it skips the `match`.
            menu[move + crew[action.sailor] * len(posts) + posts[action.post]] = action
        elif type(action) is a.Sail:
            menu[_course(seen.state.chart, seen.me.place, action.path)] = action
        elif type(action) is a.Sell:
            menu[STEPS["sell"] + crew[action.sailor]] = Draft("sell", who=crew[action.sailor])
        elif type(action) is a.Accept:
            menu[STEPS["accept"]] = Draft("accept") if action.handles else action
        elif type(action) not in (a.Play, a.Stow, a.Offer, a.Counter):
            menu[_single_step(seen, crew, action)] = action
    return menu


@lru_cache(maxsize=8192)
def _course(chart: Chart, start: str, path: tuple[str, ...]) -> int:
    if not (heading := chart.heading_after(start, path)):
        return STEPS["stay"]
    return STEPS["sail"] + v.spot_of(chart.places[path[-1]]) * len(v.HEADINGS) + v.HEADINGS[heading]


def _single_step(seen: EngineView, crew: dict[str, int], action: Action) -> int:
    state = seen.state

    def errand(sailor: str, pile: PileId, name: str) -> int:
        return crew[sailor] * v.DISPLAY + state.piles[pile].display.index(name)

    match action:
        case a.Buy(source):
            return STEPS["buy"] + (source == "pirates")
        case a.Decline():
            return STEPS["decline"]
        case a.Refit(sailor, upgrade, slot):
            purchase = errand(sailor, PileId.UPGRADES, upgrade)
            return STEPS["refit"] + purchase * len(v.FITTINGS) + v.FITTINGS[slot]
        case a.Discard(handle):
            return STEPS["discard"] + v.face_of(seen.card(handle))
        case a.Jump(harbor):
            return STEPS["jump"] + v.spot_of(state.chart.places[harbor])
        case a.Study(sailor):
            return STEPS["study"] + crew[sailor]
        case a.Hire(sailor, recruit):
            return STEPS["hire"] + errand(sailor, PileId.RECRUITS, recruit)
        case a.Ferry(sailor, passenger, berth):
            return STEPS["ferry"] + errand(sailor, PileId.DENIZENS, passenger) * len(v.POSTS) + v.POSTS[berth]
        case a.Listen(sailor, story):
            return STEPS["listen"] + errand(sailor, PileId.DENIZENS, story)
        case a.Fire(node, target):
            gunner = [member.post for member in seen.me.board.crew].index(node)
            if isinstance(target, int):
                aim = (target - seen.seat) % len(state.players)
            else:
                aim = v.SEATS + [ship.name for ship in state.corsairs].index(target)
            return STEPS["fire"] + gunner * (v.SEATS + v.CORSAIRS) + aim
        case a.Appoint(captain):
            return STEPS["captain"] + list(state.content.captains).index(captain)
    raise NotImplementedError(f"this version of the environment has no step for {action}")


def _hand_picks(seen: EngineView, part: str, draft: Draft) -> dict[int, tuple[int, ...]]:
    """For each step that picks another card from the hand, the draft's cards after it."""
    start, picked = STEPS[part], draft.cards
    return {
        start + v.face_of(seen.card(handle)): (*picked, handle)
        for handle in seen.me.hand
        if handle not in picked
    }


def _plays(seen: EngineView, draft: Draft) -> Menu:
    hand, due = seen.me.hand, cards_to_play(seen.state)
    if len(hand) < due:
        return {}
    if not due:
        return {STEPS["done"]: a.Play(())}
    picks = _hand_picks(seen, "play", draft)
    if len(hand) == due:
        return dict.fromkeys(picks, a.Play(hand))
    return {
        step: a.Play(cards) if len(cards) == due else Draft("play", cards) for step, cards in picks.items()
    }


def _stows(seen: EngineView, draft: Draft) -> Menu:
    """From the bottom up. The last card needs no step."""
    left, cards = without(seen.me.played, draft.cards), seen.state.content.cards
    menu: Menu = {} if left else {STEPS["done"]: a.Stow(())}
    for number in left:
        below = (*draft.cards, number)
        after = a.Stow(below + without(left, (number,))) if len(left) <= 2 else Draft("stow", below)
        menu[STEPS["stow"] + v.face_of(cards[number])] = after
    return menu


def _partners(seen: EngineView, draft: Draft) -> list[int]:
    state = seen.state
    if state.offer:
        return [state.offer.sender]
    others = state.staying_from(seen.seat)[1:]
    if not draft.who:
        return others
    return [seat for seat in others if seat == (seen.seat + draft.who) % len(state.players)]


def _trade_opening(seen: EngineView, step: int, draft: Draft) -> Menu:
    """Someone must hold a card, so that there are terms to name."""
    state = seen.state
    partners = _partners(seen, draft) if may_offer(state) else []
    has_cards = partners and (seen.me.hand or any(state.players[seat].hand for seat in partners))
    return {step: draft} if has_cards else {}


def _terms(seen: EngineView, draft: Draft) -> Menu:
    """Cards to give and goods to want, in any order. The price sends it."""
    state, kind, who, wants = seen.state, draft.kind, draft.who, draft.names
    partners = _partners(seen, draft)
    menu: Menu = {}
    if len(draft.cards) < MOST_TRADED:
        for step, cards in _hand_picks(seen, "give", draft).items():
            menu[step] = Draft(kind, cards, wants, who)
    if len(wants) < min(MOST_TRADED, max(len(state.players[seat].hand) for seat in partners)):
        for good, number in v.GOODS.items():
            menu[STEPS["want"] + number] = Draft(kind, draft.cards, (*wants, good), who)
    gives = tuple([(handle, seen.card(handle).good) for handle in draft.cards])
    to = partners[0] if who else None
    for price in _prices(seen, partners, len(wants)):
        if price or gives or wants:
            terms = a.Offer(to, gives, wants, price) if kind == "offer" else a.Counter(gives, wants, price)
            menu[STEPS["price"] + HIGHEST_PRICE + price] = terms
    return menu


def _prices(seen: EngineView, partners: list[int], wanted: int) -> Iterable[int]:
    """Those that some partner could agree to. They run without a gap, from 0 up and down."""
    lowest = highest = 0
    for seat in partners:
        while highest < HIGHEST_PRICE and not trade_obstacle(
            seen.state, seen.seat, seat, wanted, highest + 1
        ):
            highest += 1
        while lowest > -HIGHEST_PRICE and not trade_obstacle(seen.state, seen.seat, seat, wanted, lowest - 1):
            lowest -= 1
    return range(lowest, highest + 1)


def _payments(seen: EngineView, draft: Draft) -> Menu:
    """A card for each good that the offer wants, in its order."""
    assert seen.state.offer
    wants = seen.state.offer.wants
    return {
        step: a.Accept(cards) if len(cards) == len(wants) else Draft("accept", cards)
        for step, cards in _hand_picks(seen, "give", draft).items()
        if seen.card(cards[-1]).good == wants[len(draft.cards)]
    }


def _sales(seen: EngineView, draft: Draft) -> Menu:
    board = seen.me.board
    menu: Menu = {
        STEPS["treasure"] + v.TREASURES[name]: replace(draft, names=(*draft.names, name))
        for name in without(board.hold, draft.names)
    }
    if draft.names:
        menu[STEPS["done"]] = a.Sell(board.crew[draft.who].name, draft.names)
    return menu


_DRAFTING: dict[DraftKind, Callable[[EngineView, Draft], Menu]] = {
    "play": _plays,
    "stow": _stows,
    "offer": _terms,
    "counter": _terms,
    "accept": _payments,
    "sell": _sales,
}
