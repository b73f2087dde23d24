"""Everything that lies on the table. All of it is public: a hidden card is only a handle.

`State`, `Player` and `ShipBoard` change only inside `engine.game.apply`, on a fresh copy.
Every other value is immutable, so copies share it.
"""

from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from engine.actions import NamedCard
from engine.content.catalogue import Content
from engine.content.chart import Chart, Direction, Place
from engine.content.schema import Card, MarkerKind

if TYPE_CHECKING:
    from engine.steps import RuleSet, Steps


class CrewMember(Struct, frozen=True, gc=False):
    name: str
    post: str
    """A Node, a Crew Effect Space or "below": see `engine.shipboard.layout`."""
    strain: int = 0
    fatigued: bool = False


class ShipBoard(Struct, gc=False):
    """Left empty by a rule set that has no use for it."""

    crew: tuple[CrewMember, ...] = ()
    slots: tuple[str | None, ...] = ()
    guns: tuple[str | None, ...] = ()
    """Port, Bow/Stern and Starboard."""
    hold: tuple[str, ...] = ()
    stories: tuple[tuple[str, int], ...] = ()
    """Each unfinished Story, oldest first, with the index of its open chapter."""
    passengers: tuple[tuple[str, str], ...] = ()
    """Each Passenger, with its berth."""
    clues: int = 0
    fresh_orders: int = 0
    issued_orders: int = 0
    discovery: int = 0
    explored: tuple[str, ...] = ()


class Player(Struct, gc=False):
    ducati: int = 0
    prestige: int = 0
    hand: tuple[int, ...] = ()
    pirates: tuple[int, ...] = ()
    """Handles, like the hand. The last is on top."""
    played: tuple[int, ...] = ()
    cargo: tuple[int, ...] = ()
    """Card numbers, like the played cards. The last is on top."""
    place: str = ""
    heading: Direction = "north"
    markers: tuple[MarkerKind, ...] = ()
    active_marker: MarkerKind | None = None
    has_traded: bool = False
    trade_income: int = 0
    """Net Ducati received from the active player this turn."""
    left: int = 0
    """1 for the first to leave the game, 2 for the next... 0 while playing."""
    board: ShipBoard = field(default_factory=ShipBoard)
    captain: str = ""


class OpenOffer(Struct, frozen=True, gc=False):
    sender: int
    asked: tuple[int, ...]
    """The seat that must answer, then those to be asked if it declines."""
    gives: tuple[NamedCard, ...]
    wants: tuple[str, ...]
    ducati: int


class PileId(IntEnum):
    UPGRADES = 0
    RECRUITS = 1
    DENIZENS = 2
    TREASURES = 3
    EXPEDITIONS = 4
    CORSAIRS = 5


class Pile(Struct, frozen=True, gc=False):
    """Cards that are drawn by a die, so the stock has no secret order (V16)."""

    stock: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()
    display: tuple[str, ...] = ()
    """Oldest first."""


class CorsairShip(Struct, frozen=True, gc=False):
    name: str
    place: str
    hits: int = 0


class Storm(Struct, frozen=True, gc=False):
    """The enemy of a co-operative game."""

    limit: int
    token: int = 0
    round: int = 1
    floods: tuple[tuple[str, str], ...] = ()
    """Each flooded harbor with the good that it needs, oldest first."""
    gunners: tuple[int, ...] = ()
    """The seats that have hit the flagship."""
    is_flagship_sunk: bool = False


class State(Struct, gc=False):
    """A whole game at one moment, as everyone may see it. A hidden card is only a handle.

    `agenda` holds the steps still to come. Treat a state as frozen: `engine.game.apply` changes a copy.
    """

    rules: "RuleSet"
    content: Content
    chart: Chart
    players: tuple[Player, ...]
    agenda: "Steps" = ()
    """What is left to do. The first step is the one that waits; with none, the game is over."""

    first: int = 0
    active: int = 0
    turn: int = 0
    """Counts every player's turns from 1. It is 0 during set-up."""

    deck: tuple[int, ...] = ()
    """Handles. The first is on top."""
    out_of_play: tuple[int, ...] = ()
    next_handle: int = 0
    venice_window: tuple[int, int] | None = None
    """The largest and smallest deck at which Venice can come up, until it has."""
    harbor_markers: tuple[MarkerKind | None, ...] = ()
    """By `Place.index`."""
    piles: tuple[Pile, ...] = ()
    """By `PileId`."""
    corsairs: tuple[CorsairShip, ...] = ()
    """Oldest first."""

    # The turn under way.
    purchases: int = 0
    offers_made: int = 0
    offer: OpenOffer | None = None
    steps_to_sail: int = 0
    steps_sailed: int = 0
    in_port: bool = False
    plunder: int = 0

    sea: int = 0
    """The number of a random sea, from 1."""
    storm: Storm | None = None

    def copy(self) -> "State":
        players = []
        for player in self.players:
            players.append(replace(player, board=replace(player.board)))
        return replace(self, players=tuple(players))

    @property
    def over(self) -> bool:
        return not self.agenda

    @property
    def player(self) -> Player:
        """The active player."""
        return self.players[self.active]

    @property
    def place(self) -> Place:
        """Where the active player's ship is."""
        return self.chart.places[self.players[self.active].place]

    def top_card(self, seat: int) -> Card:
        """The top Cargo card, which sets a player's Power and Load."""
        return self.content.cards[self.players[seat].cargo[-1]]

    def marker_at(self, place: str) -> MarkerKind | None:
        return self.harbor_markers[self.chart.places[place].index]

    def staying_from(self, first: int) -> list[int]:
        """The seats still playing, once round the table from `first`."""
        seats = list(_round_the_table(len(self.players), first))
        for player in self.players:
            if player.left:
                return [seat for seat in seats if not self.players[seat].left]
        return seats

    def turn_position(self, seat: int) -> int:
        """0 for the first player, 1 for the second..."""
        return (seat - self.first) % len(self.players)

    def cards_in_game(self) -> tuple[int, ...]:
        return self.content.card_numbers(len(self.players), extras=self.rules.extra_cards)

    def hidden_cards(self) -> tuple[int, ...]:
        """The numbers of the cards whose faces are not public."""
        shown = [player.cargo + player.played for player in self.players]
        return tuple(sorted(set(self.cards_in_game()).difference(*shown)))


@cache
def _round_the_table(seats: int, first: int) -> tuple[int, ...]:
    return (*range(first, seats), *range(first))
