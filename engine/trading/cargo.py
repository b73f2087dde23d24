"""Stowing the played cards (T11)."""

from itertools import permutations
from typing import ClassVar

from engine.actions import Action, Stow
from engine.events import Log, Stowed
from engine.refusals import Reason, Refusal
from engine.state import State
from engine.steps import Automatic, Decision, Question, Steps
from engine.view import View


class StowCargo(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        played = state.player.played
        if len(played) > 1 or state.rules.free_actions:
            return (_ChooseOrder(),)
        return _stow(state, played, log)


class _ChooseOrder(Decision, frozen=True):
    question: ClassVar[Question] = "stow"
    allows_free_actions: ClassVar[bool] = True

    def choices(self, view: View) -> list[Action]:
        return list(map(Stow, permutations(view.state.players[view.seat].played)))

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        if not isinstance(action, Stow):
            raise Refusal(Reason.NOT_NOW)
        if sorted(action.cards) != sorted(state.player.played):
            raise Refusal(Reason.WRONG_CARGO)
        return _stow(state, action.cards, log)


def _stow(state: State, cards: tuple[int, ...], log: Log) -> Steps:
    player = state.player
    player.played = ()
    player.cargo += cards
    log.append(Stowed(state.active, cards))
    return ()
