"""The bot that searches: it takes the moves that `steady` would consider, and plays each of them out."""

from engine.actions import Action, Decline, Discard, Jump, Play, Sail, Stow
from engine.bots.expert.judge import STORM_STEP
from engine.bots.expert.search import Search
from engine.bots.steady import bot as steady
from engine.bots.steady.option import Option, best_first
from engine.bots.steady.outlook import CARD_QUESTIONS
from engine.game import question
from engine.seed_stream import SeedStream
from engine.view import View

PLAYOUTS = 160
CARD_PLAYOUTS = 3
"""A playout about cards is short and its draws are noisy, so it gets this many times the budget."""
OPENERS = 6
CLOSERS = 14
HOPELESS_OPENER = -3.0
HOPELESS_CLOSER = -7.0
VAST_HAND = 16
"""Only gifts make a larger hand, and every playout would have to discard it card by card."""


class ExpertBot:
    """Spends a fixed number of playouts on each decision, so a seed repeats its play on any machine."""

    def __init__(self, stream: SeedStream, playouts: int = PLAYOUTS) -> None:
        self._stream = stream
        self._playouts = playouts

    def choose(self, view: View) -> Action:
        return self.best_option(view).action

    def best_option(self, view: View) -> Option:
        """First, whether to do anything that leaves the decision open. If not, how to close it.

        An opener is played out with steady's closing move, so it is judged against that same move.
        """
        ranked = best_first(steady.options(view, storm_step=STORM_STEP))
        # On a rival's turn there is nothing of ours to play out, and steady judges a trade from both sides.
        is_own_play = view.seat == view.state.active and question(view.state) != "captain"
        if len(ranked) == 1 or not is_own_play or len(view.me.hand) > VAST_HAND:
            return ranked[0]
        budget = self._playouts * (CARD_PLAYOUTS if question(view.state) in CARD_QUESTIONS else 1)
        closers = _distinct([o for o in ranked if _closes(o) and o.gain > HOPELESS_CLOSER])
        openers = [o for o in ranked if not _closes(o) and o.gain > HOPELESS_OPENER]
        search = Search(view, self._stream)
        best = search.best(closers[:1] + openers[:OPENERS], budget)
        if _closes(best):
            best = search.best(closers[:CLOSERS], budget)
        return best


def _closes(option: Option) -> bool:
    """Manning the Sails or the Helm counts, since it is played out together with its course."""
    is_final = isinstance(option.action, Discard | Play | Sail | Jump | Decline | Stow)
    return is_final or option.course is not None


def _distinct(options: list[Option]) -> list[Option]:
    """Of the courses to one place, only the best is worth searching."""
    found: dict[object, Option] = {}
    for option in options:
        _, action, course = option
        if isinstance(action, Sail):
            found.setdefault(action.path[-1:], option)
        else:
            found.setdefault((action, course and course.path[-1:]), option)
    return list(found.values())
