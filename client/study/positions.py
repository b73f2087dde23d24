"""Positions for two that are written down, and not reached by play. Lessons and scenarios begin at them."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Action, Decline
from engine.content.chart import Direction
from engine.content.loading import load_content
from engine.content.schema import MarkerKind
from engine.events import Log
from engine.playout import advance, deal_game
from engine.rule_sets import known_rule_set
from engine.seeded_dealer import SeededDealer
from engine.state import CorsairShip, CrewMember, Pile, PileId, State
from engine.steps import Decision, Question, Steps
from engine.turns import BeginTurn
from engine.view import View

PLAYER, RIVAL = 0, 1
RIVAL_NAME = "Gull"


class Position(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Cards are named as `"silk 2 ducati+ship"`: their good, their Load and their icons."""

    rules: str = "voyage"
    seed: int = 1
    """Of the deck and the dice."""
    cargo: tuple[str, ...]
    hand: tuple[str, ...]
    rival_hand: tuple[str, ...] = ()
    place: str = "Genoa"
    heading: Direction = "south"
    markers: dict[str, MarkerKind] = {}
    """By harbor. No other harbor has one."""
    crew: tuple[CrewMember, ...] = ()
    slots: tuple[str, ...] = ()
    guns: tuple[str, ...] = ()
    """Both in the order of the slots, with "" for none. If they are left out, the ship is a new one."""
    passengers: tuple[tuple[str, str], ...] = ()
    spare_orders: int = 0
    """Fresh before the turn refreshes any."""
    clues: int = 0
    hold: tuple[str, ...] = ()
    corsairs: tuple[CorsairShip, ...] = ()
    floods: tuple[tuple[str, str], ...] = ()
    displays: dict[PileId, tuple[str, ...]] = {}
    has_played: bool = False
    """Whether a lesson begins after the cards are played, with the first of the hand."""
    rival_offers: tuple[str, str] | None = None
    """If it is the rival's turn: the good that they offer, and the one that they want."""


def lay_out(position: Position) -> tuple[State, SeededDealer]:
    """At the first decision of the turn."""
    rules = known_rule_set(position.rules)
    state, dealer = deal_game(rules, load_content(rules.content()), 2, position.seed)
    state = state.copy()
    _deal_cards(state, dealer, position)
    me, rival = state.players
    me.place, rival.place, me.heading = position.place, "Acre", position.heading
    me.ducati = rival.ducati = state.content.trading.start_ducati
    me.markers, me.active_marker = (), None
    state.harbor_markers = tuple(map(position.markers.get, state.chart.places))
    state.corsairs, state.venice_window, state.first = position.corsairs, None, PLAYER
    state.storm = replace(state.storm, floods=position.floods) if state.storm else None
    if state.rules.has_ship_board:
        _fit_out(state, position)
    state.turn, state.agenda = 0, (_Cue(), BeginTurn(RIVAL if position.rival_offers else PLAYER))
    return advance(state, Decline(), dealer)[0], dealer


def _deal_cards(state: State, dealer: SeededDealer, position: Position) -> None:
    """The hands get handles of their own, and the deck loses the cards that the position names."""
    spare = list(range(len(state.content.cards)))
    state.players[PLAYER].cargo = _take(state, spare, position.cargo)
    for seat, names in ((PLAYER, position.hand), (RIVAL, position.rival_hand)):
        faces = dict(enumerate(_take(state, spare, names), max(dealer.faces) + 1))
        dealer.faces |= faces
        dealer.known[seat], state.players[seat].hand = faces, tuple(faces)
    state.deck = tuple(handle for handle in state.deck if dealer.faces[handle] in spare)


def _fit_out(state: State, position: Position) -> None:
    board = state.players[PLAYER].board
    board.crew, board.clues, board.hold = position.crew or board.crew, position.clues, position.hold
    board.slots = tuple(name or None for name in position.slots) or board.slots
    board.guns = tuple(name or None for name in position.guns) or board.guns
    board.passengers, board.fresh_orders = position.passengers, position.spare_orders
    board.issued_orders = state.content.ship.order_tokens - board.fresh_orders
    aboard = [name for name, _ in board.passengers] + [member.name for member in board.crew]
    aboard += [ship.name for ship in state.corsairs]
    state.piles = tuple(
        _pile_without(pile, aboard, position.displays.get(PileId(index)))
        for index, pile in enumerate(state.piles)
    )


def _pile_without(pile: Pile, names: list[str], display: tuple[str, ...] | None) -> Pile:
    shown = tuple(name for name in pile.display if name not in names) if display is None else display
    return Pile(tuple(name for name in pile.stock if name not in (*names, *(display or ()))), (), shown)


class _Cue(Decision, frozen=True):
    """The engine runs only after an input, so this waits for one, and does nothing."""

    question: ClassVar[Question] = "trade"

    def choices(self, view: View) -> list[Action]:
        return [Decline()]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        return ()


def _take(state: State, spare: list[int], names: Iterable[str]) -> tuple[int, ...]:
    cards, taken = state.content.cards, []
    for name in names:
        taken.append(
            next(n for n in spare if f"{cards[n].good} {cards[n].load} {'+'.join(cards[n].icons)}" == name)
        )
        spare.remove(taken[-1])
    return tuple(taken)
