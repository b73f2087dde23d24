"""Bots with a character: `steady`'s options, as seen by someone with tastes or blind spots."""

from collections.abc import Callable

from engine import actions as a
from engine.actions import Action
from engine.bots.steady.bot import options
from engine.bots.steady.option import Option
from engine.content.chart import Place
from engine.shipboard.artillery import ARTILLERY_NODES
from engine.trading.icons import icon_yield
from engine.view import View
from engine.voyage.corsairs import raiders_at

Leaning = Callable[[View, Option], float]
"""How many Ducati more an option seems to be worth than it is."""

UNTHOUGHT_OF = -100.0


class CharacterBot:
    def __init__(self, leaning: Leaning) -> None:
        self._leaning = leaning

    def choose(self, view: View) -> Action:
        return max(options(view), key=lambda option: option.gain + self._leaning(view, option)).action


def _destination(view: View, option: Option) -> Place | None:
    course = option.action if isinstance(option.action, a.Sail) else option.course
    return view.state.chart.places[course.path[-1] if course.path else view.me.place] if course else None


def _is_gunnery(action: Action) -> bool:
    return isinstance(action, a.Fire) or (isinstance(action, a.MoveSailor) and action.post in ARTILLERY_NODES)


def novice(view: View, option: Option) -> float:
    """It loves ready money and a roomy hand, buys only if it must, asks for no trade, and fears the guns."""
    match option.action:
        case a.Offer() | a.Counter() | a.Buy():
            return UNTHOUGHT_OF
        case a.Play(handles):
            cards = tuple([view.known[handle] for handle in handles])
            return 1.5 * icon_yield(view.state.content, cards, view.me.active_marker).ducati
        case a.Stow(cards) if cards:
            content = view.state.content
            return 1.5 * (content.cards[cards[-1]].power - max(content.cards[card].power for card in cards))
    return UNTHOUGHT_OF if _is_gunnery(option.action) else 0.0


def trader(view: View, option: Option) -> float:
    """It haggles, hugs the harbors, and carries Passengers."""
    if place := _destination(view, option):
        return 0.0 if place.at_sea else 4.0
    return 1.5 if isinstance(option.action, a.Offer | a.Ferry) else 0.0


def hunter(view: View, option: Option) -> float:
    """It buys guns, closes with corsairs, and fires at anything."""
    if place := _destination(view, option):
        return 2.5 if raiders_at(view.state, place.name) else 0.0
    is_arming = isinstance(option.action, a.Refit) and option.action.upgrade in view.state.content.guns
    return 3.0 if is_arming else 1.0 if _is_gunnery(option.action) else 0.0


def explorer(view: View, option: Option) -> float:
    """It makes for every isle that it has not seen, and studies what it finds."""
    if place := _destination(view, option):
        return 3.0 if place.kind == "isle" and place.name not in view.me.board.explored else 0.0
    return 2.0 if isinstance(option.action, a.Study) else 0.0
