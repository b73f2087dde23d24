"""Short challenges, each about one idea. They are data, in `scenarios.toml`."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import msgspec
import tomli
from msgspec import Struct
from msgspec.structs import replace

from client.errors import BadInput
from client.frontend import Ending, Person
from client.storage.achievements import MEDALS, Medal, keep_medal
from client.storage.location import data_folder_path
from client.study.positions import PLAYER, RIVAL, RIVAL_NAME, Position, lay_out
from client.study.sandbox import Sandbox
from client.text import nouns
from engine import events
from engine.actions import Action
from engine.bots.bot import Bot
from engine.bots.plain_moves import plain_move
from engine.bots.steady.bot import SteadyBot
from engine.review.history import History
from engine.seeded_dealer import SeededDealer
from engine.state import Player, State
from engine.trading.scoring import runs
from engine.view import View
from p2p.errors import StorageError


class Measure(NamedTuple):
    label: str
    of: Callable[[History], int]


def _me(history: History) -> Player:
    return history.end.players[PLAYER]


def _times(kind: type[events.Sank | events.Delivered]) -> Callable[[History], int]:
    return lambda history: sum(isinstance(each, kind) and each.seat == PLAYER for each in history.events)


def _strain(state: State) -> int:
    return sum(member.strain for member in state.players[PLAYER].board.crew)


Goal = Literal["run", "purse", "markers", "sunk", "hold", "discovery", "fares", "rested"]
MEASURES: dict[Goal, Measure] = {
    "run": Measure("Longest run", lambda h: max(length for _, length in runs(h.end.content, _me(h).cargo))),
    "purse": Measure("Ducati", lambda history: _me(history).ducati),
    "markers": Measure("Markers", lambda history: len(_me(history).markers)),
    "sunk": Measure("Corsairs sunk", _times(events.Sank)),
    "hold": Measure("Treasures in the Hold", lambda history: len(_me(history).board.hold)),
    "discovery": Measure("Steps of Discovery", lambda history: _me(history).board.discovery),
    "fares": Measure("Passengers landed", _times(events.Delivered)),
    "rested": Measure("Strain recovered", lambda history: _strain(history.start) - _strain(history.end)),
}


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    brief: str
    turns: int
    goal: Goal
    medals: tuple[int, int, int]
    """What bronze, silver and gold take."""
    position: Position

    def medal_for(self, reached: int) -> Medal | None:
        return next(
            (medal for medal, bar in zip(MEDALS[::-1], self.medals[::-1], strict=True) if reached >= bar),
            None,
        )


@cache
def scenarios() -> dict[str, Scenario]:
    written = tomli.loads(files(__package__).joinpath("scenarios.toml").read_text("utf-8"))["scenarios"]
    return {scenario.name: scenario for scenario in msgspec.convert(written, list[Scenario])}


def scenario_named(name: str) -> Scenario:
    if found := scenarios().get(name.strip().lower()):
        return found
    raise BadInput(f"There is no scenario called {name!r}. Choose {', '.join(scenarios())}.")


class _Bystander:
    """It answers offers as `steady` does, and on its own turn keeps out of the way."""

    def choose(self, view: View) -> Action:
        return SteadyBot().choose(view) if view.state.offer else plain_move(view)


class Challenge(Sandbox):
    """The cards and dice are the same at every try."""

    is_scenario = True

    def __init__(self, scenario: Scenario, name: str, pace: float = 0.0, stand_in: Bot | None = None) -> None:
        self._scenario, self._measure = scenario, MEASURES[scenario.goal]
        self.brief = scenario.brief
        super().__init__([Person(name), Person(RIVAL_NAME, is_bot=True)], PLAYER, pace, stand_in)

    def set_up(self) -> tuple[State, SeededDealer, Mapping[int, Bot]]:
        state, dealer = lay_out(self._scenario.position)
        last_turn = 2 * self._scenario.turns - 1
        rules = replace(state.rules, is_over=lambda state, round_ended: state.turn >= last_turn)
        return replace(state, rules=rules), dealer, {RIVAL: _Bystander()}

    def caption(self) -> str:
        return f"Turn {(self.state.turn + 1) // 2} of {self._scenario.turns}. {self._standing()}"

    def conclude(self, ending: Ending) -> Ending:
        scenario, reached = self._scenario, self._measure.of(self.history)
        medal, remarks = scenario.medal_for(reached), [self._standing()]
        try:
            if medal and not self.had_help:
                keep_medal(data_folder_path(), scenario.name, medal)
        except (StorageError, BadInput) as trouble:
            remarks.append(f"The medal could not be kept: {trouble}")
        return replace(
            ending,
            verdict=f"{scenario.title}: {f'{medal}!' if medal else 'no medal this time.'}",
            remarks=tuple(remarks),
            fields={"scenario": scenario.name, "reached": reached, "medal": medal},
        )

    def _standing(self) -> str:
        bars = nouns.listed(
            [f"{medal} {bar}" for medal, bar in zip(MEDALS, self._scenario.medals, strict=True)]
        )
        return f"{self._measure.label}: {self._measure.of(self.history)} ({bars})."
