"""Says how far a seat leads at the end of a playout. The costly parts are worked out once and remembered."""

from msgspec.structs import astuple

from engine.actions import Stow
from engine.bots.expert.appraisal import forecast, points, weighed
from engine.bots.expert.signs import USUAL_PURSE, chart_signs
from engine.bots.steady import card_play, storm_sense
from engine.bots.steady.assets import distances_to
from engine.bots.steady.navigation import Navigator
from engine.bots.steady.outlook import Outlook
from engine.state import State
from engine.tempest.storm import discovery, is_lost, is_won, numbers, peril, storm_of
from engine.tempest.threats import flagship
from engine.view import Known, View

VOYAGE_SHARE = 0.8
"""Of what the Navigator promises, the share that is not just borrowed from later turns."""
POOR_STOW = -3.0

# Against the Storm.
DECIDED = 500.0
STEP = 4.0
"""Of Discovery, beyond its Clues."""
OWN_SHARE = 0.6
ENOUGH_DUCATI = 12


class Judge:
    """For the playouts that start from one view.

    A rival's forecast hardly depends on our move, so the cards of one imagined world serve for all.
    """

    def __init__(self, start: View, imagined: Known) -> None:
        self._start, self._imagined = start, imagined
        self._forecasts: dict[object, float] = {}
        self._bearings: dict[object, float] = {}
        self._voyages: dict[tuple[int, int], float] = {}

    def after_turn(self, view: View) -> float:
        return self._standing(view) - self._field(view.state)

    def before_sailing(self, view: View) -> float:
        """With the cards stowed as well as they can be, and the best voyage that their Ship icons allow."""
        standings = []
        for gain, stow, _ in card_play.stows(view, Outlook(view.state, view.seat)):
            if gain > POOR_STOW and isinstance(stow, Stow):
                state = view.state.copy()
                state.players[view.seat].cargo += stow.cards
                standings.append(self._standing(View(state, view.seat, view.known)))
        voyage = self._voyage(view.state.steps_to_sail, view.me.ducati)
        return max(standings) + voyage - self._field(view.state)

    def _standing(self, view: View) -> float:
        me, outlook = view.me, Outlook(view.state, view.seat)
        ship = me.place, me.active_marker, astuple(me.board), view.state.corsairs
        return points(outlook) + forecast(view, outlook) + self._bearing(outlook, ship)

    def _field(self, state: State) -> float:
        """The rivals' mean standing."""
        rivals = state.staying_from(self._start.seat)[1:]
        return sum([self._rival(state, seat) for seat in rivals]) / max(1, len(rivals))

    def _rival(self, state: State, seat: int) -> float:
        outlook = Outlook(state, seat)
        key = seat, outlook.turns, outlook.me.hand
        if key not in self._forecasts:
            view = View(state, seat, self._imagined)
            self._forecasts[key] = forecast(view, outlook) + self._bearing(outlook, seat)
        return points(outlook) + self._forecasts[key]

    def _bearing(self, outlook: Outlook, key: object) -> float:
        """What a ship's place promises. Ships with one key are taken to be alike."""
        if not outlook.again:
            return 0.0
        if key not in self._bearings:
            turns = max(1.0, Outlook(self._start.state, outlook.seat).turns)
            self._bearings[key] = weighed(chart_signs(Outlook(outlook.state, outlook.seat, turns)))
        return outlook.again * self._bearings[key]

    def _voyage(self, steps: int, ducati: int) -> float:
        purse = USUAL_PURSE if ducati >= USUAL_PURSE else USUAL_PURSE // 2 if ducati > 1 else 0
        if (steps, purse) not in self._voyages:
            state = self._start.state.copy()
            state.steps_to_sail, state.player.ducati = steps, purse
            self._voyages[steps, purse] = VOYAGE_SHARE * Navigator(Outlook(state, state.active)).best_worth()
        return self._voyages[steps, purse]


class StormJudge(Judge):
    """Says how the whole table stands against the Storm, with what this seat's hand and ship will add."""

    def after_turn(self, view: View) -> float:
        state, outlook = view.state, Outlook(view.state, view.seat)
        if is_won(state) or is_lost(state):
            return DECIDED if is_won(state) else -DECIDED
        me, storm, hull = view.me, storm_of(state), peril(state).flagship.hull
        # Only this turn's doing is counted, and not the threats and the advance that a round's end brings.
        before = storm_of(self._start.state)
        floods = len(set(storm.floods) & set(before.floods))
        corsairs = [
            ship for ship in state.corsairs if ship.name in (each.name for each in self._start.state.corsairs)
        ]
        hits = hull if storm.is_flagship_sunk else ship.hits if (ship := flagship(state)) else 0
        steps, needed = min(discovery(state), peril(state).goal), peril(state).goal - discovery(state)
        at_start = Outlook(self._start.state, view.seat)
        clue = at_start.prices["clues"]
        table = (
            steps * (3 * clue + STEP)
            + clue * min(me.board.clues, 3 * max(0, needed))
            + storm_sense.FLAGSHIP_HIT * hits
            + storm_sense.STORM_STEP * numbers(state).marker_calm * len(me.markers)
            - storm_sense.threat_cost(at_start) * (floods + len(corsairs))
        )
        key = me.place, me.active_marker, astuple(me.board), state.corsairs
        closing = storm_sense.closing_worth(outlook, distances_to(state.chart, me.place))
        return (
            table
            + closing
            + OWN_SHARE
            * (min(me.ducati, ENOUGH_DUCATI) + forecast(view, outlook) + self._bearing(outlook, key))
        )
