"""What the things aboard a ship will earn in the turns that are left."""

from functools import lru_cache

from engine.bots.steady import storm_sense
from engine.bots.steady.outlook import CLUE, ORDER, PRESTIGE, TREASURE, Outlook, clamped
from engine.content.catalogue import Content
from engine.content.chart import Chart, Place
from engine.content.schema import Effect, Goal, Improvement, PlaceKind, Trait
from engine.shipboard.layout import spaces

# What each thing earns in a turn.
HANDS = (0.0, 2.5, 4.0, 5.0, 5.6)
"""By the size of the crew."""
TRAITS: dict[Trait, float] = {
    "hardy": 0.55,
    "pilot": 0.25,
    "keen": 0.5,
    "gunner": 0.15,
    "scout": 0.2,
    "scholar": 0.7,
    "haggler": 0.25,
    "steward": 0.1,
    "bosun": 0.7,
}
BERTHS = (0.0, 1.2, 1.9, 2.2, 2.3)
"""By their number."""
WORKSHOPS = (1.0, 0.8, 0.55, 0.3, 0.1)
"""The best space is used most, since crew and Orders run short."""
HOLD_ROOM = 0.08
DIE = 0.07
"""Each die of a gun, for each place that it covers."""
YIELDS: dict[Effect, float] = {
    "ducati": 1.0,
    "clues": CLUE,
    "prestige": PRESTIGE,
    "orders": ORDER,
    "cards": 1.3,
    "treasures": TREASURE,
}
VISITS: dict[PlaceKind, float] = {"harbor": 0.15, "sea": 0.3, "isle": 0.35}
"""The share of turns in which a space can be worked at each kind of place."""

LEARNING = 2.3
"""What a Clue spent at the University brings in the long run, though the first steps score less."""
STEPS_A_TURN = 3.0
ARRIVAL = (0.7, 0.7, 0.68, 0.63, 0.54, 0.46, 0.4, 0.33, 0.27, 0.22, 0.18, 0.15)
"""By distance, the share of a reward that is as good as earned."""
GOAL_ODDS: dict[Goal, float] = {
    "load": 0.75,
    "sail": 0.6,
    "stop": 0.55,
    "deliver": 0.5,
    "explore": 0.75,
    "sink": 0.45,
    "study": 0.75,
    "refit": 0.6,
    "sell": 0.6,
}


def crew_worth(outlook: Outlook, names: list[str]) -> float:
    traits = dict.fromkeys(trait for name in names for trait in outlook.content.sailors[name].traits)
    return outlook.turns * (HANDS[min(len(names), len(HANDS) - 1)] + sum([TRAITS[t] for t in traits]))


def _space_earnings(space: Improvement) -> float:
    if space.watch:
        return TRAITS[space.watch] / 2
    a_use = sum(YIELDS.get(kind, 0.0) * amount for kind, amount in space.effect.items())
    # Every ship can explore already, and spends an Order on it either way.
    a_use -= 0.0 if "explore" in space.effect else ORDER
    return max(0.0, a_use) * sum(VISITS[kind] for kind in space.where or VISITS)


@lru_cache(maxsize=4096)
def improvement_earnings(content: Content, slots: tuple[str | None, ...]) -> float:
    found = spaces(content, slots).values()
    workshops = sorted(map(_space_earnings, found), reverse=True)
    berths = min(sum(space.berth for space in found), len(BERTHS) - 1)
    can_explore = any("explore" in space.effect for space in found)
    return (
        sum(share * earnings for share, earnings in zip(WORKSHOPS, workshops, strict=False))
        + BERTHS[berths]
        + can_explore * TREASURE * VISITS["isle"]
        + HOLD_ROOM * sum(content.improvements[name].hold for name in slots if name)
    )


@lru_cache(maxsize=1024)
def gun_earnings(content: Content, guns: tuple[str | None, ...]) -> float:
    fitted = [content.guns[name] for name in guns if name]
    weights = sorted((gun.dice * (1 + gun.range) for gun in fitted), reverse=True)
    return DIE * sum(weight / rank for rank, weight in enumerate(weights, 1))


def learning_worth(outlook: Outlook, step: int) -> float:
    """A step of the Discovery Track: its score, and while there is time, the way that it opens."""
    track = outlook.content.discoveries[:step]
    if not track:
        return 0.0
    promise = max(0.0, LEARNING * sum([entry.clues for entry in track]) - track[-1].score)
    return track[-1].score + promise * clamped(outlook.turns / 4)


@lru_cache(maxsize=1024)
def distances_to(chart: Chart, goal: str) -> dict[str, int]:
    """From every place to a place, or to the nearest harbor of a region."""
    return chart.distances([p.name for p in chart.places.values() if goal in (p.name, p.region)])


@lru_cache(maxsize=1024)
def isles_by_distance(chart: Chart, start: str) -> list[str]:
    return [name for name in chart.distances([start]) if chart.places[name].kind == "isle" and name != start]


def arrival(outlook: Outlook, place: Place, goal: str) -> float:
    """The share of a reward at `goal` that a ship at this place can count on."""
    distance = distances_to(outlook.state.chart, goal).get(place.name, len(ARRIVAL))
    in_time = clamped(outlook.turns + 0.6 - distance / STEPS_A_TURN) * outlook.again
    return ARRIVAL[distance if distance < len(ARRIVAL) else -1] * in_time


def story_worth(outlook: Outlook, name: str, chapter: int) -> float:
    """The chapters from this one on."""
    worth, odds = 0.0, 1.0
    for ahead, entry in enumerate(outlook.content.stories[name].chapters[chapter:]):
        odds *= GOAL_ODDS[entry.goal] * clamped((outlook.turns - ahead) / 2.5)
        worth += odds * outlook.worth(entry.reward)
    return worth


def chapter_gain(outlook: Outlook, name: str, chapter: int) -> float:
    reward = outlook.worth(outlook.content.stories[name].chapters[chapter].reward)
    return reward + story_worth(outlook, name, chapter + 1) - story_worth(outlook, name, chapter)


def deed_gain(outlook: Outlook, goal: Goal, *, region: str | None = None, count: int = 0) -> float:
    """What the ship's Stories and its captain pay for this deed, and what it does against a Storm."""
    gain = storm_sense.deed_gain(outlook, goal) if outlook.state.storm else 0.0
    captain = outlook.content.captains.get(outlook.me.captain)
    if captain and captain.power.goal == goal and captain.power.count <= count:
        gain += outlook.worth(captain.power.reward)
    for name, index in outlook.board.stories:
        chapter = outlook.content.stories[name].chapters[index]
        if chapter.goal == goal and chapter.region == region and chapter.count <= count:
            gain += chapter_gain(outlook, name, index)
    return gain


def treasure_worth(outlook: Outlook, name: str) -> float:
    """Kept in the Hold, in the hope of its high price."""
    treasure = outlook.content.treasures[name]
    return treasure.price + 0.35 * (treasure.high - treasure.price) * clamped(outlook.turns / 3)
