"""What a bot is to the library, and the built-in ones."""

import operator
from typing import Protocol

from client.library.view import View, engine_view
from engine.actions import Action
from engine.bots.bot import Bot as EngineBot
from engine.bots.levels import LEVELS, make_bot
from engine.refusals import Reason, Refusal


class Bot(Protocol):
    """Anything with `choose`. A bot need not inherit from this."""

    def choose(self, view: View) -> Action:
        """One of `view.choices`, or any other legal action. Called when the view's seat must decide."""


def bot(level: str, seed: int = 0, seat: int = 0) -> Bot:
    """A built-in bot, such as "random", "steady" or "expert", for one game.

    Given the game's `seed` and its own `seat`, it plays as it does in `saltledger simulate`.
    """
    if level not in LEVELS:
        raise ValueError(f"There is no bot called {level!r}. Choose {', '.join(LEVELS)}.")
    return _BuiltIn(make_bot(level, operator.index(seed), operator.index(seat)))


class _BuiltIn:
    def __init__(self, inner: EngineBot) -> None:
        self._inner = inner

    def choose(self, view: View) -> Action:
        require_question(view)
        return self._inner.choose(view._seen)


def require_question(view: View) -> None:
    state = engine_view(view).state
    if view.question is None:
        raise Refusal(Reason.GAME_OVER if state.over else Reason.NOT_YOUR_MOVE)
