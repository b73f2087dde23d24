"""What the voyage adds to set-up (V2)."""

from engine.events import Log
from engine.requests import Roll
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.layout import BELOW, SLOTS
from engine.state import CrewMember, Pile, ShipBoard, State
from engine.steps import Automatic, Request, Steps
from engine.trading.setup import roll_without_replacement


class CutDeck(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        size = state.content.ship.deck_per_player * len(state.players)
        state.out_of_play += state.deck[size:]
        state.deck = state.deck[:size]
        return ()


class FitOutShips(Request, frozen=True):
    def request(self, state: State) -> Roll:
        content = state.content
        return roll_without_replacement(len(content.deckhands), content.ship.start_crew * len(state.players))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        content, size = state.content, state.content.ship.start_crew
        waiting = list(content.deckhands)
        dealt = [waiting.pop(index) for index in values]
        slots = {str(improvement.start): improvement.name for improvement in content.improvements.values()}
        guns = {gun.start: gun.name for gun in content.guns.values()}
        for seat, player in enumerate(state.players):
            first, *others = dealt[seat * size : (seat + 1) * size]
            player.board = ShipBoard(
                crew=(CrewMember(first, "helm"), *(CrewMember(name, BELOW) for name in others)),
                slots=tuple(slots.get(slot) for slot in SLOTS),
                guns=tuple(guns.get(slot) for slot in GUN_SLOTS),
                issued_orders=content.ship.order_tokens,
            )
        return ()


class StackPiles(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        content = state.content
        state.piles = (
            Pile(tuple(card.name for card in content.upgrades.values() for _ in range(card.copies))),
            Pile(tuple(content.recruits)),
            Pile((*content.passengers, *content.stories)),
            Pile(tuple(card.name for card in content.treasures.values() for _ in range(card.copies))),
            Pile(tuple(content.expeditions)),
            Pile(content.corsair_pile),
        )
        return ()
