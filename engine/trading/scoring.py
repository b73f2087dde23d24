"""Ranking and the final score (T13, T14). Each scorer gives every seat's points."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from engine.content.catalogue import Content
from engine.content.schema import on_scale
from engine.state import State


def ranking(state: State, merits: list[tuple[int, ...]]) -> list[int]:
    """Pay by rank. A merit is a count, then its tie-breaks."""
    prizes = state.content.trading.ranking
    ranked = {
        seat: merit for seat, merit in enumerate(merits) if merit[0] > 0 and not state.players[seat].left
    }
    payouts = [0] * len(merits)
    for seat, merit in ranked.items():
        ahead = sum(other > merit for other in ranked.values())
        if ahead < len(prizes):
            payouts[seat] = prizes[ahead]
    return payouts


def runs(content: Content, cargo: Iterable[int]) -> list[tuple[str, int]]:
    """Each run's good and length, from the bottom of the stack."""
    goods = [content.cards[number].good for number in cargo]
    return [(good, len(list(run))) for good, run in groupby(goods)]


def cargo_value(content: Content, cargo: Iterable[int]) -> int:
    return _cargo_value(content, tuple(cargo))


@lru_cache(maxsize=4096)
def _cargo_value(content: Content, cargo: tuple[int, ...]) -> int:
    return sum([on_scale(content.goods[good].runs, length) for good, length in runs(content, cargo)])


def ducati_points(state: State) -> list[int]:
    return [player.ducati for player in state.players]


def cargo_points(state: State) -> list[int]:
    return [_cargo_value(state.content, player.cargo) for player in state.players]


def marker_points(state: State) -> list[int]:
    return ranking(state, [(len(player.markers), len(set(player.markers))) for player in state.players])


def prestige_points(state: State) -> list[int]:
    return ranking(state, [(player.prestige,) for player in state.players])


def pirate_points(state: State) -> list[int]:
    return [-state.content.trading.pirate_card_cost * len(player.pirates) for player in state.players]
