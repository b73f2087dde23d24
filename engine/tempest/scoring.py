"""One result and one score for the whole table (X9, X10)."""

from collections.abc import Callable

from engine.state import State
from engine.tempest.storm import is_lost, is_won, numbers

Scorer = Callable[[State], list[int]]


def is_over(state: State, round_ended: bool) -> bool:
    return is_won(state) or is_lost(state) or (round_ended and not state.deck)


def pooled(scorer: Scorer) -> Scorer:
    """Everyone gets the sum for all who stayed."""

    def score(state: State) -> list[int]:
        points = scorer(state)
        return [sum(points[seat] for seat in state.staying_from(0))] * len(points)

    return score


def victory_points(state: State) -> list[int]:
    return [numbers(state).victory if is_won(state) else 0] * len(state.players)


def all_or_none(state: State, places: list[int]) -> list[int]:
    return state.staying_from(0) if is_won(state) else []
