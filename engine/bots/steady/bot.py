"""The bot that weighs each decision by rules of thumb, and takes the best. It remembers nothing."""

from operator import attrgetter

from engine.actions import Action, Appoint
from engine.bots.steady import bargaining, card_play
from engine.bots.steady.errands import Errands
from engine.bots.steady.navigation import Navigator, jumps
from engine.bots.steady.option import Option
from engine.bots.steady.outlook import STORM_STEP, Outlook
from engine.bots.steady.ship_work import ShipWork
from engine.game import question
from engine.view import View
from engine.voyage.captains import free_captains
from engine.voyage.port import visitors


class SteadyBot:
    """Takes the option that it prices highest. It keeps nothing between decisions."""

    def __init__(self, storm_step: float = STORM_STEP) -> None:
        self._storm_step = storm_step

    def choose(self, view: View) -> Action:
        likely = options(view, only_likely=True, storm_step=self._storm_step)
        return max(likely, key=attrgetter("gain")).action


def options(view: View, *, only_likely: bool = False, storm_step: float = STORM_STEP) -> list[Option]:
    """The legal moves that are worth a thought. There is always one.

    `only_likely` saves time by leaving out some that cannot be the best.
    """
    outlook = Outlook(view.state, view.seat, storm_step=storm_step)
    match question(view.state):
        case "discard":
            return card_play.discards(view, outlook)
        case "trade":
            asking = bargaining.requests if view.state.rules.is_cooperative else bargaining.offers
            return card_play.plays_and_purchases(view, outlook, only_likely) + asking(view, outlook)
        case "answer":
            return bargaining.answers(view, outlook)
        case "sail":
            return Navigator(outlook).options()
        case "compass":
            return jumps(view, outlook)
        case "stow":
            return card_play.stows(view, outlook) + _on_arrival(outlook, only_likely)
        case "captain":
            return _appointments(view)
        case None:
            raise ValueError("the game is not waiting for a decision")


def _appointments(view: View) -> list[Option]:
    """The captains are of one strength, so its starting card picks, and games differ."""
    free = free_captains(view.state)
    liked = free[view.me.cargo[0] % len(free)]
    return [Option(0.0 if name == liked else -0.1, Appoint(name)) for name in free]


def _on_arrival(outlook: Outlook, only_likely: bool) -> list[Option]:
    state, orders = outlook.state, outlook.board.fresh_orders
    found = []
    if crew := visitors(state):
        found += [option for kind in Errands(outlook, crew).at(state.place) for option in kind]
    if orders:
        work, sailed = ShipWork(outlook), state.steps_sailed > 0
        jobs = work.moves(state.place, sailed=sailed, only_gains=only_likely)
        jobs += work.attacks(state.place, outlook.me.heading, orders, sailed=sailed)
        found += [Option(job.gain, job.action) for job in jobs]
    return found
