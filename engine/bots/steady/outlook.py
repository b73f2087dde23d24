"""How much game is left for a seat, and what the small change of the game is worth to it.

Every worth in this package is in Ducati at the final count. Steady's weights were set by hand.
"""

from functools import cached_property, lru_cache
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
STORM_STEP = 1.5
"""Of the Storm's token. It is far too little, but the difficulties are set by a table that thinks so."""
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

    def __init__(
        self, state: State, seat: int, turns: float | None = None, storm_step: float = STORM_STEP
    ) -> None:
        self.state, self.content, self.seat = state, state.content, seat
        self.storm_step = storm_step
        self.me = state.players[seat]
        self.board = self.me.board
        staying = state.staying_from(state.first)
        self.rivals = len(staying) - 1
        self.again, self.turns = (
            _turns_left(state, seat, staying) if turns is None else (clamped(turns), turns)
        )

    @cached_property
    def prices(self) -> dict[Effect, float]:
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

    @cached_property
    def fares(self) -> list[tuple[str, float]]:
        """Each Passenger's harbor, and the worth of its fare."""
        aboard = [self.content.passengers[name] for name, _ in self.board.passengers]
        return [(passenger.harbor, self.worth(passenger.fare)) for passenger in aboard]

    def worth(self, effects: Effects) -> float:
        prices, worths = self.prices, []
        for kind in effects:
            worths.append(prices[kind] * effects[kind])
        return sum(worths)

    def marker_worth(self, marker: MarkerKind | None) -> float:
        """Of having this marker active."""
        return ACTIVE_MARKER[marker] * self.again


def _turns_left(state: State, seat: int, staying: list[int]) -> tuple[float, float]:
    if not state.agenda:
        return 0.0, 0.0
    plays_out_round = not state.rules.is_over(replace(state, deck=()), False)
    table = len(staying), staying.index(seat), staying.index(state.active)
    return _turns_in(len(state.deck), *table, plays_out_round, question(state) in CARD_QUESTIONS)


@lru_cache(maxsize=4096)
def _turns_in(
    deck: int, players: int, mine: int, active: int, plays_out_round: bool, is_before_play: bool
) -> tuple[float, float]:
    """`mine` and `active` are places in the order of turns."""
    # The turns that the deck must outlast, for the seat to have one that is not already certain.
    pending = players - 1 - active if plays_out_round else (mine - active - 1) % players
    pending += is_before_play
    spare = deck - CARDS_A_TURN * pending
    again = clamped(0.5 + spare / (1 + DOUBT * sqrt(pending))) if deck else 0.0
    turns = again * max(1.0, 0.5 + spare / (CARDS_A_TURN * players))
    return (1.0, turns + 1) if plays_out_round and mine > active else (again, turns)
