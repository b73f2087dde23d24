"""The Storm: its numbers, its acts, and its advance (X2 to X4, X6, X7)."""

from msgspec.structs import replace

from engine.content.schema import Act, Difficulty, Peril, StormNumbers
from engine.events import ActBegan, Explored, Log, MarkerTaken, StormMoved, Studied
from engine.state import State, Storm
from engine.steps import Automatic, Steps
from engine.turns import next_in_round
from engine.voyage.effects import resolve


def storm_of(state: State) -> Storm:
    assert state.storm
    return state.storm


def numbers(state: State) -> StormNumbers:
    assert state.content.storm
    return state.content.storm


def peril(state: State) -> Peril:
    """Those of the table as it began."""
    return next(table for table in numbers(state).tables if table.players == len(state.players))


def act_number(state: State) -> int:
    return max(1, sum(act.round <= storm_of(state).round for act in numbers(state).acts))


def act_of(state: State) -> Act:
    return numbers(state).acts[act_number(state) - 1]


def discovery(state: State) -> int:
    """Every Ship Board shows the table's one token."""
    return state.players[0].board.discovery


def next_advance(state: State) -> int:
    """If the round ended now."""
    return act_of(state).pace + len(storm_of(state).floods) + len(state.corsairs)


def is_won(state: State) -> bool:
    return storm_of(state).is_flagship_sunk and discovery(state) >= peril(state).goal


def is_lost(state: State) -> bool:
    return storm_of(state).token >= storm_of(state).limit


class RaiseStorm(Automatic, frozen=True):
    difficulty: Difficulty

    def run(self, state: State, log: Log) -> Steps:
        state.storm = Storm(peril(state).limits[self.difficulty])
        return ()


class _Move(Automatic, frozen=True):
    steps: int

    def run(self, state: State, log: Log) -> Steps:
        storm = storm_of(state)
        token = max(0, min(storm.limit, storm.token + self.steps))
        if token != storm.token:
            state.storm = replace(storm, token=token)
            log.append(StormMoved(token - storm.token, token))
        return ()


class Advance(Automatic, frozen=True):
    """It closes every turn, and acts after a round's last, in time for the game to end by it."""

    def run(self, state: State, log: Log) -> Steps:
        return (_Move(next_advance(state)),) if next_in_round(state) is None and not is_won(state) else ()


class NextRound(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        before = act_number(state)
        state.storm = replace(storm_of(state), round=storm_of(state).round + 1)
        if act_number(state) != before:
            log.append(ActBegan(act_number(state)))
        return ()


class _ShareDiscovery(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        for player in state.players:
            player.board.discovery = state.player.board.discovery
        return ()


def after_studying(state: State, event: Studied) -> Steps:
    return (_ShareDiscovery(),)


def after_exploring(state: State, event: Explored) -> Steps:
    return resolve(numbers(state).sighting, "sighting")


def after_taking_marker(state: State, event: MarkerTaken) -> Steps:
    return () if event.kind == "compass" else (_Move(-numbers(state).marker_calm),)
