"""How much game is left for a seat, and what the small change of the game is worth to it.

Every worth in this package is in Ducati at the final count. The weights come from bots' games.
"""

from msgspec.structs import replace

from engine.content.schema import Effect, Effects, MarkerKind
from engine.state import State

CARDS_A_TURN = 3.6
"""How fast the deck runs down."""
DOUBT = 7.0
"""Within so many cards of the deck's end, another turn is a matter of luck."""

CARD = 2.6
CLUE = 1.8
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
    """`turns` counts the seat's turns after the one under way, and `again` is the chance of any."""

    def __init__(self, state: State, seat: int, *, draws_to_come: float = 0.0) -> None:
        self.state, self.content, self.seat = state, state.content, seat
        self.me = state.players[seat]
        self.board = self.me.board
        staying = state.staying_from(state.first)
        self.rivals = len(staying) - 1
        spare = len(state.deck) - draws_to_come - CARDS_A_TURN * _turns_to_survive(state, seat, staying)
        self.again = clamped(0.5 + spare / DOUBT) if state.deck else 0.0
        self.turns = self.again * max(1.0, 0.5 + spare / (CARDS_A_TURN * len(staying)))
        if (
            seat != state.active
            and _plays_out_round(state)
            and state.active in staying[: staying.index(seat)]
        ):
            self.again, self.turns = 1.0, self.turns + 1
        self.prices = self._prices()

    def _prices(self) -> dict[Effect, float]:
        content, board = self.content, self.board
        leisure = clamped(self.turns / 2)
        clues_needed = sum([step.clues for step in content.discoveries[board.discovery :]])
        clue = CLUE * (self.again + leisure) / 2 if board.clues < clues_needed else 0.0
        treasure = TREASURE - 1 + self.again
        return {
            "ducati": 1.0,
            "clues": clue,
            "prestige": PRESTIGE,
            "orders": ORDER * self.again,
            "cards": CARD * self.again,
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


def _plays_out_round(state: State) -> bool:
    return not state.rules.is_over(replace(state, deck=()), False)


def _turns_to_survive(state: State, seat: int, staying: list[int]) -> int:
    """How many rivals' turns the deck must outlast, if the seat is to have a turn in the next round."""
    if state.active not in staying:
        return 0
    if _plays_out_round(state):
        return len(staying) - 1 - staying.index(state.active)
    return (staying.index(seat) - staying.index(state.active) - 1) % len(staying)
