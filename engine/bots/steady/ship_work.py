"""What Orders can do at a place: work a space, change a post, or fire."""

from functools import cached_property, lru_cache
from itertools import product
from math import comb
from operator import attrgetter
from typing import NamedTuple

from engine.actions import Fire, MoveSailor
from engine.bots.steady import storm_sense
from engine.bots.steady.assets import TRAITS, deed_gain
from engine.bots.steady.outlook import Outlook
from engine.content.catalogue import Content
from engine.content.chart import CLOCKWISE, Chart, Direction, Place
from engine.content.schema import Improvement
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at, line_of_fire
from engine.shipboard.crew import is_exhausted
from engine.shipboard.hold import hold_capacity
from engine.shipboard.layout import BELOW, NODES, spaces
from engine.state import CrewMember, ShipBoard
from engine.voyage.effects import DIE
from engine.voyage.firing import plunder_left

READY = {"sails": 1.0, "helm": 0.8}
"""What it is worth to begin the next turn with this Node manned."""
SCOUTING = 1.3
WASTED_ORDER = 0.05
"""The price of an Order that would be lost unused. Above nothing, so that no move is made idly."""

Aim = tuple[str, int, int | str]
"""A Node, the dice of its gun, and a target in its line."""


class Job(NamedTuple):
    gain: float
    """After paying for its Orders."""
    orders: int
    sailor: str
    post: str
    action: MoveSailor | Fire
    """Its first Order."""


