"""Where to sail, and whom to send to the Sails or the Helm first."""

from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from engine.actions import Jump, MoveSailor, Sail
from engine.bots.steady import assets, storm_sense
from engine.bots.steady.errands import Errands
from engine.bots.steady.option import Option, against_best
from engine.bots.steady.outlook import MARKER, Outlook
from engine.bots.steady.ship_work import READY, Job, ShipWork, schedule
from engine.content.chart import Chart, Direction, Place
from engine.game import choices
from engine.shipboard.crew import is_exhausted, member_at, update_member
from engine.shipboard.layout import BELOW, NODES
from engine.state import CrewMember, State
from engine.trading.sailing import sailings
from engine.view import View
from engine.voyage.corsairs import raiders_at
from engine.voyage.steering import steering_cost

COMPASS = 4.5
"""A Compass leads to the best marker, and to any Passenger's harbor."""
NEAR_ISLE = 0.25
"""The share of an Expedition that is credited to a ship for ending its turn near one."""
TIRED = 1.5
"""The cost of working a space before sailing, which leaves that sailor no use on arrival."""
RIGGED_COURSES = 5
SECOND_BEST_HAND = 1.0


def prospects(outlook: Outlook, place: Place) -> float:
    """What later turns promise a ship that ends this one here: its fares, and the isles left to explore."""
    chart, worth = outlook.state.chart, 0.0
    if outlook.state.storm:
        worth += storm_sense.closing_worth(outlook, assets.distances_to(chart, place.name))
    for goal, fare in outlook.fares:
        worth += fare * assets.arrival(outlook, place, goal)
    for isle in assets.isles_by_distance(chart, place.name):
        if isle not in outlook.board.explored:
            return worth + NEAR_ISLE * outlook.prices["explore"] * assets.arrival(outlook, place, isle)
    return worth


