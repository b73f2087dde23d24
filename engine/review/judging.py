"""What a decision cost, judged from its seat's view alone, and what luck then added or took away.

The expert names a better move. Both moves are then played out in fresh worlds, so that the luck which made
the expert pick it is not counted twice. A gap is a mistake only if it is large, and chance cannot explain it.
"""

from math import sqrt
from statistics import fmean, stdev

from msgspec import Struct

from engine import events
from engine.actions import Action, Appoint
from engine.bots.expert.bot import VAST_HAND, ExpertBot
from engine.bots.expert.search import Search
from engine.bots.reasons import reason_for
from engine.bots.steady import bot as steady
from engine.bots.steady.option import Option
from engine.review.history import Moment
from engine.seed_stream import SeedStream
from engine.view import View

LEAST_MISTAKE = 3.0
"""In points. Below it, the forecast's own errors are as large as the gap."""
STANDARD_ERRORS = 3.0
SEARCH_PLAYOUTS, WORLDS, LUCK_WORLDS = 64, 24, 8

_FORTUNES = (events.Drew, events.Fired, events.Explored, events.TreasureFound)


class Mistake(Struct, frozen=True):
    better: Option
    loss: float
    reason: str


class Judgement(Struct, frozen=True):
    mistake: Mistake | None
    luck: float
    """How much better the cards and dice of that move fell than was to be expected."""


def judge(moment: Moment) -> Judgement:
    return Judgement(find_mistake(moment.before, moment.action), _luck(moment))


def find_mistake(view: View, played: Action) -> Mistake | None:
    if len(view.me.hand) > VAST_HAND or isinstance(played, Appoint):
        return None
    better = ExpertBot(_stream(view, "search"), SEARCH_PLAYOUTS).best_option(view)
    if better.action == played:
        return None
    loss, error = cost(view, played, better)
    if loss < max(LEAST_MISTAKE, STANDARD_ERRORS * error):
        return None
    return Mistake(better, loss, reason_for(view, better.action))


def cost(view: View, played: Action, better: Option) -> tuple[float, float]:
    """How much less `played` is worth, and the standard error of that. It is given its best follow-up."""
    search = Search(view, _stream(view, "check"))
    readings = [option for option in steady.options(view) if option.action == played]
    own = max((search.leads(each, WORLDS) for each in readings or [Option(0.0, played)]), key=sum)
    gaps = [ideal - lead for ideal, lead in zip(search.leads(better, WORLDS), own, strict=True)]
    return fmean(gaps), stdev(gaps) / sqrt(WORLDS)


def suspicion(moment: Moment) -> float:
    """A quick guess at the loss, so that the likeliest mistakes can be judged first."""
    options = steady.options(moment.before)
    gains = [option.gain for option in options]
    own = [option.gain for option in options if option.action == moment.action]
    return max(gains) - max(own, default=max(gains) - LEAST_MISTAKE)


def _luck(moment: Moment) -> float:
    view = moment.before
    is_chancy = any(isinstance(event, _FORTUNES) and event.seat == view.seat for event in moment.events)
    if not is_chancy or moment.after.me.left or len(moment.after.me.hand) > VAST_HAND:
        return 0.0
    search = Search(view, _stream(view, "luck"))
    expected = search.leads(Option(0.0, moment.action), 2 * LUCK_WORLDS)
    return fmean(search.leads_from(moment.after, LUCK_WORLDS)) - fmean(expected)


def _stream(view: View, purpose: str) -> SeedStream:
    return SeedStream.numbered(view.state.turn, f"review {purpose}{view.seat}")
