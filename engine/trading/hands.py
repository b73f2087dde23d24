"""Picking cards from a hand."""

from collections.abc import Iterable

from engine.refusals import Reason, Refusal
from engine.state import Player
from engine.tuples import without

MAX_SELECTIONS = 5000
"""The most sets of cards that a menu lists. Any Load from a hand of 20 fits, but gifts can go far beyond."""


def hand_without(player: Player, handles: Iterable[int]) -> tuple[int, ...]:
    try:
        return without(player.hand, handles)
    except ValueError:
        raise Refusal(Reason.NOT_IN_HAND) from None
