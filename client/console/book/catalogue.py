"""Every card of the game as rows of text, from the content that the engine plays with."""

from collections import Counter

from client.text import nouns
from engine.content.catalogue import Content
from engine.content.loading import load_content
from engine.content.schema import StormNumbers
from engine.rule_sets import known_rule_set
from engine.variants import SEAS

Rows = list[tuple[str, ...]]
"""The first row is the heading, and the first column the name."""


def card_tables(content: Content) -> dict[str, Rows]:
    """By the topic that each belongs under."""
    effects = nouns.effects_text
    return {
        "cargo": [
            ("Good", "A run of 1, 2, 3... scores"),
            *((nouns.good(g.name), ", ".join(map(str, g.runs))) for g in content.goods.values()),
        ],
        "markers": [
            ("Marker", "On the map", "Copies", "While active"),
            *(
                (m.name, nouns.MARKER_TAGS[m.kind], str(m.copies), nouns.marker_text(content, m.kind))
                for m in content.markers.values()
            ),
        ],
        "traits": [("Trait", "Effect"), *nouns.TRAITS.items()],
        "sailors": [
            ("Sailor", "Price", "Traits"),
            *(
                (s.name, str(s.price) if s.name in content.recruits else "Deckhand", ", ".join(s.traits))
                for s in content.sailors.values()
            ),
        ],
        "upgrades": [
            ("Upgrade", "Price", "Copies", "Effect"),
            *(
                (u.name, str(u.price) if u.copies else "free", str(u.copies or "-"), nouns.upgrade_text(u))
                for u in content.upgrades.values()
            ),
        ],
        "discovery": [
            ("Discovery", "Clues", "Scores"),
            *((step.name, str(step.clues), str(step.score)) for step in content.discoveries),
        ],
        "treasures": [
            ("Treasure", "Copies", "Price", "High price"),
            *(
                (t.name, str(t.copies), str(t.price), f"{t.high} in {t.region}")
                for t in content.treasures.values()
            ),
        ],
        "passengers": [
            ("Passenger", "Bound for", "Fare"),
            *((p.name, p.harbor, effects(p.fare)) for p in content.passengers.values()),
        ],
        "stories": [
            ("Story", "Chapters"),
            *((story.name, nouns.chapters_text(story.chapters)) for story in content.stories.values()),
        ],
        "exploring": [
            ("Expedition", "Clues", "Roll", "Prize, or else mishap"),
            *(
                (x.name, str(x.clues), f"{x.need}+", f"{effects(x.prize)}, or else {effects(x.mishap)}")
                for x in content.expeditions.values()
            ),
        ],
        "corsairs": [
            ("Corsair", "Hull", "Raid", "Bounty"),
            *((c.name, str(c.hull), effects(c.raid), effects(c.bounty)) for c in content.corsairs.values()),
        ],
        "goods": _goods_cards(content),
        "maps": [("Sea", "What it asks of you"), *SEAS.items()],
        "captains": [
            ("Captain", "Gains"),
            *(
                (c.name, nouns.power_text(c))
                for c in (content.captains or _content_of("voyage+captains").captains).values()
            ),
        ],
        "tempest": [
            ("Players", "Discovery", "Floods a round", "Flagship's hull", "Storm's track: calm, rough, dire"),
            *(
                (
                    str(t.players),
                    str(t.goal),
                    str(t.floods),
                    str(t.flagship.hull),
                    ", ".join(map(str, t.limits.values())),
                )
                for t in (content.storm or numbers_of_a_tempest()).tables
            ),
        ],
    }


def _content_of(rules: str) -> Content:
    return load_content(known_rule_set(rules).content())


def numbers_of_a_tempest() -> StormNumbers:
    storm = _content_of("tempest").storm
    assert storm
    return storm


def _goods_cards(content: Content) -> Rows:
    """With the copies in a voyage for three, four and five players."""
    tallies = [
        Counter(
            (card.good, card.power, card.icons)
            for card in (content.cards[number] for number in content.card_numbers(players, extras=True))
        )
        for players in (3, 4, 5)
    ]
    order = list(content.goods)
    faces = {(card.good, card.power, card.icons): card for card in content.cards}
    return [
        ("Goods card", "Power", "Load", "Icons", "Copies (with 4, 5 in a voyage)"),
        *(
            (
                nouns.good(card.good),
                str(card.power),
                str(card.load),
                ", ".join(nouns.icons(card)),
                "{} ({}, {})".format(*(tally[face] for tally in tallies)),
            )
            for face, card in sorted(faces.items(), key=lambda item: (order.index(item[0][0]), item[0]))
        ),
    ]
