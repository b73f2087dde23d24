"""Picking captains (C1)."""

from typing import ClassVar

from engine.actions import Action, Appoint
from engine.events import Appointed, Log
from engine.refusals import Reason, Refusal
from engine.state import State
from engine.steps import Automatic, Decision, Question, Steps
from engine.view import View


def free_captains(state: State) -> list[str]:
    taken = [player.captain for player in state.players]
    return [name for name in state.content.captains if name not in taken]


class PickCaptains(Automatic, frozen=True):
    """It opens every turn, since a first player who leaves takes the rest of the first turn along."""

    def run(self, state: State, log: Log) -> Steps:
        waiting = [seat for seat in state.staying_from(state.first) if not state.players[seat].captain]
        return tuple(_Pick(seat) for seat in reversed(waiting))[: len(free_captains(state))]


class _Pick(Decision, frozen=True):
    question: ClassVar[Question] = "captain"
    picker: int

    def seat(self, state: State) -> int:
        return self.picker

    def is_void(self, state: State) -> bool:
        return bool(state.players[self.picker].left)

    def choices(self, view: View) -> list[Action]:
        return [Appoint(name) for name in free_captains(view.state)]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        if not isinstance(action, Appoint):
            raise Refusal(Reason.NOT_NOW)
        if action.captain not in free_captains(state):
            raise Refusal(Reason.NO_SUCH_CAPTAIN)
        state.players[self.picker].captain = action.captain
        log.append(Appointed(self.picker, action.captain))
        return ()
