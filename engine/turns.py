"""The order of turns and rounds."""

from engine.events import Log, TurnBegan, TurnEnded
from engine.state import State
from engine.steps import Automatic, Steps


def next_in_round(state: State) -> int | None:
    """Who follows the active player, unless the round is complete."""
    seat = state.active
    while (seat := (seat + 1) % len(state.players)) != state.first:
        if not state.players[seat].left:
            return seat
    return None


def clear_turn(state: State) -> None:
    state.purchases = state.offers_made = state.steps_to_sail = state.steps_sailed = state.plunder = 0
    state.in_port = False
    for player in state.players:
        player.has_traded = False
        player.trade_income = 0


class BeginRound(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        return (BeginTurn(state.staying_from(state.first)[0]),)


class BeginTurn(Automatic, frozen=True):
    seat: int

    def run(self, state: State, log: Log) -> Steps:
        state.active = self.seat
        state.turn += 1
        log.append(TurnBegan(self.seat, state.turn))
        return (*state.rules.turn, EndTurn())


class EndTurn(Automatic, frozen=True):
    def run(self, state: State, log: Log) -> Steps:
        clear_turn(state)
        log.append(TurnEnded(state.active, state.turn))
        following = next_in_round(state)
        if state.rules.is_over(state, following is None):
            return ()
        if following is None:
            return (*state.rules.between_rounds, BeginRound())
        return (BeginTurn(following),)
