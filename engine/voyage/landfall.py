"""What stopping at a harbor sets off: Stories first, then Passengers (V12, V19)."""

from engine.events import Delivered, Log, Stopped
from engine.shipboard.crew import anyone_has_trait
from engine.state import PileId, State
from engine.steps import Automatic, Steps
from engine.voyage.effects import resolve
from engine.voyage.piles import discard
from engine.voyage.stories import Deed


def after_stopping(state: State, event: Stopped) -> Steps:
    steps: Steps = (Deed("stop"),)
    for name, _ in state.player.board.passengers:
        if state.content.passengers[name].harbor == event.harbor:
            steps += (_Deliver(name),)
    return steps


class _Deliver(Automatic, frozen=True):
    passenger: str

    def run(self, state: State, log: Log) -> Steps:
        board = state.player.board
        board.passengers = tuple(entry for entry in board.passengers if entry[0] != self.passenger)
        discard(state, PileId.DENIZENS, self.passenger)
        log.append(Delivered(state.active, self.passenger))
        fare = state.content.passengers[self.passenger].fare
        if anyone_has_trait(state.content, board, "steward"):
            fare = {**fare, "ducati": fare.get("ducati", 0) + 1}
        return (*resolve(fare, "fare"), Deed("deliver"))
