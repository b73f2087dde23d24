"""The rule book: what `help TOPIC`, `saltledger rules` and the manual all say."""

import re
from collections.abc import Callable
from functools import lru_cache
from importlib import resources

from client.console.book.catalogue import Rows, card_tables, numbers_of_a_tempest
from client.console.grammar import Grammar, verbs
from client.text import nouns
from client.text.markup import bare, bold, dim, mark, table, typed, wrap, wrap_all
from client.text.words import Misread, guess, keyword, matches, shown
from engine.content.catalogue import Content
from engine.content.schema import on_scale

HelpPage = Callable[[int], list[str]]
"""Its lines, for a width."""

# Words that a player may look up, by the topic that explains them.
_INDEX = {
    "turn": "power load phases",
    "icons": "cards ducati pirates market hand",
    "cargo": "runs",
    "trading": "prestige venice offers buying",
    "markers": "harbors",
    "map": "legend key symbols regions",
    "scoring": "end winning points",
    "orders": "steer steering",
    "ship": "nodes helm sails lookout fatigue slots improvements hold zones",
    "crew": "strain exhaustion",
    "port": "university shipyard tavern bazaar quay",
    "exploring": "isles expeditions",
    "guns": "artillery bow stern starboard",
    "discovery": "clues",
    "glossary": "deck",
    "maps": "seas",
    "tempest": "storm floods flagship difficulty",
}


@lru_cache(maxsize=4)
def chapters(content: Content) -> dict[str, str]:
    """Each topic's prose, in Markdown."""
    text = resources.files("client.console.book").joinpath("rulebook.md").read_text("utf-8")
    text = text.format(
        ship=content.ship,
        trading=content.trading,
        icon_values=nouns.series(content.trading.icon_values),
        two_icons=on_scale(content.trading.icon_values, 2),
        ranking=nouns.series(content.trading.ranking),
        storm=(storm := content.storm or numbers_of_a_tempest()),
        relief=bare(nouns.effects_text(storm.relief)),
        load_reward=bare(nouns.effects_text(storm.load_reward)),
        sighting=bare(nouns.effects_text(storm.sighting)),
        last_act=storm.acts[-1],
    )
    sections = (section.partition("\n") for section in text.split("## ")[1:])
    return {title.lower(): body.strip() for title, _, body in sections}


def topics(content: Content) -> list[str]:
    return list(dict.fromkeys([*chapters(content), *card_tables(content)]))


def _prose(markdown: str, cells: int) -> list[str]:
    text = re.sub(r"\*\*(.+?)\*\*", lambda found: bold(found[1]), markdown)
    text = re.sub("`(.+?)`", lambda found: typed(found[1]), text)
    lines = []
    for line in text.splitlines():
        bullet = re.match(r"- |\d\. ", line)
        lines += wrap(line, cells, bullet.end() if bullet else 0)
    return lines


def _table(rows: Rows, cells: int) -> list[str]:
    return table([[dim(title) for title in rows[0]], *rows[1:]], cells)


def topic_page(content: Content, topic: str) -> HelpPage:
    def page(cells: int) -> list[str]:
        lines = [mark("title", topic.capitalize())]
        if prose := chapters(content).get(topic):
            lines += ["", *_prose(prose, cells)]
        if rows := card_tables(content).get(topic):
            lines += ["", *_table(rows, cells)]
        return lines

    return page


def whole_book(content: Content) -> HelpPage:
    return lambda cells: [
        line for topic in topics(content) for line in (*topic_page(content, topic)(cells), "")
    ]


def _card_pages(content: Content) -> dict[str, HelpPage]:
    def page_of(heading: tuple[str, ...], row: tuple[str, ...]) -> HelpPage:
        return lambda cells: _table([heading, row], cells)

    return {
        keyword(bare(row[0])): page_of(rows[0], row)
        for topic, rows in card_tables(content).items()
        if topic not in ("goods", "tempest")
        for row in rows[1:]
    }


def _command_pages(grammar: Grammar) -> dict[str, HelpPage]:
    def page_of(*lines: str) -> HelpPage:
        return lambda cells: wrap_all(lines, cells)

    return {
        name: page_of(
            typed(verb.form),
            verb.summary,
            *([dim(f"Also: {', '.join(verb.aliases)}")] if verb.aliases else []),
        )
        for verb in verbs(grammar)
        for name in (verb.name, *verb.aliases)
    }


@lru_cache(maxsize=4)
def _rule_pages(content: Content) -> dict[str, HelpPage]:
    pages = {topic: topic_page(content, topic) for topic in topics(content)}
    indexed = {word: pages[topic] for topic, words in _INDEX.items() for word in words.split()}
    return _card_pages(content) | indexed | pages


def is_rule_word(content: Content, text: str) -> bool:
    return keyword(text) in _rule_pages(content)


def look_up(content: Content, grammar: Grammar, text: str) -> HelpPage:
    """A command, a topic, a word from the rules, or a card. Raises `Misread`."""
    pages = _rule_pages(content) | _command_pages(grammar)
    word = keyword(text)
    found = matches(word, topics(content)) if word not in pages else []
    if found := found or matches(word, pages):
        return pages[found[0]]
    advice = guess(word, pages) or f" The topics are {', '.join(topics(content))}."
    raise Misread(f"There is no help on {shown(text)}.{advice}")


def commands_page(content: Content, grammar: Grammar, *, has_ship: bool) -> HelpPage:
    def page(cells: int) -> list[str]:
        lines = wrap(
            f"For the rules, type {typed('help')} and a card's name, or: {', '.join(topics(content))}.", cells
        )
        for heading, group in grammar.items():
            rows = [
                (typed(verb.form.removesuffix(" [with SAILOR]")), verb.summary)
                for verb in group
                if has_ship or not verb.needs_ship
            ]
            if rows:
                lines += ["", mark("title", heading), *table(rows, cells)]
        return lines

    return page
