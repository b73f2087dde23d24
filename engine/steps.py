"""The parts that rules are made of: steps, free actions, and the rule set that lists them.

A step changes the state that it is given, logs what happened, and returns the steps that replace it.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from engine.actions import Action
from engine.content.catalogue import Content
from engine.content.loading import ContentFiles, bundled_files
from engine.events import Event, Log
from engine.ranking import first_place_wins, highest_score_first
from engine.refusals import Reason, Refusal
from engine.requests import DealerRequest
from engine.state import State
from engine.view import View

Question = Literal["discard", "trade", "answer", "sail", "compass", "stow", "captain"]


class Step(Struct, frozen=True, gc=False):
    """Each of the three kinds below overrides what it can do, and leaves the rest undone or refused."""

    allows_free_actions: ClassVar[bool] = False

    def is_void(self, state: State) -> bool:
        """Asked when a player has just left: should this step be dropped?"""
        return False

    def run(self, state: State, log: Log) -> "Steps | None":
        return None

    def decide(self, state: State, action: Action, log: Log) -> "Steps":
        raise Refusal(Reason.NOT_NOW)

    def request(self, state: State) -> DealerRequest | None:
        return None

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> "Steps":
        raise ValueError("the game has asked the dealer nothing")


Steps = tuple[Step, ...]


class Automatic(Step, frozen=True):
    @abstractmethod
    def run(self, state: State, log: Log) -> Steps: ...


class Decision(Step, frozen=True):
    """Waits for one seat."""

    question: ClassVar[Question]

    def seat(self, state: State) -> int:
        return state.active

    @abstractmethod
    def choices(self, view: View) -> list[Action]: ...

    @abstractmethod
    def decide(self, state: State, action: Action, log: Log) -> Steps:
        """Carry out the action, or raise a `Refusal`."""


class Request(Step, frozen=True):
    """Waits for the dealer. The request is derived from the state, so it can be made again."""

    @abstractmethod
    def request(self, state: State) -> DealerRequest: ...

    @abstractmethod
    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps: ...


_Kind = TypeVar("_Kind", bound=Action)


class FreeAction(Struct, Generic[_Kind], frozen=True):
    """An action that leaves the decision under way open."""

    kind: type[_Kind]
    choices: Callable[[State], Iterable[_Kind]]
    perform: Callable[[State, _Kind, Log], Steps]
    needs_port: bool = False
    """It has no choices unless the ship is in Port, so most menus need not ask."""


class RuleSet(Struct, frozen=True, eq=False):
    """One way to play the game: its steps, its content, its map and its outcome.

    A variant is `msgspec.structs.replace` of another, with a new name and the entries that differ.
    """

    name: str
    extra_cards: bool
    has_ship_board: bool
    set_up: Steps
    turn: Steps
    between_rounds: Steps
    free_actions: tuple[FreeAction[Any], ...]
    reactions: Mapping[type[Event], Callable[[State, Any], Steps]]
    sail_lengths: Callable[[State], tuple[int, ...]]
    """The numbers of steps that the active ship may sail, the cheapest first."""
    payment_obstacle: Callable[[State, int, int], Refusal | None]
    """What forbids the active player to pay this partner so many Ducati, if anything does."""
    is_over: Callable[[State, bool], bool]
    """Asked after each turn, and told whether that turn ended a round."""
    scorers: Mapping[str, Callable[[State], list[int]]]
    """Each source of points, giving every seat's share."""
    summary: str = ""
    """What completes "NAME is ...", for menus and help."""
    content: Callable[[], ContentFiles] = bundled_files
    """The files that a new match embeds: all that these rules need, and no more."""
    map: str = ""
    """The name of its map, and of its table of seat bonuses."""
    places: Callable[[State, list[int]], list[int]] = highest_score_first
    """Every seat's place, from the scores."""
    winners: Callable[[State, list[int]], list[int]] = first_place_wins
    """The seats that have won, from the places."""
    match_format: int = 1
    """The lowest format of match file that can hold its actions."""
    hits_allowed: Callable[[State, str, int], int] = lambda state, corsair, hits: hits
    """How many of the active ship's hits on this corsair count."""
    is_cooperative: bool = False
    """Then no ship fires on another, and the game goes on while anyone stays."""

    def map_in(self, content: Content) -> str:
        """Content that has a map under these rules' own name is played on that one."""
        return self.name if self.name in content.charts else self.map or self.name
