"""A table on which any position can be laid out, and played by the real rules.

Nothing here is signed or saved. The dice are loaded, and the one rival says yes to what it can.
"""

from client.frontend import Happened, MatchScene, Person
from client.study.positions import PLAYER, RIVAL, RIVAL_NAME, Position, lay_out
from engine.actions import Accept, Action, Decline, Offer
from engine.game import apply, awaited_seat, choices
from engine.requests import Answer, DealerRequest, Leave, Roll
from engine.view import View


class Stage:
    def __init__(self, name: str, position: Position) -> None:
        self._people = Person(name), Person(RIVAL_NAME, is_bot=True)
        self._moves = 0
        self.state, self._dealer = lay_out(position)
        if position.rival_offers:
            given, wanted_good = position.rival_offers
            self._apply(Offer(PLAYER, ((self.state.players[RIVAL].hand[0], given),), (wanted_good,)))
        if position.has_played:
            self._apply(choices(self._view(PLAYER))[0])

    def scene(self, *, may_move: bool) -> MatchScene:
        is_asked = may_move and awaited_seat(self.state) == PLAYER
        return MatchScene(
            self._people, self._view(PLAYER), PLAYER, self._moves, "nothing", your_move=is_asked
        )

    def play(self, action: Action) -> list[Happened]:
        """The player's move, and the rival's answer if it is an offer."""
        news = self._apply(action)
        if self.state.offer and awaited_seat(self.state) == RIVAL:
            menu = choices(self._view(RIVAL))
            news += self._apply(next((each for each in menu if isinstance(each, Accept)), Decline()))
        return news

    def _view(self, seat: int) -> View:
        return self._dealer.view(self.state, seat)

    def _apply(self, action: Action) -> list[Happened]:
        self.state, events = apply(self.state, action, self._answer)
        self._moves += 1
        return [Happened(event, self._view(PLAYER)) for event in events]

    def _answer(self, request: DealerRequest) -> Answer | Leave:
        if isinstance(request, Roll):
            return Answer(tuple(max(0, sides - 1 - index % 2) for index, sides in enumerate(request.sides)))
        return self._dealer.answer(request)
