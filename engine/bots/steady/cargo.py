"""What Goods cards are worth: in the hand, played, and stowed."""

from functools import lru_cache
from itertools import combinations, groupby, permutations
from math import inf
from typing import NamedTuple

from engine.bots.steady.outlook import CARD
from engine.content.catalogue import Content
from engine.content.schema import Card, MarkerKind, on_scale
from engine.trading.icons import icon_yield
from engine.tuples import without

Goods = tuple[str, ...]
"""Sorted, so that equal hands share a cache entry."""

FILLER = 1.0
"""Any card helps to make up a Load."""
IN_HAND = 0.35
"""The share of a run's score that is credited to cards not yet played."""
PROMISE = 0.3
"""The share of a full run's score that is credited, card by card, to a part of one."""
OPEN_RUN = 0.4
"""The share of its missing score that an unfinished run on top of the Cargo may yet bring."""
LOAD = 0.8
"""Each card that next turn's Load lets out of the hand."""
OVERFLOW = 2.6
"""Each card above next turn's Power."""
STEPS = (-1.5, 0.0, 0.5, 0.6, 0.4)
"""By the number of Ship icons: lying still is poor, and a few steps give a choice."""
WIDEST_HAND = 9
"""Plays are sought among so many cards, which bounds the work however many a rival has given."""


class Run(NamedTuple):
    """The run on top of a Cargo stack."""

    good: str
    length: int


def top_run(content: Content, cargo: tuple[int, ...]) -> Run:
    return _top_run(content, cargo)


@lru_cache(maxsize=1 << 12)
def _top_run(content: Content, cargo: tuple[int, ...]) -> Run:
    good, cards = next(groupby(content.cards[number].good for number in reversed(cargo)))
    return Run(good, min(len(list(cards)), len(content.goods[good].runs)))


def goods_of(content: Content, cards: tuple[int, ...]) -> Goods:
    goods = []
    for number in cards:
        goods.append(content.cards[number].good)
    goods.sort()
    return tuple(goods)


@lru_cache(maxsize=1 << 16)
def hand_worth(content: Content, goods: Goods, run: Run) -> float:
    """What the cards in hand and the open run promise, if there is a turn left to play them."""
    worth = FILLER * len(goods)
    for good in dict.fromkeys((run.good, *goods)):
        scale, held = content.goods[good].runs, goods.count(good)
        a_card = scale[-1] / len(scale)
        if good == run.good and run.length < len(scale):
            added = min(held, len(scale) - run.length)
            scored = on_scale(scale, run.length)
            worth += OPEN_RUN * (a_card * run.length - scored) * (1 + bool(added)) / 2
            worth += IN_HAND * (on_scale(scale, run.length + added) - scored) + PROMISE * a_card * added
            held -= added
        full_runs, rest = divmod(held, len(scale))
        worth += IN_HAND * (full_runs * scale[-1] + on_scale(scale, rest)) + PROMISE * a_card * held
    return worth


@lru_cache(maxsize=1 << 14)
def _stackings(content: Content, goods: Goods, run: Run) -> list[tuple[int, Run, Goods]]:
    """For each run that these goods could leave on top: the most that they score, and in what order."""
    best: dict[Run, tuple[int, Run, Goods]] = {}
    for order in dict.fromkeys(permutations(goods)):
        runs = [(good, len(list(cards))) for good, cards in groupby((run.good,) * run.length + order)]
        score = sum(on_scale(content.goods[good].runs, length) for good, length in runs)
        score -= on_scale(content.goods[run.good].runs, run.length)
        good, length = runs[-1]
        top = Run(good, min(length, len(content.goods[good].runs)))
        if top not in best or score > best[top][0]:
            best[top] = score, top, order
    return list(best.values())


def _room(card: Card, held: int) -> float:
    """Of this card on top of the Cargo, with so many in the hand."""
    return LOAD * card.load - OVERFLOW * (held - card.power if held > card.power else 0)


def stowings(
    content: Content, run: Run, played: tuple[int, ...], kept: Goods, again: float, draws: int = 0
) -> list[tuple[float, int, Goods]]:
    """Each sensible way to stow the cards: its worth, the card on top, and the order of the goods."""
    held, found = len(kept) + draws, []
    for score, top, order in _stackings(content, goods_of(content, played), run):
        promise = hand_worth(content, kept, top)
        for number in played:
            card = content.cards[number]
            if card.good == top.good:
                found.append((score + again * (promise + _room(card, held)), number, order))
    return found


@lru_cache(maxsize=1 << 12)
def _endings(content: Content, hand: Goods, load: int, run: Run) -> list[tuple[tuple[int, float, int], ...]]:
    """For each set of so many cards, the part of `stowings` that their goods settle.

    That is a score, a promise, and the index of the card on top. Hands of the same goods are common.
    """
    found: dict[Goods, tuple[tuple[int, float, int], ...]] = {}
    plays = list(combinations(hand[:WIDEST_HAND], load))
    for played in set(plays):
        kept, endings = without(hand, played), []
        for score, top, _ in _stackings(content, played, run):
            promise, first = hand_worth(content, kept, top), played.index(top.good)
            for index in range(first, first + played.count(top.good)):
                endings.append((score, promise, index))
        found[played] = tuple(endings)
    return [found[played] for played in plays]


@lru_cache(maxsize=32)
def _same_icons(content: Content) -> list[int]:
    """For each card, the first that shows its icons."""
    icons = [card.icons for card in content.cards]
    return [icons.index(pair) for pair in icons]


@lru_cache(maxsize=1 << 14)
def _icons(content: Content, cards: tuple[int, ...], marker: MarkerKind | None) -> tuple[float, int]:
    earned = icon_yield(content, cards, marker)
    steps = STEPS[min(earned.steps, len(STEPS) - 1)]
    return earned.ducati - earned.pirates * content.trading.pirate_card_cost + steps, earned.draws


class Loading(NamedTuple):
    """Cards that could be played together."""

    worth: float
    room: int
    """What they leave in the hand under next turn's Power."""
    cards: tuple[int, ...]


@lru_cache(maxsize=1 << 10)
def loadings(
    content: Content, hand: tuple[int, ...], load: int, run: Run, marker: MarkerKind | None, again: float
) -> list[Loading]:
    if not load:
        return [Loading(0.0, 0, ())]
    cards, same_icons, kept = content.cards, _same_icons(content), len(hand) - load
    numbers = sorted(sorted(hand), key=lambda number: cards[number].good)[:WIDEST_HAND]
    plays = zip(
        combinations(numbers, load),
        combinations([same_icons[number] for number in numbers], load),
        _endings(content, goods_of(content, hand), load, run),
        strict=True,
    )
    found = []
    for played, icons, endings in plays:
        worth, draws = _icons(content, icons, marker)
        best = -inf, 0
        for score, promise, index in endings:
            stowing = score + again * (promise + _room(cards[played[index]], kept + draws)), played[index]
            if stowing > best:
                best = stowing
        room = cards[best[1]].power - kept - draws
        found.append(Loading(worth + best[0] + again * CARD * draws, room, played))
    return found
