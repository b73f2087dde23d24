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
    load, held = state.top_card(state.active).load, len(state.player.hand)
    return load if held >= load or possible_purchases(state) else held


class TradeAndPlay(Decision, frozen=True):
    question: ClassVar[Question] = "trade"

    def choices(self, view: View) -> list[Action]:
        plays = map(Play, islice(combinations(view.me.hand, cards_to_play(view.state)), MAX_SELECTIONS))
        return [*plays, *possible_purchases(view.state), *sample_offers(view)]

    def decide(self, state: State, action: Action, log: Log) -> Steps:
        match action:
            case Offer():
                return (*open_offer(state, action, log), self)
            case Buy():
                return (*buy(state, action, log), self)
            case Play(handles):
                _check_play(state, handles)
                return (_ShowCards(handles),) if handles else resolve_icons(state, log)
        raise Refusal(Reason.NOT_NOW)


def _check_play(state: State, handles: tuple[int, ...]) -> None:
    hand_without(state.player, handles)
    due, load, held = cards_to_play(state), state.top_card(state.active).load, len(state.player.hand)
    if held < due:
        raise Refusal(Reason.MUST_BUY, load=load, held=held)
    if len(handles) != due:
        raise Refusal(Reason.WRONG_LOAD, load=load) if due == load else Refusal(Reason.PLAY_ALL)


class _ShowCards(Request, frozen=True):
    handles: tuple[int, ...]

    def request(self, state: State) -> Reveal:
        return Reveal(state.active, self.handles)

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        state.player.hand = hand_without(state.player, self.handles)
        state.player.played = values
        log.append(Played(state.active, values))
        return resolve_icons(state, log)
