"""Sailing (T10)."""

from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

from engine.actions import Action, Sail
from engine.content.chart import Chart, Direction, Path, repeats_route
from engine.events import Log, Sailed
from engine.refusals import Reason, Refusal
from engine.state import State
from engine.steps import Automatic, Decision, Question, Steps
from engine.trading.markers import Arrive
from engine.view import View

_Arrival = tuple[Path, Direction | None]
"""Where a sailing ends, and its heading there."""


def exact_length(state: State) -> tuple[int, ...]:
    return (state.steps_to_sail,)


@lru_cache(maxsize=4096)
def sailings(chart: Chart, start: str, lengths: tuple[int, ...]) -> tuple[Sail, ...]:
    """One path for each destination and heading, of the earliest length that has one."""
    found: dict[_Arrival, Sail] = {}
    for length in lengths:
        for arrival, sail in _arrivals(chart, start, length).items():
            found.setdefault(arrival, sail)
    return tuple(found.values())


@lru_cache(maxsize=1024)
def _arrivals(chart: Chart, start: str, length: int) -> dict[_Arrival, Sail]:
    found: dict[_Arrival, Sail] = {}
    for path in chart.paths(start, length):
        found.setdefault((path[-1:], chart.heading_after(start, path)), Sail(path))
    return found


class SetSail(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        must_lie_still = not state.rules.free_actions and state.rules.sail_lengths(state) == (0,)
        return () if must_lie_still else (_ChooseCourse(),)


class _ChooseCourse(Decision, frozen=True):
    question: ClassVar[Question] = "sail"
    allows_free_actions: ClassVar[bool] = True

    def choices(self, view: View) -> list[Action]:
        state = view.state
        return list(sailings(state.chart, state.players[view.seat].place, state.rules.sail_lengths(state)))

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        if not isinstance(action, Sail):
            raise Refusal(Reason.NOT_NOW)
        player, path = state.player, action.path
        _check_length(state, path)
        heading = _checked_heading(state.chart, player.place, tuple(path))
        log.append(Sailed(state.active, path))
        if not heading:
            return (_DropSails(),)
        player.place, player.heading = path[-1], heading
        state.steps_sailed = len(path)
        return _DropSails(), Arrive()


def _check_length(state: State, path: Path) -> None:
    lengths = state.rules.sail_lengths(state)
    if len(path) not in lengths:
        span = str(lengths[0]) if len(lengths) == 1 else f"{min(lengths)} to {max(lengths)}"
        raise Refusal(Reason.WRONG_DISTANCE, lengths=span)


@lru_cache(maxsize=1 << 14)
def _checked_heading(chart: Chart, start: str, path: Path) -> Direction | None:
    """The heading after a path, if the routes allow it. An empty path has none."""
    walk = (start, *path)
    if not all(chart.direction(*route) for route in pairwise(walk)):
        raise Refusal(Reason.NO_ROUTE)
    if repeats_route(walk):
        raise Refusal(Reason.ROUTE_REPEATED)
    return chart.heading_after(start, path)


class _DropSails(Automatic, frozen=True):
    """A step of its own, so that reactions to `Sailed` still see how far the cards said to sail."""

    def run(self, state: State, log: Log) -> Steps:
        state.steps_to_sail = 0
        return ()
