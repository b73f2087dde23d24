"""Taking Harbor markers, the Compass and Local Authority (H1 to H5, H8)."""

from typing import ClassVar

from engine.actions import Action, Decline, Jump
from engine.content.schema import LOWEST_POWER, MarkerKind
from engine.events import Gained, Jumped, Log, MarkerLapsed, MarkerTaken, Stopped
from engine.refusals import Reason, Refusal
from engine.state import State
from engine.steps import Automatic, Decision, Question, Steps
from engine.tuples import replaced
from engine.view import View


def lift_marker(state: State, place: str) -> MarkerKind | None:
    marker = state.marker_at(place)
    state.harbor_markers = replaced(state.harbor_markers, state.chart.places[place].index, None)
    return marker


class CollectDues(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        if state.player.active_marker == "authority":
            dues = state.top_card(state.active).power - LOWEST_POWER
            if dues:
                state.player.ducati += dues
                log.append(Gained(state.active, "ducati", dues, state.content.markers["authority"].name))
        return ()


class Arrive(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        if state.place.at_sea:
            return ()
        player = state.player
        marker = lift_marker(state, player.place)
        if marker:
            log.append(MarkerTaken(state.active, marker))
        elif player.active_marker:
            log.append(MarkerLapsed(state.active, player.active_marker))
        if marker == "compass":
            player.active_marker = None
            return (_UseCompass(),)
        player.active_marker = marker
        if marker:
            player.markers += (marker,)
        return _stop(state, log)


def _stop(state: State, log: Log) -> Steps:
    state.in_port = True
    log.append(Stopped(state.active, state.player.place))
    return ()


def _jumps(state: State) -> list[Jump]:
    return [
        Jump(harbor.name)
        for harbor in state.chart.harbors
        if harbor.name != state.player.place and state.harbor_markers[harbor.index] != "compass"
    ]


class _UseCompass(Decision, frozen=True):
    question: ClassVar[Question] = "compass"

    def choices(self, view: View) -> list[Action]:
        return [*_jumps(view.state), Decline()]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        match action:
            case Decline():
                return _stop(state, log)
            case Jump(harbor):
                if action not in _jumps(state):
                    raise Refusal(Reason.BAD_JUMP)
                state.player.place = harbor
                log.append(Jumped(state.active, harbor))
                return (Arrive(),)
        raise Refusal(Reason.NOT_NOW)
