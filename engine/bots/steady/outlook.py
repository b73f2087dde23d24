"""How much game is left for a seat, and what the small change of the game is worth to it.

Every worth in this package is in Ducati at the final count. Steady's weights were set by hand.
"""

from math import sqrt

from msgspec.structs import replace

from engine.content.schema import Effect, Effects, MarkerKind
from engine.game import question
from engine.state import State
from engine.tempest.storm import peril

CARD_QUESTIONS = ("discard", "trade", "answer")
"""Those that come before the turn's cards are played."""
CARDS_A_TURN = 3.6
"""How fast the deck runs down."""
DOUBT = 6.0
"""The spread of the cards drawn in a turn."""

CARD = 2.6
FULL_HAND = 4
"""A card drawn to a hand of this size is likely to be discarded."""
CLUE = 1.8
NEEDED_CLUE = 4.0
"""In a tempest, while the table is short of its goal."""
ORDER = 0.7
PRESTIGE = 1.2
TREASURE = 4.0
EXPEDITION_TREASURES = 0.7
EXPEDITION_CLUES = 1.5
STRAIN_RELIEF = 0.6
"""Strain costs this much less while there is time to rest."""
MARKER = 1.3
"""Toward the ranking of markers held."""
ACTIVE_MARKER: dict[MarkerKind | None, float] = {
    None: 0.0,
    "compass": 0.0,
    "fight": 2.6,
    "terms": 2.8,
    "authority": 1.2,
    "deal": 2.3,
    "sailing": 1.8,
}


def clamped(value: float) -> float:
    return 0.0 if value < 0 else 1.0 if value > 1 else value


class Outlook:
    """`turns` counts the seat's turns after the one under way, and `again` is the chance of any.

    Unless `turns` is given, both are judged from the deck.
    """

    def __init__(self, state: State, seat: int, turns: float | None = None) -> None:
        self.state, self.content, self.seat = state, state.content, seat
        self.me = state.players[seat]
        self.board = self.me.board
        self.rivals = len(state.staying_from(seat)) - 1
        self.again, self.turns = _turns_left(state, seat) if turns is None else (clamped(turns), turns)
        self.prices = self._prices()

    def _prices(self) -> dict[Effect, float]:
        content, board = self.content, self.board
        leisure = clamped(self.turns / 2)
        clues_needed = sum([step.clues for step in content.discoveries[board.discovery :]])
        clue = CLUE * (self.again + leisure) / 2 if board.clues < clues_needed else 0.0
        if self.state.storm and board.discovery < peril(self.state).goal:
            clue = NEEDED_CLUE * self.again
        treasure = TREASURE - 1 + self.again
        return {
            "ducati": 1.0,
            "clues": clue,
            "prestige": PRESTIGE,
            "orders": ORDER * self.again,
            "cards": CARD * self.again * (len(self.me.hand) < FULL_HAND),
            "pirates": 0.0 if self.me.active_marker == "fight" else -content.trading.pirate_card_cost,
            "treasures": treasure,
            "strain": STRAIN_RELIEF * leisure - content.ship.strain_cost,
            "explore": EXPEDITION_CLUES * clue + EXPEDITION_TREASURES * treasure,
        }

    def worth(self, effects: Effects) -> float:
        return sum([self.prices[kind] * amount for kind, amount in effects.items()])

    def marker_worth(self, marker: MarkerKind | None) -> float:
        """Of having this marker active."""
        return ACTIVE_MARKER[marker] * self.again


def _turns_left(state: State, seat: int) -> tuple[float, float]:
    staying = state.staying_from(state.first)
    if state.over:
        return 0.0, 0.0
    mine, active = staying.index(seat), staying.index(state.active)
    plays_out_round = not state.rules.is_over(replace(state, deck=()), False)
    # The turns that the deck must outlast, for the seat to have one that is not already certain.
    pending = len(staying) - 1 - active if plays_out_round else (mine - active - 1) % len(staying)
    pending += question(state) in CARD_QUESTIONS
    spare = len(state.deck) - CARDS_A_TURN * pending
    again = clamped(0.5 + spare / (1 + DOUBT * sqrt(pending))) if state.deck else 0.0
    turns = again * max(1.0, 0.5 + spare / (CARDS_A_TURN * len(staying)))
    return (1.0, turns + 1) if plays_out_round and mine > active else (again, turns)
