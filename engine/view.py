"""What one seat can see."""

from collections.abc import Mapping

from msgspec import Struct

from engine.content.schema import Card
from engine.state import Player, State

Known = Mapping[int, int]
"""The card number behind each handle that a seat has been shown and still owns."""


class View(Struct, frozen=True, gc=False):
    state: State
    seat: int
    known: Known

    @property
    def me(self) -> Player:
        return self.state.players[self.seat]

    def card(self, handle: int) -> Card:
        return self.state.content.cards[self.known[handle]]
