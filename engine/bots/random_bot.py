"""The bot that picks any listed choice."""

from engine.actions import Action
from engine.game import choices
from engine.seed_stream import SeedStream
from engine.view import View


class RandomBot:
    def __init__(self, stream: SeedStream) -> None:
        self._stream = stream

    def choose(self, view: View) -> Action:
        menu = choices(view)
        return menu[self._stream.below(len(menu))]
