"""The Trade phase, which the player ends by playing cards (T8)."""

from itertools import combinations, islice
from typing import ClassVar

from engine.actions import Action, Buy, Offer, Play
from engine.events import Log, Played
from engine.refusals import Reason, Refusal
from engine.requests import Reveal
from engine.state import State
from engine.steps import Decision, Question, Request, Steps
from engine.trading.buying import buy, possible_purchases
from engine.trading.hands import MAX_SELECTIONS, hand_without
from engine.trading.icons import resolve_icons
from engine.trading.offers import open_offer, sample_offers
from engine.view import View


def cards_to_play(state: State) -> int:
    """The Load, or the whole of a smaller hand once no purchase can fill it."""
    load, held = state.top_card(state.active).load, len(state.players[state.active].hand)
    return load if held >= load or possible_purchases(state) else held


class TradeAndPlay(Decision, frozen=True):
    question: ClassVar[Question] = "trade"

    def choices(self, view: View) -> list[Action]:
        state = view.state
        hands = combinations(state.players[view.seat].hand, cards_to_play(state))
        return [*map(Play, islice(hands, MAX_SELECTIONS)), *possible_purchases(state), *sample_offers(view)]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        if type(action) is Offer:
            return (*open_offer(state, action, log), self)
        if type(action) is Buy:
            return (*buy(state, action, log), self)
        if not isinstance(action, Play):
            raise Refusal(Reason.NOT_NOW)
        _check_play(state, action.handles)
        return (_ShowCards(action.handles),) if action.handles else resolve_icons(state, log)


def _check_play(state: State, handles: tuple[int, ...]) -> None:
    hand_without(state.player, handles)
    if len(handles) == (due := cards_to_play(state)):
        return
    load, held = state.top_card(state.active).load, len(state.player.hand)
    if held < due:
        raise Refusal(Reason.MUST_BUY, load=load, held=held)
    raise Refusal(Reason.WRONG_LOAD, load=load) if due == load else Refusal(Reason.PLAY_ALL)


class _ShowCards(Request, frozen=True):
    handles: tuple[int, ...]

    def request(self, state: State) -> Reveal:
        return Reveal(state.active, self.handles)

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        player = state.player
        player.hand = hand_without(player, self.handles)
        player.played = values
        log.append(Played(state.active, values))
        return resolve_icons(state, log)
