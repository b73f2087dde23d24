"""Floods, corsairs and the flagship, and what answers them (X4 to X6, X8)."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from engine.events import Fired, Flooded, Log, Relieved, Sank, Stopped
from engine.requests import Roll
from engine.state import CorsairShip, State
from engine.steps import Automatic, Request, Steps
from engine.tempest.storm import act_number, act_of, numbers, peril, storm_of
from engine.voyage.corsairs import LaunchCorsair
from engine.voyage.effects import resolve
from engine.voyage.landfall import after_stopping

GUNNERS_NEEDED = 2


def is_flagship(state: State, target: int | str) -> bool:
    return state.storm is not None and target == peril(state).flagship.name


def flagship(state: State) -> CorsairShip | None:
    return next((ship for ship in state.corsairs if is_flagship(state, ship.name)), None)


def _dry_harbors(state: State) -> list[str]:
    flooded = dict(storm_of(state).floods)
    return [harbor.name for harbor in state.chart.harbors if harbor.name not in flooded]


def _goods_in_game(state: State) -> list[str]:
    return list(dict.fromkeys(state.content.cards[number].good for number in state.cards_in_game()))


class Threaten(Automatic, frozen=True):
    """At set-up, and after each round."""

    def run(self, state: State, log: Log) -> Steps:
        floods = min(peril(state).floods, len(_dry_harbors(state)))
        is_last_act = act_number(state) == len(numbers(state).acts)
        is_due = is_last_act and not flagship(state) and not storm_of(state).is_flagship_sunk
        arrival = (LaunchCorsair(peril(state).flagship.name),) if is_due else ()
        return (*[_Flood()] * floods, *[LaunchCorsair()] * act_of(state).corsairs, *arrival)


class _Flood(Request, frozen=True):
    def request(self, state: State) -> Roll:
        return Roll((len(_dry_harbors(state)), len(_goods_in_game(state))))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        flood = _dry_harbors(state)[values[0]], _goods_in_game(state)[values[1]]
        state.storm = replace(storm_of(state), floods=(*storm_of(state).floods, flood))
        log.append(Flooded(*flood))
        return ()


def would_relieve(state: State, harbor: str, cards: Iterable[int]) -> bool:
    """Whether a stop there would, after playing these cards."""
    needed = dict(state.storm.floods).get(harbor) if state.storm else None
    return needed is not None and any(state.content.cards[number].good == needed for number in cards)


class _Relieve(Automatic, frozen=True):
    harbor: str

    def run(self, state: State, log: Log) -> Steps:
        storm = storm_of(state)
        state.storm = replace(storm, floods=tuple(each for each in storm.floods if each[0] != self.harbor))
        log.append(Relieved(state.active, self.harbor))
        return resolve(numbers(state).relief, "relief")


def after_stopping_in_a_storm(state: State, event: Stopped) -> Steps:
    relief = (_Relieve(event.harbor),) if would_relieve(state, event.harbor, state.player.played) else ()
    return (*relief, *after_stopping(state, event))


def is_full_load(state: State, cards: Iterable[int]) -> bool:
    counts = Counter(state.content.cards[number].good for number in cards)
    return state.storm is not None and max(counts.values(), default=0) >= numbers(state).full_load


class RewardFullLoad(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        return (
            resolve(numbers(state).load_reward, "full load")
            if is_full_load(state, state.player.played)
            else ()
        )


def hits_allowed(state: State, corsair: str, hits: int) -> int:
    """The flagship's last plank holds until a second ship has hit it."""
    ship, gunners = flagship(state), {*storm_of(state).gunners, state.active}
    if not ship or ship.name != corsair or len(gunners) >= min(GUNNERS_NEEDED, len(state.staying_from(0))):
        return hits
    return min(hits, peril(state).flagship.hull - 1 - ship.hits)


class _NoteGunner(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        state.storm = replace(
            storm_of(state), gunners=tuple(sorted({*storm_of(state).gunners, state.active}))
        )
        return ()


class _NoteSinking(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        state.storm = replace(storm_of(state), is_flagship_sunk=True)
        return ()


def after_firing(state: State, event: Fired) -> Steps:
    return (_NoteGunner(),) if event.hits and is_flagship(state, event.target) else ()


def after_sinking(state: State, event: Sank) -> Steps:
    return (_NoteSinking(),) if is_flagship(state, event.corsair) else ()
