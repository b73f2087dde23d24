"""The hand limit at the start of a turn (T3)."""

from typing import ClassVar

from engine.actions import Action, Discard
from engine.events import Discarded, Log
from engine.refusals import Reason, Refusal
from engine.state import State
from engine.steps import Automatic, Decision, Question, Steps
from engine.trading.hands import hand_without
from engine.view import View


def excess_cards(state: State) -> int:
    excess = len(state.players[state.active].hand) - state.top_card(state.active).power
    return excess if excess > 0 else 0


class EnforcePower(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        return (_ChooseDiscard(),) * excess_cards(state)


class _ChooseDiscard(Decision, frozen=True):
    question: ClassVar[Question] = "discard"

    def choices(self, view: View) -> list[Action]:
        return [Discard(handle) for handle in view.me.hand]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        if not isinstance(action, Discard):
            raise Refusal(Reason.NOT_NOW)
        player = state.player
        player.hand = hand_without(player, (action.handle,))
        player.pirates += (action.handle,)
        log.append(Discarded(state.active, action.handle))
        return ()
