"""A table on which any position can be laid out, and played by the real rules.

Nothing here is signed or saved. The dice are loaded, and the one rival says yes to what it can.
"""

from collections.abc import Iterable
from typing import ClassVar

from msgspec import Struct

from client.frontend import Happened, MatchScene, Person
from engine.actions import Accept, Action, Decline, Offer
from engine.content.loading import bundled_content
from engine.content.schema import MarkerKind
from engine.events import Log
from engine.game import apply, awaited_seat, choices
from engine.playout import deal_game
from engine.requests import Answer, DealerRequest, Leave, Roll
from engine.rule_sets import RULE_SETS
from engine.state import CorsairShip, CrewMember, Pile, PileId, State
from engine.steps import Decision, Question, Steps
from engine.turns import BeginTurn
from engine.view import View

PLAYER, RIVAL = 0, 1
RIVAL_NAME = "Gull"
_SEED = 1


class Position(Struct, frozen=True, kw_only=True):
    """Cards are named as `"silk 2 ducati+ship"`: their good, their Load and their icons."""

    rules: str = "voyage"
    cargo: tuple[str, ...]
    hand: tuple[str, ...]
    rival_hand: tuple[str, ...] = ()
    place: str = "Genoa"
    markers: dict[str, MarkerKind] = {}
    """By harbor. No other harbor has one."""
    crew: tuple[CrewMember, ...] = ()
    clues: int = 0
    hold: tuple[str, ...] = ()
    corsairs: tuple[CorsairShip, ...] = ()
    displays: dict[PileId, tuple[str, ...]] = {}
    has_played: bool = False
    """Whether the chapter begins after the cards are played, with the first of the hand."""
    rival_offers: tuple[str, str] | None = None
    """If it is the rival's turn: the good that they offer, and the one that they want."""


class Stage:
    def __init__(self, name: str, position: Position) -> None:
        self._people = Person(name), Person(RIVAL_NAME, is_bot=True)
        self._moves = 0
        self.state, self._dealer = deal_game(RULE_SETS[position.rules], bundled_content(), 2, _SEED)
        self._lay_out(position)

    def scene(self, *, may_move: bool) -> MatchScene:
        is_asked = may_move and awaited_seat(self.state) == PLAYER
        return MatchScene(
            self._people, self._view(PLAYER), PLAYER, self._moves, "nothing", your_move=is_asked
        )

    def play(self, action: Action) -> list[Happened]:
        """The player's move, and the rival's answer if it is an offer."""
        news = self._apply(action)
        if self.state.offer and awaited_seat(self.state) == RIVAL:
            menu = choices(self._view(RIVAL))
            news += self._apply(next((each for each in menu if isinstance(each, Accept)), Decline()))
        return news

    def _view(self, seat: int) -> View:
        return self._dealer.view(self.state, seat)

    def _apply(self, action: Action) -> list[Happened]:
        self.state, events = apply(self.state, action, self._answer)
        self._moves += 1
        return [Happened(event, self._view(PLAYER)) for event in events]

    def _answer(self, request: DealerRequest) -> Answer | Leave:
        if isinstance(request, Roll):
            return Answer(tuple(max(0, sides - 1 - index % 2) for index, sides in enumerate(request.sides)))
        return self._dealer.answer(request)

    def _lay_out(self, position: Position) -> None:
        state = self.state = self.state.copy()
        me, rival = state.players
        spare = list(range(len(state.content.cards)))
        me.cargo = _take(state, spare, position.cargo)
        me.hand = self._deal(PLAYER, _take(state, spare, position.hand))
        rival.hand = self._deal(RIVAL, _take(state, spare, position.rival_hand))
        me.place, rival.place, me.heading = position.place, "Acre", "south"
        me.ducati = rival.ducati = state.content.trading.start_ducati
        me.markers, me.active_marker = (), None
        state.harbor_markers = tuple(map(position.markers.get, state.chart.places))
        state.corsairs, state.venice_window, state.first = position.corsairs, None, PLAYER
        if position.crew:
            me.board.crew, me.board.clues, me.board.hold = position.crew, position.clues, position.hold
            piles = enumerate(state.piles)
            state.piles = tuple(_displaying(pile, position.displays.get(PileId(i))) for i, pile in piles)
        self._begin_turn(RIVAL if position.rival_offers else PLAYER)
        if position.rival_offers:
            given, wanted_good = position.rival_offers
            self._apply(Offer(PLAYER, ((rival.hand[0], given),), (wanted_good,)))
        if position.has_played:
            self._apply(choices(self._view(PLAYER))[0])

    def _deal(self, seat: int, numbers: tuple[int, ...]) -> tuple[int, ...]:
        """Under handles that the deck does not have."""
        first = max(self._dealer.faces) + 1
        faces = dict(enumerate(numbers, first))
        self._dealer.faces |= faces
        self._dealer.known[seat] = faces
        return tuple(faces)

    def _begin_turn(self, seat: int) -> None:
        self.state.turn, self.state.agenda = 0, (_Cue(), BeginTurn(seat))
        self.state, _ = apply(self.state, Decline(), self._answer)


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


def _displaying(pile: Pile, names: tuple[str, ...] | None) -> Pile:
    return pile if names is None else Pile(tuple(each for each in pile.stock if each not in names), (), names)
