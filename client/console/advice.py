"""A refusal's rule, and its remedy."""

from collections.abc import Sequence

from client.console.grammar import wording
from client.console.questions import waiting_line
from client.console.verbs.cards import sample_play
from client.console.verbs.crew import line_to_man, rests
from client.console.verbs.offers import sample_offer
from client.console.verbs.sea import sample_jump, sample_sailing
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from engine.actions import Action, Fire, MoveSailor, Play, PortAction, Refit
from engine.refusals import Reason, Refusal
from engine.shipboard.layout import BELOW
from engine.voyage.port import visitors

_ORDER_OF_A_TURN = {
    "discard": "First discard down to your Power.",
    "trade": "Sailing, Orders and the Port come after you play your cards.",
    "answer": "First answer the offer.",
    "sail": "Your cards are played, and now the ship sails.",
    "compass": "First use the Compass, or decline it.",
    "captain": "First pick your captain.",
    "stow": "You have played and sailed this turn.",
}
_NOT_ASKED = {
    "discard": "You discard only as your turn begins, if you hold more cards than your Power.",
    "captain": "Captains are picked as a game with --captains begins.",
    "answer": "No offer waits for your answer.",
    "compass": "Only a Compass, found in a harbor, lets you jump.",
}


def explain(situation: Situation, refusal: Refusal, action: Action | None = None) -> str:
    if not situation.has_begun:
        return str(refusal)
    rule = str(refusal)
    if refusal.reason is Reason.NOT_YOUR_MOVE:
        return f"{rule} {waiting_line(situation)}".strip()
    if situation.question is None:
        return rule
    if refusal.reason is Reason.NOT_NOW:
        rule = _NOT_ASKED.get(
            str(refusal.details.get("step")), f"Not now. {_ORDER_OF_A_TURN[situation.question]}"
        )
    if refusal.reason is Reason.FATIGUED and not visitors(situation.state):
        return f"No sailor is free for an errand: all are Fatigued until your next turn. Try: {typed('done')}"
    if note := _note(situation, refusal):
        rule = f"{rule} {note}"
    remedy = _remedy(situation, refusal, action)
    return f"{rule} Try: {typed(remedy)}" if remedy else rule


def _note(situation: Situation, refusal: Refusal) -> str:
    match refusal.reason:
        case Reason.NO_ORDERS:
            return f"{situation.content.ship.order_refresh} come back at the start of each turn."
        case Reason.TOO_FEW_CLUES:
            return f"You have {situation.me.board.clues}. The Lookout and exploring bring more."
        case Reason.NO_CREDIT | Reason.CANNOT_PAY:
            return f"You have {nouns.ducati(situation.me.ducati)}."
        case Reason.NO_GUN | Reason.NO_BERTH:
            return "The Shipyard may have one to sell."
    return ""


def _first(situation: Situation, actions: Sequence[Action]) -> str:
    return wording(situation, actions[0]) if actions else ""


def _remedy(situation: Situation, refusal: Refusal, action: Action | None) -> str:
    moves = situation.legal(MoveSailor)
    match refusal.reason:
        case Reason.NOT_MANNED:
            return line_to_man(situation, str(refusal.details["node"]).lower())
        case Reason.POST_TAKEN:
            return _first(
                situation, [m for m in moves if m == MoveSailor(str(refusal.details["holder"]), BELOW)]
            )
        case Reason.EXHAUSTED:
            return _first(situation, [m for m in rests(situation) if m.sailor == refusal.details["sailor"]])
        case Reason.MUST_BUY:
            return "buy"
        case Reason.UNKNOWN_GOOD | Reason.EMPTY_TRADE | Reason.NO_SUCH_PARTNER if (
            situation.question == "trade"
        ):
            return sample_offer(situation)
        case Reason.NOTHING_TO_UNDO | Reason.UNDOS_SPENT | Reason.CANNOT_PAY | Reason.PAYMENT_LIMIT:
            return ""
    alike: Sequence[Action] = [other for other in situation.menu if type(other) is type(action)]
    if isinstance(action, Refit):
        alike = [other for other in situation.legal(Refit) if other.upgrade == action.upgrade] or alike
    if isinstance(action, PortAction | Fire | MoveSailor):
        return _first(situation, alike)
    return next_step(situation)


def next_step(situation: Situation) -> str:
    """A line that answers the question being asked."""
    match situation.question:
        case "trade":
            return sample_play(situation) if situation.legal(Play) else "buy"
        case "sail":
            return wording(situation, sample_sailing(situation))
        case "compass":
            return sample_jump(situation)
        case "stow":
            return "done"
    return _first(situation, situation.menu)