class ShipWork:
    """The jobs of the active ship, at its own place or at one that it might sail to."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._content = content = outlook.content
        self._board = board = outlook.board
        self._spaces = spaces(content, board.slots)
        self._taken = [member.post for member in board.crew] + [berth for _, berth in board.passengers]
        self._known_shifts: dict[object, list[tuple[CrewMember, float, dict[str, float]]]] = {}
        self._attacks: dict[object, list[Job]] = {}
        self._volley_gains: dict[tuple[int | str, int, int], tuple[float, int]] = {}
        is_flush = board.fresh_orders + content.ship.order_refresh > content.ship.order_tokens
        self.order_price = WASTED_ORDER + outlook.prices["orders"] * (0.5 if is_flush else 1.0)

    def post_worth(self, member: CrewMember, post: str, *, at_sea: bool, sailed: bool) -> float:
        """Of ending the turn at this post."""
        outlook = self._outlook
        if post not in NODES:
            return self._idle_worth(member, post)
        traits = self._content.sailors[member.name].traits
        worth = READY.get(post, 0.0) * outlook.again
        if post == "helm" and "pilot" in traits:
            worth *= 2
        if at_sea and "hardy" not in traits:
            worth += outlook.prices["strain"]
        if post == "lookout" and at_sea and sailed:
            worth += outlook.prices["clues"] * (self._content.ship.lookout_clues + ("keen" in traits))
        return worth

    def _idle_worth(self, member: CrewMember, post: str) -> float:
        space = self._spaces.get(post)
        if space and space.watch:
            return TRAITS[space.watch] * min(2.0, self._outlook.turns)
        if space and space.berth and post == member.post and not member.strain:
            is_in_the_way = any(m.strain and m.post not in self._spaces for m in self._board.crew)
            return self._outlook.prices["strain"] / 2 * is_in_the_way
        return 0.0

    def _trigger_worth(self, member: CrewMember, space: Improvement, place: Place) -> float:
        outlook, board, effect = self._outlook, self._board, space.effect
        if member.fatigued or (space.where and place.kind not in space.where):
            return 0.0
        if effect.get("strain", 0) < 0:
            return outlook.worth(effect) if member.strain else 0.0
        if is_exhausted(self._content, member) or ("explore" in effect and place.name in board.explored):
            return 0.0
        worth = outlook.worth(effect)
        if "explore" in effect:
            worth += deed_gain(outlook, "explore")
            worth += SCOUTING * ("scout" in self._content.sailors[member.name].traits)
        if "orders" in effect:
            worth -= outlook.prices["orders"] * max(0, effect["orders"] - board.issued_orders - 1)
        if "treasures" in effect and len(board.hold) >= hold_capacity(self._content, board.slots):
            worth -= outlook.prices["treasures"] * effect["treasures"] * 0.8
        return worth

    def moves(self, place: Place, *, sailed: bool, only_gains: bool = False) -> list[Job]:
        """Each Move worth a thought, if the turn is to end at this place."""
        slack, jobs = 0 if only_gains else 1, []
        for member, cost, shifts in self._shifts(place.at_sea, sailed):
            gains = shifts.copy()
            for post, space in self._spaces.items():
                if post == member.post or post not in self._taken:
                    worth = self._trigger_worth(member, space, place)
                    if worth or (space.watch and post != member.post):
                        gains[post] = worth + self._idle_worth(member, post)
            for post, gain in gains.items():
                if gain > cost - slack:
                    jobs.append(Job(gain - cost, 1, member.name, post, MoveSailor(member.name, post)))
        return jobs

    def _shifts(self, at_sea: bool, sailed: bool) -> list[tuple[CrewMember, float, dict[str, float]]]:
        """Each sailor, with the cost of moving it, and its worth below and at each free Node."""
        key = at_sea, at_sea and sailed
        if key not in self._known_shifts:
            nodes, found = [node for node in ("lookout", *READY) if node not in self._taken], []
            for member in self._board.crew:
                cost = self.order_price + self.post_worth(member, member.post, at_sea=at_sea, sailed=sailed)
                gains = {} if member.post == BELOW else {BELOW: 0.0}
                for node in () if is_exhausted(self._content, member) else nodes:
                    gains[node] = self.post_worth(member, node, at_sea=at_sea, sailed=sailed)
                found.append((member, cost, gains))
            self._known_shifts[key] = found
        return self._known_shifts[key]

    def attacks(self, place: Place, heading: Direction, orders: int, *, sailed: bool) -> list[Job]:
        """Each attack from this place, with the Move to the gun if it needs one."""
        jobs = []
        for node, dice, target in self.aims.get((place.name, heading), ()):
            key = target, node, orders, sailed
            if key not in self._attacks:
                self._attacks[key] = self._attacks_on(target, node, dice, orders, sailed=sailed)
            jobs += self._attacks[key]
        return jobs

    @cached_property
    def aims(self) -> dict[tuple[str, Direction], tuple[Aim, ...]]:
        """What the guns would bear on, from each place and heading where they bear on anything."""
        state = self._outlook.state
        targets: list[tuple[int | str, str]] = [(ship.name, ship.place) for ship in state.corsairs]
        for seat, player in enumerate(state.players):
            if seat != state.active and plunder_left(state, seat):
                targets.append((seat, player.place))
        return _aims(self._content, state.chart, self._board.guns, tuple(targets))

    def _attacks_on(self, target: int | str, node: str, dice: int, orders: int, *, sailed: bool) -> list[Job]:
        jobs = []
        for member in self._board.crew:
            must_move = member.post != node
            if must_move and (node in self._taken or is_exhausted(self._content, member)):
                continue
            if orders <= must_move:
                continue
            is_gunner = "gunner" in self._content.sailors[member.name].traits
            volleys = target, dice + is_gunner, orders - must_move
            if volleys not in self._volley_gains:
                self._volley_gains[volleys] = self._volleys(*volleys)
            gain, shots = self._volley_gains[volleys]
            if must_move:
                gain += self.post_worth(member, node, at_sea=True, sailed=sailed) - self.order_price
                gain -= self.post_worth(member, member.post, at_sea=True, sailed=sailed)
            action = MoveSailor(member.name, node) if must_move else Fire(node, target)
            jobs.append(Job(gain, shots + must_move, member.name, node, action))
        return jobs

    def _volleys(self, target: int | str, dice: int, orders: int) -> tuple[float, int]:
        """The gain from firing until the target is done for, and about how many shots that takes."""
        outlook, state = self._outlook, self._outlook.state
        odds = max(1, DIE + 1 - self._content.ship.hit_on) / DIE
        if isinstance(target, int):
            a_hit = 1 + 1 / outlook.rivals
            hits = sum([_at_least(n + 1, dice, odds) for n in range(plunder_left(state, target))])
            shots = min(orders, max(1, int(plunder_left(state, target) / (dice * odds) - 0.5)))
            return shots * (a_hit * hits - self.order_price), shots
        card = self._content.corsairs[target]
        hull = card.hull - next(ship.hits for ship in state.corsairs if ship.name == target)
        prize = outlook.worth(card.bounty) - outlook.worth(card.raid) + deed_gain(outlook, "sink")
        if damage := storm_sense.hits_worth(state, target, orders * dice * odds):
            return damage + prize * _at_least(hull, dice * orders, odds) - orders * self.order_price, orders
        fired = _shots_fired(hull, dice, odds, orders)
        return prize * _at_least(hull, dice * orders, odds) - fired * self.order_price, round(fired)


@lru_cache(maxsize=256)
def _aims(
    content: Content, chart: Chart, guns: tuple[str | None, ...], targets: tuple[tuple[int | str, str], ...]
) -> dict[tuple[str, Direction], tuple[Aim, ...]]:
    found: dict[tuple[str, Direction], tuple[Aim, ...]] = {}
    for node in ARTILLERY_NODES:
        if gun := gun_at(content, ShipBoard(guns=guns), node):
            for target, place in targets:
                for stand in _stands(chart, place, node, gun.range):
                    found[stand] = (*found.get(stand, ()), (node, gun.dice, target))
    return found


@lru_cache(maxsize=4096)
def _stands(chart: Chart, target: str, node: str, reach: int) -> list[tuple[str, Direction]]:
    """Each place and heading from which a gun at this Node covers a place."""
    stands = product(chart.places, CLOCKWISE)
    return [stand for stand in stands if target in line_of_fire(chart, *stand, node, reach)]


@lru_cache(maxsize=1024)
def _at_least(hits: int, dice: int, odds: float) -> float:
    return sum(comb(dice, n) * odds**n * (1 - odds) ** (dice - n) for n in range(hits, dice + 1))


@lru_cache(maxsize=1024)
def _shots_fired(hull: int, dice: int, odds: float, orders: int) -> float:
    """On average, by a gun that stops once its target has sunk."""
    return sum([1 - _at_least(hull, dice * shot, odds) for shot in range(orders)])


def schedule(jobs: list[Job], orders: int) -> tuple[float, int]:
    """Give out the best jobs, one to a sailor and one to a post. Returns their gain and their Orders."""
    gain, left = 0.0, orders
    busy: list[str] = []
    for job in sorted([job for job in jobs if job.gain > 0], key=attrgetter("gain"), reverse=True):
        if job.orders <= left and job.sailor not in busy and job.post not in busy:
            gain, left = gain + job.gain, left - job.orders
            busy += (job.sailor,) if job.post == BELOW else (job.sailor, job.post)
    return gain, orders - left
