"""The Port actions, and what each would gain."""

from functools import cached_property, lru_cache

from engine.actions import Ferry, Hire, Listen, Refit, Sell, Study
from engine.bots.steady import assets, storm_sense
from engine.bots.steady.option import Option
from engine.bots.steady.outlook import Outlook
from engine.content.catalogue import Content
from engine.content.chart import Place
from engine.content.schema import Trait
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.hold import hold_capacity
from engine.shipboard.layout import SLOTS
from engine.shipboard.passengers import free_berths
from engine.shipboard.upgrades import slots_for
from engine.state import CrewMember, PileId
from engine.tuples import replaced
from engine.voyage.port import haggled, tuition

LAST_BERTH = 1.0
"""The cost of giving up the only place to rest, and as much again for each Strain aboard."""
CROWDED_HOLD = 1.5
LEAST_LESSON = 1.2
"""Clues score nothing unspent, so even a poor step of the Discovery Track is worth a sailor's time."""

_Fittings = tuple[str | None, ...]


class Errands:
    """For the active ship, which must have a sailor who is not Fatigued."""

    def __init__(self, outlook: Outlook, fresh: list[CrewMember]) -> None:
        self._outlook, self._fresh = outlook, fresh
        self._state, self._content, self._board = outlook.state, outlook.content, outlook.board
        self._anyone = self._best_at(None)
        self._haggler = self._best_at("haggler")
        self._berths = free_berths(self._content, self._board)
        self._sales_by_region: dict[str | None, list[Option]] = {}
        self._anywhere = [self._studies(), self._refits(), self._hires(), self._stories()]

    def at(self, harbor: Place) -> list[list[Option]]:
        """The options of each kind."""
        return [*self._anywhere, self._sales(harbor), self._ferries(harbor)]

    def visit_worth(self, harbor: Place) -> float:
        gains = self._gains_anywhere + _best_gains([self._sales(harbor), self._ferries(harbor)])
        return sum(sorted([gain for gain in gains if gain > 0], reverse=True)[: len(self._fresh)])

    @cached_property
    def _gains_anywhere(self) -> list[float]:
        return _best_gains(self._anywhere) + self._further_studies()

    def _best_at(self, trait: Trait | None) -> CrewMember:
        """Failing the Trait, whoever is least wanted for another errand or for a rest."""

        def fitness(member: CrewMember) -> tuple[bool, bool, bool, int]:
            traits = self._content.sailors[member.name].traits
            return trait in traits, "scholar" not in traits, "haggler" not in traits, -member.strain

        return max(self._fresh, key=fitness)

    def _study_gain(self, step: int, clues: int) -> float:
        outlook = self._outlook
        learnt = assets.learning_worth(outlook, step + 1) - assets.learning_worth(outlook, step)
        return max(LEAST_LESSON, learnt - clues * outlook.prices["clues"])

    def _studies(self) -> list[Option]:
        scholar = self._best_at("scholar")
        clues = tuition(self._state, scholar)
        if clues is None or clues > self._board.clues:
            return []
        gain = self._study_gain(self._board.discovery, clues) + assets.deed_gain(self._outlook, "study")
        return [Option(gain, Study(scholar.name))]

    def _further_studies(self) -> list[float]:
        track, first = self._content.discoveries, self._board.discovery
        gains, clues = [], self._board.clues
        for step in range(first, len(track)):
            clues -= track[step].clues
            if clues < 0:
                break
            gains.append(self._study_gain(step, track[step].clues))
        return gains[1:]

    def _price(self, listed: int) -> int | None:
        price = haggled(self._state, self._haggler, listed)
        return price if price <= max(0, self._outlook.me.ducati) else None

    def _refits(self) -> list[Option]:
        options = []
        deed = assets.deed_gain(self._outlook, "refit")
        for name in dict.fromkeys(self._state.piles[PileId.UPGRADES].display):
            price = self._price(self._content.upgrades[name].price)
            if price is not None and (slots := slots_for(self._content, self._board, name)):
                earnings, slot = _best_slot(self._content, self._board.slots, self._board.guns, name, *slots)
                gain = earnings * self._outlook.turns + deed - price
                gain += earnings * storm_sense.arming(self._outlook) if slot in GUN_SLOTS else 0.0
                options.append(Option(gain, Refit(self._haggler.name, name, slot)))
        return options

    def _hires(self) -> list[Option]:
        crew = [member.name for member in self._board.crew]
        if len(crew) >= self._content.ship.max_crew:
            return []
        now = assets.crew_worth(self._outlook, crew)
        return [
            Option(
                assets.crew_worth(self._outlook, [*crew, name]) - now - price, Hire(self._haggler.name, name)
            )
            for name in self._state.piles[PileId.RECRUITS].display
            if (price := self._price(self._content.recruits[name].price)) is not None
        ]

    def _stories(self) -> list[Option]:
        if len(self._board.stories) >= self._content.ship.max_stories:
            return []
        return [
            Option(assets.story_worth(self._outlook, name, 0), Listen(self._anyone.name, name))
            for name in self._state.piles[PileId.DENIZENS].display
            if name in self._content.stories
        ]

    def _sales(self, harbor: Place) -> list[Option]:
        if harbor.region not in self._sales_by_region:
            self._sales_by_region[harbor.region] = self._sales_in(harbor.region)
        return self._sales_by_region[harbor.region]

    def _sales_in(self, region: str | None) -> list[Option]:
        outlook, hold = self._outlook, self._board.hold
        if not hold:
            return []
        bonus = "haggler" in self._content.sailors[self._haggler.name].traits
        is_crowded = len(hold) >= hold_capacity(self._content, self._board.slots)
        gains = []
        for name in hold:
            treasure = self._content.treasures[name]
            price = treasure.high if treasure.region == region else treasure.price
            gains.append((price + bonus - assets.treasure_worth(outlook, name), name))
        gains.sort(reverse=True)
        lot = [sale for sale in gains if sale[0] > 0] or gains[:1]
        gain = sum([gain for gain, _ in lot]) + assets.deed_gain(outlook, "sell")
        gain += CROWDED_HOLD * is_crowded * outlook.again
        return [Option(gain, Sell(self._haggler.name, tuple(sorted([name for _, name in lot]))))]

    def _ferries(self, harbor: Place) -> list[Option]:
        options = []
        for ferry, goal, fare, cost in self._passages:
            if goal.region != harbor.region:
                options.append(Option(fare * assets.arrival(self._outlook, harbor, goal.name) - cost, ferry))
        return options

    @cached_property
    def _passages(self) -> list[tuple[Ferry, Place, float, float]]:
        """For each Passenger on display: its harbor, its fare, and the cost of its berth."""
        if not self._berths:
            return []
        outlook, found = self._outlook, []
        strain = sum([member.strain for member in self._board.crew])
        cost = LAST_BERTH * (1 + strain) if len(self._berths) == 1 else 0.0
        for name in self._state.piles[PileId.DENIZENS].display:
            if passenger := self._content.passengers.get(name):
                fare = outlook.worth(passenger.fare) + assets.deed_gain(outlook, "deliver")
                ferry = Ferry(self._anyone.name, name, self._berths[-1])
                found.append((ferry, self._state.chart.places[passenger.harbor], fare, cost))
        return found


@lru_cache(maxsize=4096)
def _best_slot(
    content: Content, slots: _Fittings, guns: _Fittings, upgrade: str, *free: str
) -> tuple[float, str]:
    """The most that an Upgrade would add to each turn's earnings, and in which of the free slots."""

    def extra(slot: str) -> float:
        if slot in GUN_SLOTS:
            armed = replaced(guns, GUN_SLOTS.index(slot), upgrade)
            return assets.gun_earnings(content, armed) - assets.gun_earnings(content, guns)
        improved = replaced(slots, SLOTS.index(slot), upgrade)
        return assets.improvement_earnings(content, improved) - assets.improvement_earnings(content, slots)

    return max([(extra(slot), slot) for slot in free])


def _best_gains(kinds: list[list[Option]]) -> list[float]:
    return [max([option.gain for option in kind]) for kind in kinds if kind]
