"""What a bot is."""

from typing import Protocol

from engine.actions import Action
from engine.view import View


class Bot(Protocol):
    def choose(self, view: View) -> Action:
        """Called only while the game waits for the view's seat."""
