"""The moves that are made for a player whose time is up: enough to end the turn, and no help beyond it."""

from engine.actions import Action, Decline, Discard, Play, Sail, Stow
from engine.game import choices
from engine.trading.postings import keepsake
from engine.view import View


def plain_move(view: View) -> Action:
    """It trades nothing, gives no Order, and buys only the cards that the Load demands."""
    return min(choices(view), key=lambda action: _boldness(view, action))


def _boldness(view: View, action: Action) -> tuple[int, int]:
    match action:
        case Decline() | Stow():
            return 0, 0
        case Discard(handle):
            return 0, keepsake(view.card(handle))
        case Play(handles):
            return 0, -sum(keepsake(view.card(handle)) for handle in handles)
        case Sail(path):
            return 0, abs(len(path) - view.state.steps_to_sail)
    return 1, 0
