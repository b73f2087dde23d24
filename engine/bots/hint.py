"""A move for a person, with a reason in plain words."""

from engine.actions import Action
from engine.bots.levels import make_bot
from engine.bots.reasons import reason_for
from engine.view import View


def hint(view: View) -> tuple[Action, str]:
    """What the expert bot would do. The same view always gets the same hint."""
    action = make_bot("expert", view.state.turn, view.seat).choose(view)
    return action, reason_for(view, action)
