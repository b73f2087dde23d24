"""How a seat stands as its turn ends: the points that it has, and a forecast of those to come."""

from functools import lru_cache
from math import sqrt

from engine.bots.expert.signs import Signs, card_signs, ship_signs
from engine.bots.expert.weights import WEIGHTS
from engine.bots.steady.outlook import CARDS_A_TURN, Outlook, clamped
from engine.state import State
from engine.view import View

RANKINGS = ("markers", "prestige")
MARKERS_A_TURN = 0.5
PRESTIGE_A_TURN = 0.08
"""For each player at the table, since most of it comes from their trades."""
SWING = 2.2
"""How far a lead may wander, for the square root of what each side has still to gain."""


def sure_scores(state: State) -> list[int]:
    """Every seat's score now, but for the rankings, which rivals can still take away."""
    shares = [scorer(state) for source, scorer in state.rules.scorers.items() if source not in RANKINGS]
    return list(map(sum, zip(*shares, strict=True)))


def sure_points(state: State, seat: int) -> int:
    return sure_scores(state)[seat]


def points(outlook: Outlook, sure: int | None = None) -> float:
    """The score now, with the likely prizes of the rankings. `sure` is its sure points, if they are known."""
    state, seat, me = outlook.state, outlook.seat, outlook.me
    if not state.agenda:
        return sum([scorer(state)[seat] for scorer in state.rules.scorers.values()])
    markers, prestige = [], []
    for rival in state.staying_from(seat)[1:]:
        markers.append(len(state.players[rival].markers))
        prestige.append(state.players[rival].prestige)
    prizes, players, to_ranking = state.content.trading.ranking, len(markers) + 1, outlook.turns
    if state.venice_window:
        cards = len(state.deck) - sum(state.venice_window) / 2
        to_ranking = max(0.3, cards / (CARDS_A_TURN * players))
    return (
        (sure_points(state, seat) if sure is None else sure)
        + _likely_prize(prizes, len(me.markers), tuple(markers), MARKERS_A_TURN * outlook.turns)
        + _likely_prize(prizes, me.prestige, tuple(prestige), PRESTIGE_A_TURN * players * to_ranking)
    )


@lru_cache(maxsize=4096)
def _likely_prize(prizes: tuple[int, ...], mine: int, theirs: tuple[int, ...], due: float) -> float:
    """Each player may expect to gain `due` more. With none due, it is just what T13 pays."""
    ahead = sum([clamped(0.5 + (count - mine - 0.5) / (1 + SWING * sqrt(due))) for count in theirs])
    place, part = int(ahead), ahead % 1
    higher, lower = (*prizes[place : place + 2], 0, 0)[:2]
    return (higher * (1 - part) + lower * part) * clamped(mine + due / (1 + due / 2))


def weighed(signs: Signs) -> float:
    return sum([WEIGHTS.get(name, 0.0) * value for name, value in signs.items()])


def forecast(view: View, outlook: Outlook) -> float:
    """What the hand and the ship will earn, wherever it lies."""
    if not outlook.again:
        return 0.0
    ship = weighed(ship_signs(outlook)) if view.state.rules.has_ship_board else 0.0
    return weighed(card_signs(view, outlook)) + ship
