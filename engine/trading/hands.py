"""The check that a player holds the cards that an action names."""

from collections.abc import Iterable

from engine.refusals import Reason, Refusal
from engine.state import Player
from engine.tuples import without


def hand_without(player: Player, handles: Iterable[int]) -> tuple[int, ...]:
    try:
        return without(player.hand, handles)
    except ValueError:
        raise Refusal(Reason.NOT_IN_HAND) from None