class Navigator:
    """Judges places for the active ship, and remembers what it has worked out."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._state, self._board = outlook, outlook.state, outlook.board
        self._has_ship = outlook.state.rules.has_ship_board
        self._work = ShipWork(outlook)
        fresh = [member for member in self._board.crew if not member.fatigued]
        self._errands = Errands(outlook, fresh) if fresh else None
        self._landfalls: dict[str, float] = {}
        self._moves: dict[tuple[str, bool, bool], list[Job]] = {}
        self._posts: dict[tuple[bool, bool], list[float]] = {}
        self._labours: dict[object, tuple[float, int]] = {}

    def landfall(self, place: Place) -> float:
        """What stopping at a place brings without any Order."""
        if place.name not in self._landfalls:
            worth = self._lying_at(place) if place.at_sea else self._calling_at(place)
            self._landfalls[place.name] = worth
        return self._landfalls[place.name]

    def _lying_at(self, place: Place) -> float:
        outlook = self._outlook
        worth = outlook.marker_worth(outlook.me.active_marker)
        for name in raiders_at(self._state, place.name):
            worth += outlook.worth(outlook.content.corsairs[name].raid)
        return worth + prospects(outlook, place) if self._has_ship else worth

    def _calling_at(self, harbor: Place) -> float:
        outlook, marker = self._outlook, self._state.harbor_markers[harbor.index]
        worth = MARKER + outlook.marker_worth(marker) if marker else 0.0
        if marker == "compass":
            worth = COMPASS + sum([fare / 2 for _, fare in outlook.fares[:1]])
        if not self._has_ship:
            return worth
        for goal, fare in outlook.fares:
            if goal == harbor.name:
                unearned = 1 - assets.arrival(outlook, harbor, harbor.name)
                worth += fare * unearned + assets.deed_gain(outlook, "deliver") + 1
        worth += storm_sense.call_worth(outlook, harbor)
        worth += assets.deed_gain(outlook, "stop", region=harbor.region) + prospects(outlook, harbor)
        return worth + self._errands.visit_worth(harbor) if self._errands else worth

    def _labour(self, place: Place, heading: Direction, orders: int, sailed: bool) -> tuple[float, int]:
        """What the crew can do there with so many Orders, and how many they use."""
        site = place.kind, place.name in self._board.explored, sailed
        key = site, orders, orders and self._work.aims.get((place.name, heading))
        if (labour := self._labours.get(key)) is None:
            gain, used = 0.0, 0
            if orders:
                if site not in self._moves:
                    self._moves[site] = self._work.moves(place, sailed=sailed, only_gains=True)
                jobs = self._moves[site] + self._work.attacks(place, heading, orders, sailed=sailed)
                gain, used = schedule(jobs, orders)
            if sailed and not place.at_sea:
                gain /= 2  # The same sailors are wanted ashore.
            for worth in self._posts_worth(place.at_sea, sailed):
                gain += worth
            labour = self._labours[key] = gain, used
        return labour

    def _posts_worth(self, at_sea: bool, sailed: bool) -> list[float]:
        """Of each sailor's staying where it is."""
        if (at_sea, sailed) not in self._posts:
            self._posts[at_sea, sailed] = [
                self._work.post_worth(member, member.post, at_sea=at_sea, sailed=sailed)
                for member in self._board.crew
            ]
        return self._posts[at_sea, sailed]

    def courses(self, state: State, known: tuple[int, ...] = ()) -> list[tuple[float, int, Sail]]:
        """Each sailing of a length not `known` already, with its worth and the Orders it leaves spare."""
        player, found = state.player, []
        for length, ways in _ways(state.chart, player.place, state.rules.sail_lengths(state)):
            if length in known:
                continue
            steering = steering_cost(state, length) if self._has_ship else 0
            orders = player.board.fresh_orders - steering
            deed = assets.deed_gain(self._outlook, "sail", count=length)
            for sail, place, heading in ways:
                worth, spare = self.landfall(place) if length else self._lying_at(place), 0
                if self._has_ship:
                    gain, used = self._labour(place, heading or player.heading, orders, length > 0)
                    worth += gain - steering * self._work.order_price
                    worth, spare = worth + deed, orders - used
                found.append((worth, spare, sail))
        return found

    def options(self) -> list[Option]:
        courses = self.courses(self._state)
        best, spare, course = max(courses, key=lambda course: course[0])
        options = [Option(worth - best, sail) for worth, _, sail in courses]
        if self._board.fresh_orders:
            options += self._riggings(best)
            options += self._before_leaving(spare) if course.path else []
        return options

    def best_worth(self) -> float:
        """Of the best course, counting those that need the Sails or the Helm manned first."""
        best = max([worth for worth, _, _ in self.courses(self._state)])
        riggings = self._riggings(best) if self._board.fresh_orders else []
        return best + max([0.0, *[option.gain for option in riggings]])

    def _riggings(self, best: float) -> list[Option]:
        """Manning the Sails or the Helm, for the places that it brings within reach."""
        options = []
        known = self._state.rules.sail_lengths(self._state)
        for node in READY:
            if member_at(self._board, node) or not (hands := self._hands_for(node)):
                continue
            rigged = self._state.copy()
            rigged.player.board.fresh_orders -= 1
            update_member(rigged.player.board, replace(hands[0], post=node))
            courses = sorted(self.courses(rigged, known), key=lambda course: -course[0])
            if not courses:
                continue
            worth, _, sail = courses[0]
            at_sea = not sail.path or self._state.chart.places[sail.path[-1]].at_sea
            # At sea the sailor can be sent on to another job, for one more Order.
            cost = self._work.order_price * (1.5 if at_sea else 0.5)
            first, *others = [MoveSailor(hand.name, node) for hand in hands]
            options += [Option(gain - best - cost, first, way) for gain, _, way in courses[:RIGGED_COURSES]]
            options += [Option(worth - best - cost - SECOND_BEST_HAND, move, sail) for move in others[:1]]
        return options

    def _hands_for(self, node: str) -> list[CrewMember]:
        """Who could be spared for this Node, the fittest first."""
        content = self._outlook.content

        def fitness(member: CrewMember) -> tuple[bool, bool, bool, int]:
            traits = content.sailors[member.name].traits
            is_pilot = node == "helm" and "pilot" in traits
            return is_pilot, member.post != "lookout", "hardy" in traits, -member.strain

        free = [m for m in self._board.crew if m.post not in READY and not is_exhausted(content, m)]
        return sorted(free, key=fitness, reverse=True)

    def _before_leaving(self, spare: int) -> list[Option]:
        """Jobs at the place that the ship is about to leave, with Orders that the voyage can spare."""
        place = self._state.place
        attacks = self._work.attacks(place, self._outlook.me.heading, spare, sailed=False)
        options = [Option(job.gain, job.action) for job in attacks]
        posts = {member.name: member.post for member in self._board.crew}
        for job in self._work.moves(place, sailed=False):
            if job.post not in (*NODES, BELOW):
                cost = TIRED * (1 + (not spare) + (posts[job.sailor] in READY))
                options.append(Option(job.gain - cost, job.action))
        return options


@lru_cache(maxsize=4096)
def _ways(
    chart: Chart, start: str, lengths: tuple[int, ...]
) -> list[tuple[int, list[tuple[Sail, Place, Direction | None]]]]:
    """The sailings of each length, each with where it ends and its heading there."""
    return [
        (length, [(s, chart.places[(start, *s.path)[-1]], chart.heading_after(start, s.path)) for s in sails])
        for length, sails in groupby(sailings(chart, start, lengths), key=lambda sail: len(sail.path))
    ]


def jumps(view: View, outlook: Outlook) -> list[Option]:
    navigator, options = Navigator(outlook), []
    for action in choices(view):
        harbor = action.harbor if isinstance(action, Jump) else view.me.place
        options.append(Option(navigator.landfall(view.state.chart.places[harbor]), action))
    return against_best(options)
