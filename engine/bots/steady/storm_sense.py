"""What things are worth to the whole table, in a tempest. Without a Storm, each is worth nothing."""

from collections import Counter

from engine.bots.steady.outlook import Outlook
from engine.content.chart import Place
from engine.content.schema import Goal
from engine.state import State
from engine.tempest.storm import discovery, numbers, peril
from engine.tempest.threats import flagship, hits_allowed, is_full_load, would_relieve

LASTING_ROUNDS = 4
"""How long a threat would drive the Storm, if it were left."""
STUDY = 12.0
"""For a step that is still needed, beyond its Clues."""
FLAGSHIP_HIT = 10.0
CLOSING_IN = (18.0, 20.0, 20.0, 18.0, 14.0, 10.0, 6.0, 3.0)
"""By a ship's distance from the flagship."""
CHASING_STEP = 4.0
"""For each step that a play allows toward the flagship, or round it."""
ARMING_TURNS = 12.0
FAVOUR = 4.0
"""What a shipmate is taken to gain from a card that they ask for."""


def threat_cost(outlook: Outlook) -> float:
    return outlook.storm_step * min(LASTING_ROUNDS, 1 + outlook.turns)


def deed_gain(outlook: Outlook, goal: Goal) -> float:
    state = outlook.state
    match goal if state.storm else None:
        case "study":
            return STUDY * (discovery(state) < peril(state).goal)
        case "explore":
            return outlook.worth(numbers(state).sighting)
        case "sink":
            return threat_cost(outlook)
    return 0.0


def relief_worth(outlook: Outlook) -> float:
    return threat_cost(outlook) + outlook.worth(numbers(outlook.state).relief)


def call_worth(outlook: Outlook, harbor: Place) -> float:
    """Of stopping there, with the cards that have been played."""
    state = outlook.state
    if not state.storm:
        return 0.0
    is_calming = state.harbor_markers[harbor.index] not in (None, "compass")
    calm = outlook.storm_step * numbers(state).marker_calm * is_calming
    return calm + relief_worth(outlook) * would_relieve(state, harbor.name, outlook.me.played)


def closing_worth(outlook: Outlook, distances: dict[str, int]) -> float:
    """Of ending the turn at a place that lies so far from the others."""
    ship = flagship(outlook.state) if outlook.state.storm else None
    distance = distances.get(ship.place, len(CLOSING_IN)) if ship else len(CLOSING_IN)
    return CLOSING_IN[distance] if distance < len(CLOSING_IN) else 0.0


def arming(outlook: Outlook) -> float:
    """For how many turns' more a gun counts, since the flagship is still to be sunk."""
    storm = outlook.state.storm
    return ARMING_TURNS * outlook.again if storm and not storm.is_flagship_sunk else 0.0


def hits_worth(state: State, corsair: str, hits: float) -> float:
    """On the flagship, where every hit is a help to the next ship."""
    ship = flagship(state) if state.storm else None
    if not ship or ship.name != corsair:
        return 0.0
    left = peril(state).flagship.hull - ship.hits
    return FLAGSHIP_HIT * min(hits, hits_allowed(state, corsair, left))


def _reach(outlook: Outlook, ship_icons: int) -> tuple[int, int]:
    """The shortest and the longest sailing, with a Sails or a Helm that is manned or soon can be."""
    posts, orders = [member.post for member in outlook.board.crew], outlook.board.fresh_orders
    spare = ("sails" in posts) + max(0, orders - ("helm" not in posts))
    return ship_icons - spare, min(outlook.content.ship.max_steps, ship_icons + spare)


def play_worth(outlook: Outlook, cards: tuple[int, ...], distances: dict[str, int]) -> float:
    """`distances` are from the ship."""
    state = outlook.state
    if not state.storm:
        return 0.0
    least, most = _reach(outlook, sum("ship" in state.content.cards[number].icons for number in cards))
    can_relieve = any(
        max(1, least - 1) <= distances.get(harbor, 0) <= most and would_relieve(state, harbor, cards)
        for harbor, _ in state.storm.floods
    )
    load = outlook.worth(numbers(state).load_reward) * is_full_load(state, cards)
    ship = flagship(state)
    chase = CHASING_STEP * min(most, distances.get(ship.place, 0) + 1) if ship else 0.0
    return load + chase + 0.8 * relief_worth(outlook) * can_relieve


def needs(outlook: Outlook, held: tuple[str, ...], distances: dict[str, int]) -> dict[str, float]:
    """Each good of which one more would relieve a flood in reach or make a full load, with its worth."""
    state = outlook.state
    found: dict[str, float] = {}
    if not state.storm:
        return found
    most = _reach(outlook, 1)[1]
    for harbor, good in state.storm.floods:
        if good not in held and 1 <= distances.get(harbor, 0) <= most:
            found[good] = 0.8 * relief_worth(outlook)
    if state.top_card(outlook.seat).load >= numbers(state).full_load:
        counts = Counter(held)
        for good in counts if max(counts.values(), default=0) < numbers(state).full_load else ():
            if counts[good] == numbers(state).full_load - 1:
                found[good] = found.get(good, 0.0) + outlook.worth(numbers(state).load_reward)
    return found
