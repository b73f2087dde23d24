"""The game's things in words. Every number comes from the content."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from client.text.markup import mark
from engine.actions import NamedCard
from engine.content.catalogue import Content
from engine.content.schema import (
    EFFECT_ORDER,
    LOWEST_POWER,
    Captain,
    Card,
    Chapter,
    Effect,
    Effects,
    Gun,
    Improvement,
    MarkerKind,
    Trait,
)
from engine.shipboard.layout import BELOW, NODES, spaces
from engine.state import ShipBoard
from engine.trading.postings import ANY, Posting, named
from engine.voyage.effects import SCOUT_BONUS

MARKER_TAGS: dict[MarkerKind, str] = {
    "compass": "Compass",
    "fight": "No raids",
    "terms": "Bargains",
    "authority": "Income",
    "deal": "Big Deal",
    "sailing": "Sail pay",
}
"""What each marker gives, in the eight cells that the smallest chart has for it."""
GLYPHS = {"ducati": "●", "pirate": "☠", "market": "■", "ship": "▲"}
ICON_USES = {"ducati": "pays you", "pirate": "costs you", "market": "draws cards", "ship": "sails a step"}
GUN_SLOT_NAMES = {"port": "Port", "ends": "Bow/Stern", "starboard": "Starboard"}
TRAITS: dict[Trait, str] = {
    "hardy": "takes no Strain On Deck",
    "pilot": "at the Helm, steers 1 step free",
    "keen": "+1 Clue at the Lookout",
    "gunner": "+1 die at a gun",
    "scout": f"+{SCOUT_BONUS} to the die when exploring",
    "scholar": "studies for 1 Clue less",
    "haggler": "pays 1 less in Port, sells for 1 more",
    "steward": "+1 Ducat from each Passenger",
    "bosun": "+1 Order each turn",
}
_NUMBER_WORDS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
_PLURALS = {"Ducat": "Ducati", "Prestige": "Prestige", "Strain": "Strain", "die": "dice"}
UNITS: dict[Effect, str] = {
    "ducati": "Ducat",
    "clues": "Clue",
    "prestige": "Prestige",
    "orders": "Order",
    "cards": "card",
    "pirates": "Pirate card",
    "treasures": "Treasure",
    "strain": "Strain",
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun if abs(number) == 1 else _PLURALS.get(noun, noun + 's')}"


def ducati(number: int) -> str:
    return count(number, "Ducat")


def minutes_and_seconds(seconds: int) -> str:
    return "{}:{:02}".format(*divmod(seconds, 60))


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def series(numbers: Iterable[int], last: str = "and") -> str:
    return listed([str(number) for number in numbers], last)


def good(name: str) -> str:
    return mark(f"good-{name}", name)


def _in_words(number: int) -> str:
    return _NUMBER_WORDS.get(number, str(number))


def goods(names: Iterable[str], spell: Callable[[int], str] = str) -> list[str]:
    return [
        f"{spell(number)} {mark(f'good-{name}', name.removesuffix('s') if number == 1 else name)}"
        for name, number in Counter(names).items()
    ]


def bundle(names: Iterable[str], payment: int) -> str:
    """One side of a trade."""
    return listed(goods(names) + ([ducati(payment)] if payment > 0 else [])) or "nothing"


def terms(gives: Iterable[NamedCard], wants: Iterable[str], payment: int) -> str:
    return f"{bundle([good for _, good in gives], payment)} for {bundle(wants, -payment)}"


def posted_side(names: Sequence[str], payment: int) -> str:
    """Its cards are counted in words: after `post 1`, "1 wine" would read as the card with that number."""
    left_open = names.count(ANY)
    anything = ["any card" if left_open == 1 else f"any {_in_words(left_open)} cards"] if left_open else []
    return (
        listed(goods(named(names), _in_words) + anything + ([ducati(payment)] if payment > 0 else []))
        or "nothing"
    )


def posting(posted: Posting) -> str:
    return f"{posted_side(posted.gives, posted.ducati)} for {posted_side(posted.wants, -posted.ducati)}"


def icons(card: Card) -> list[str]:
    return [mark(f"icon-{icon}", icon.capitalize()) for icon in card.icons]


def glyphs(card: Card) -> list[str]:
    return [mark(f"icon-{icon}", f"{GLYPHS[icon]} {icon.capitalize()}") for icon in card.icons]


def card_text(card: Card) -> str:
    return f"{good(card.good)} ({', '.join(icons(card))}; Power {card.power}, Load {card.load})"


def effects_text(effects: Effects) -> str:
    parts = []
    for kind in EFFECT_ORDER:
        if amount := effects.get(kind, 0):
            if kind == "explore":
                parts.append("explore")
            elif kind == "strain" and amount < 0:
                parts.append(f"recover {-amount} Strain")
            else:
                parts.append(count(amount, UNITS[kind]))
    return " + ".join(parts) or "nothing"


def marker_name(content: Content, kind: MarkerKind) -> str:
    """With the word that the chart has for it."""
    name, tag = content.markers[kind].name, MARKER_TAGS[kind]
    return mark("marker", name if name == tag else f"{name} ({tag})")


def marker_text(content: Content, kind: MarkerKind) -> str:
    match kind:
        case "compass":
            return "jump at once to another harbor"
        case "fight":
            return "Pirate icons and raids do you no harm"
        case "terms":
            return f"cards cost {series(content.trading.terms_prices, 'then')}"
        case "authority":
            return f"each turn pays your Power minus {LOWEST_POWER}"
        case "deal":
            return "your Ducati icons count one more"
        case "sailing":
            return "each Ship icon pays 1 Ducat"


def upgrade_text(upgrade: Improvement | Gun) -> str:
    if isinstance(upgrade, Gun):
        fits = "any slot" if len(upgrade.fits) == len(GUN_SLOT_NAMES) else None
        fits = fits or listed([GUN_SLOT_NAMES[slot] for slot in upgrade.fits], "or")
        return f"gun, {count(upgrade.dice, 'die')}, range {upgrade.range}, {fits}"
    parts = []
    if upgrade.effect:
        kinds = set(upgrade.where)
        places = {"sea": "on open sea", "isle": "at an isle", "harbor": "in harbor"}
        where = ["at sea"] if kinds == {"sea", "isle"} else [places[kind] for kind in upgrade.where]
        gives = "gives " if upgrade.effect.keys().isdisjoint(("strain", "explore")) else ""
        parts.append(f"{gives}{effects_text(upgrade.effect)} {listed(where, 'or')}".strip())
    if upgrade.watch:
        parts.append(f"while manned, {TRAITS[upgrade.watch]}")
    if upgrade.berth:
        parts.append("or berth a Passenger")
    if upgrade.hold:
        parts.append(f"holds {upgrade.hold} more Treasures")
    return ", ".join(parts)


def traits_text(traits: Iterable[Trait]) -> str:
    return "; ".join(f"{trait}: {TRAITS[trait]}" for trait in traits)


def goal_text(chapter: Chapter) -> str:
    return {
        "load": f"play {chapter.count} of one good",
        "sail": f"sail {chapter.count} steps",
        "stop": f"stop in {chapter.region}",
        "deliver": "deliver a Passenger",
        "explore": "explore an isle",
        "sink": "sink a corsair",
        "study": "study",
        "refit": "refit",
        "sell": "sell a Treasure",
    }[chapter.goal]


def power_text(captain: Captain) -> str:
    return f"{effects_text(captain.power.reward)} each time that you {goal_text(captain.power)}"


def chapters_text(chapters: Iterable[Chapter]) -> str:
    return "; then ".join(f"{goal_text(chapter)}: {effects_text(chapter.reward)}" for chapter in chapters)


def short_name(sailor: str) -> str:
    """Old Bastian is Bastian to his shipmates."""
    return sailor.split()[-1]


def post_name(content: Content, board: ShipBoard, post: str) -> str:
    if post in NODES:
        return post.capitalize()
    space = spaces(content, board.slots).get(post)
    return space.name if space else BELOW


def node_text(content: Content, node: str) -> str:
    return {
        "helm": "lets you steer, at 1 Order for each step more or less",
        "sails": "gives 1 step more or less, free",
        "lookout": f"earns {count(content.ship.lookout_clues, 'Clue')} when you sail and end the turn at sea",
        "bow": "fires the Bow/Stern gun ahead",
        "stern": "fires the Bow/Stern gun astern",
        "port": "fires the gun on the left",
        "starboard": "fires the gun on the right",
    }[node]


def clock_text(base_ms: int, turn_ms: int) -> str:
    """As minutes+seconds."""
    return f"{base_ms / 60_000:g}+{turn_ms / 1000:g}"
