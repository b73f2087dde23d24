"""Corsairs: their raids, their hunting and their replacement (V9)."""

from functools import lru_cache

from msgspec.structs import replace

from engine.content.chart import Chart
from engine.events import CorsairAppeared, CorsairMoved, Log, Raided
from engine.requests import Roll
from engine.state import CorsairShip, PileId, State
from engine.steps import Automatic, Request, Steps
from engine.tuples import replaced
from engine.voyage.effects import resolve
from engine.voyage.piles import PileDraw, can_draw


def raiders_at(state: State, name: str) -> list[str]:
    """The corsairs that would raid a ship whose turn ended at this place."""
    place = state.chart.places[name]
    if not place.at_sea:
        return []
    raiders = []
    for ship in state.corsairs:
        if ship.place == name or ship.place in place.exits.values():
            raiders.append(ship.name)
    return raiders


class Raid(Automatic, frozen=True):
    corsair: str

    def run(self, state: State, log: Log) -> Steps:
        log.append(Raided(state.active, self.corsair))
        return resolve(state.content.corsairs[self.corsair].raid, self.corsair)


@lru_cache(maxsize=1024)
def _distances_at_sea(chart: Chart, starts: frozenset[str]) -> dict[str, int]:
    return chart.distances(list(starts), at_sea_only=True)


class MoveCorsairs(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        places = state.chart.places
        prey = [player.place for player in state.players if not player.left and places[player.place].at_sea]
        distance = _distances_at_sea(state.chart, frozenset(prey))
        for index, ship in enumerate(state.corsairs):
            gap = distance.get(ship.place, 0)
            if gap <= 1:
                continue
            taken = [other.place for other in state.corsairs]
            for neighbour in places[ship.place].exits.values():
                if distance.get(neighbour, gap) < gap and neighbour not in taken:
                    state.corsairs = replaced(state.corsairs, index, replace(ship, place=neighbour))
                    log.append(CorsairMoved(ship.name, neighbour))
                    break
        return ()


def _open_waters(state: State) -> list[str]:
    taken = [ship.place for ship in state.corsairs] + [p.place for p in state.players if not p.left]
    return [name for name, place in state.chart.places.items() if place.kind == "sea" and name not in taken]


class LaunchCorsairs(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        is_short = len(state.corsairs) < state.content.ship.corsairs
        if is_short and can_draw(state, PileId.CORSAIRS) and _open_waters(state):
            return _ChooseWaters(), self
        return ()


class LaunchCorsair(Automatic, frozen=True):
    """Just one: this one, or else one from the pile."""

    name: str = ""

    def run(self, state: State, log: Log) -> Steps:
        is_there = self.name or can_draw(state, PileId.CORSAIRS)
        return (_ChooseWaters(self.name),) if is_there and _open_waters(state) else ()


class _ChooseWaters(Request, frozen=True):
    name: str = ""

    def request(self, state: State) -> Roll:
        return Roll((len(_open_waters(state)),))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        draw = _DrawCorsair(PileId.CORSAIRS, _open_waters(state)[values[0]])
        return draw.drawn(state, self.name, log) if self.name else (draw,)


class _DrawCorsair(PileDraw, frozen=True):
    place: str

    def drawn(self, state: State, name: str, log: Log) -> Steps:
        state.corsairs += (CorsairShip(name, self.place),)
        log.append(CorsairAppeared(name, self.place))
        return ()
