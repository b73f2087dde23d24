"""Playing on against bots, from a position of an earlier game."""

import secrets
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from client.errors import BadInput
from client.frontend import Ending, Person
from client.storage.achievements import PracticeGame, keep_practice
from client.storage.location import data_folder_path
from client.study.sandbox import Sandbox
from engine.bots.bot import Bot
from engine.bots.expert.imagine import imagine
from engine.bots.levels import make_bot
from engine.outcome import scores, winners
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import State
from engine.view import View
from p2p.errors import StorageError

RIVALS = "steady"


class Practice(Sandbox):
    """The cards that the player had not seen are dealt afresh for each try, so hindsight is no help."""

    def __init__(self, names: Sequence[str], view: View, pace: float) -> None:
        self._view = view
        super().__init__(
            [Person(name, seat != view.seat) for seat, name in enumerate(names)], view.seat, pace
        )

    def set_up(self) -> tuple[State, SeededDealer, Mapping[int, Bot]]:
        state, seed = self._view.state, secrets.randbits(63)
        bots = {seat: make_bot(RIVALS, seed, seat) for seat in range(len(state.players))}
        return state, imagine(self._view, SeedStream.numbered(seed)), bots

    def caption(self) -> str:
        return (
            f"Practice from turn {self._view.state.turn}, against bots, with the unseen cards dealt afresh."
        )

    def conclude(self, ending: Ending) -> Ending:
        state, remark = self.state, "That was practice, which the logbook keeps apart."
        game = PracticeGame(state.rules.name, RIVALS, scores(state)[self.seat], self.seat in winners(state))
        try:
            keep_practice(data_folder_path(), game)
        except (StorageError, BadInput) as trouble:
            remark = f"That was practice. It could not be noted: {trouble}"
        return replace(ending, remarks=(remark,))
