"""Says how far a seat leads at the end of a playout. The costly parts are worked out once and remembered."""

from msgspec.msgpack import encode
from msgspec.structs import astuple, replace

from engine.actions import Stow
from engine.bots.expert.appraisal import forecast, points, sure_scores, weighed
from engine.bots.expert.signs import USUAL_PURSE, card_signs, chart_signs, ship_signs
from engine.bots.steady import card_play, storm_sense
from engine.bots.steady.assets import distances_to
from engine.bots.steady.navigation import Navigator
from engine.bots.steady.outlook import Outlook
from engine.game import question
from engine.state import State
from engine.tempest.storm import discovery, is_lost, is_won, numbers, peril, storm_of
from engine.tempest.threats import flagship
from engine.trading.scoring import cargo_value
from engine.tuples import replaced
from engine.view import Known, View

VOYAGE_SHARE = 0.8
"""Of what the Navigator promises, the share that is not just borrowed from later turns."""
POOR_STOW = -3.0

# Against the Storm.
DECIDED = 500.0
STORM_STEP = 10.0
"""Of the Storm's token, for the moves that are tried and for their playouts too. `steady` fears it less."""
STEP = 4.0
"""Of Discovery, beyond its Clues."""
OWN_SHARE = 0.6
ENOUGH_DUCATI = 12


def _ship(view: View) -> bytes:
    """The seat's ship and the corsairs about it, as a key."""
    me = view.me
    return encode((me.place, me.active_marker, me.board, view.state.corsairs))


class Judge:
    """For the playouts that start from one view.

    A rival's forecast hardly depends on our move, so the cards of one imagined world serve for all.
    """

    def __init__(self, start: View, imagined: Known) -> None:
        self._start, self._imagined = start, imagined
        self._forecasts: dict[object, float] = {}
        self._fields: dict[object, float] = {}
        self._ships: dict[object, float] = {}
        self._bearings: dict[object, float] = {}
        self._voyages: dict[tuple[int, int], float] = {}

    def after_turn(self, view: View) -> float:
        outlook, sure, ship = Outlook(view.state, view.seat), sure_scores(view.state), _ship(view)
        standing = points(outlook, sure[view.seat]) + self._forecast(view, outlook, ship)
        return standing + self._bearing(outlook, ship) - self._field(view.state, sure)

    def before_sailing(self, view: View) -> float:
        """With the cards stowed as well as they can be, and the best voyage that their Ship icons allow."""
        outlook, sure, ship = Outlook(view.state, view.seat), sure_scores(view.state), _ship(view)
        me, content, standings = outlook.me, outlook.content, []
        besides_cargo = sure[view.seat] - cargo_value(content, me.cargo)
        for gain, stow, _ in card_play.stows(view, outlook):
            if gain > POOR_STOW and isinstance(stow, Stow):
                cargo = me.cargo + stow.cards
                players = replaced(view.state.players, view.seat, replace(me, cargo=cargo))
                stowed = View(replace(view.state, players=players), view.seat, view.known)
                scored = points(outlook, besides_cargo + cargo_value(content, cargo))
                standings.append(scored + self._forecast(stowed, outlook, ship))
        standing = max(standings) + self._bearing(outlook, ship)
        return standing + self._voyage(view.state.steps_to_sail, me.ducati) - self._field(view.state, sure)

    def _forecast(self, view: View, outlook: Outlook, ship: object) -> float:
        """As `forecast`. Playouts differ mostly in their cards, so the ship's part is remembered."""
        if not outlook.again or not view.state.rules.has_ship_board:
            return forecast(view, outlook)
        key = ship, outlook.again, outlook.turns, len(outlook.me.hand)
        if key not in self._ships:
            self._ships[key] = weighed(ship_signs(outlook))
        return weighed(card_signs(view, outlook)) + self._ships[key]

    def _field(self, state: State, sure: list[int]) -> float:
        """The rivals' mean standing."""
        rivals = state.staying_from(self._start.seat)[1:]
        # Most of our moves change none of this.
        key = (
            (state.active, question(state), len(state.deck), state.venice_window),
            tuple([(len(player.markers), player.prestige) for player in state.players]),
            tuple([(seat, sure[seat], state.players[seat].hand) for seat in rivals]),
        )
        if (field := self._fields.get(key)) is None:
            standings = [self._rival(state, seat, sure[seat]) for seat in rivals]
            field = self._fields[key] = sum(standings) / max(1, len(rivals))
        return field

    def _rival(self, state: State, seat: int, sure: int) -> float:
        outlook = Outlook(state, seat)
        key = seat, outlook.turns, outlook.me.hand
        if key not in self._forecasts:
            view = View(state, seat, self._imagined)
            self._forecasts[key] = self._forecast(view, outlook, _ship(view)) + self._bearing(outlook, seat)
        return points(outlook, sure) + self._forecasts[key]

    def _bearing(self, outlook: Outlook, key: object) -> float:
        """What a ship's place promises. Ships with one key are taken to be alike."""
        if not outlook.again:
            return 0.0
        if key not in self._bearings:
            turns = max(1.0, Outlook(self._start.state, outlook.seat).turns)
            self._bearings[key] = weighed(
                chart_signs(Outlook(outlook.state, outlook.seat, turns, STORM_STEP))
            )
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
        at_start = Outlook(self._start.state, view.seat, storm_step=STORM_STEP)
        clue = at_start.prices["clues"]
        table = (
            steps * (3 * clue + STEP)
            + clue * min(me.board.clues, 3 * max(0, needed))
            + storm_sense.FLAGSHIP_HIT * hits
            + STORM_STEP * numbers(state).marker_calm * len(me.markers)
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
