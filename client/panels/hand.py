"""The hand as cards, with the Cargo and the run tables."""

from functools import lru_cache

from client.console.previews import Marks
from client.console.verbs.cards import held_cards
from client.panels.theme import rule, term
from client.situation import Situation
from client.text import nouns
from client.text.markup import bold, crop, dim, flow, mark, pad, spread
from client.text.things import spot
from engine.content.catalogue import Content
from engine.content.schema import Card
from engine.trading.scoring import cargo_value, runs

WIDE_CARD, NARROW_CARD = 18, 10
_MIDDLING_CARD = 13


def _card(content: Content, label: int, card: Card, cells: int, marks: Marks, *, is_tall: bool) -> list[str]:
    is_chosen = label in marks.labels
    top_left, top_right, low_left, low_right, across, down = "┏┓┗┛━┃" if is_chosen else "╭╮╰╯─│"
    style, inner = f"good-{card.good}", cells - 2
    margin = " " if cells > NARROW_CARD else ""
    body = [margin + glyph for glyph in nouns.glyphs(card)]
    if is_tall:
        body += ["", margin + dim(f"runs {'/'.join(map(str, content.goods[card.good].runs))}")]
    name = f"{margin}{label} {card.good}"
    head = mark("chosen", spread(name, f"✓{margin}" if margin else "", inner)) if is_chosen else ""
    head = head or bold(crop(name + margin, inner)) + across * (inner - len(name + margin))
    foot = f" Power {card.power} Load {card.load} " if cells >= WIDE_CARD else f" Load {card.load} "
    rows = [
        mark(style, top_left + head + top_right),
        *(mark(style, down) + pad(row, inner) + mark(style, down) for row in body),
        mark(style, low_left + dim(foot) + across * (inner - len(foot)) + low_right),
    ]
    return [spot("card", label, row) for row in rows]


def card_list(situation: Situation, cards: dict[int, int]) -> list[str]:
    return [
        f"{bold(label)} {nouns.card_text(situation.content.cards[number])}" for label, number in cards.items()
    ]


def _cards(
    situation: Situation, cards: dict[int, int], cells: int, marks: Marks, *, is_tall: bool
) -> list[str]:
    content = situation.content
    size = next((size for size in (WIDE_CARD, _MIDDLING_CARD, NARROW_CARD) if len(cards) * size <= cells), 0)
    if not size:
        briefs = [
            f"{mark('chosen' if label in marks.labels else 'bold', label)} {nouns.good(card.good)} "
            + "".join(mark(f"icon-{icon}", nouns.GLYPHS[icon]) for icon in card.icons)
            for label, number in cards.items()
            if (card := content.cards[number])
        ]
        return flow((spot("card", label, brief) for label, brief in zip(cards, briefs, strict=True)), cells)
    gap = " " if len(cards) * (size + 1) <= cells + 1 else ""
    drawn = [
        _card(content, label, content.cards[number], size, marks, is_tall=is_tall and size == WIDE_CARD)
        for label, number in cards.items()
    ]
    return [gap.join(row) for row in zip(*drawn, strict=True)]


def _purse(situation: Situation) -> str:
    me = situation.me
    parts = [term("Purse", mark("gold bold", nouns.ducati(me.ducati)))]
    parts += [term("Prestige", nouns.count(me.prestige, "Prestige"))] if me.prestige else []
    parts += [term("Pirate cards", nouns.count(len(me.pirates), "Pirate card"))] if me.pirates else []
    if me.active_marker:
        parts.append(
            spot("marker", me.active_marker, mark("marker", situation.content.markers[me.active_marker].name))
        )
    return dim(" · ").join(parts)


@lru_cache(maxsize=16)
def hand_panel(
    situation: Situation, cells: int, marks: Marks, *, as_text: bool = False, is_tall: bool = False
) -> list[str]:
    """While the player chooses their order, the played cards take the hand's place."""
    held, whose = held_cards(situation), situation.whose(situation.view.seat)
    is_stowing = bool(situation.played) and (situation.question == "stow" or not held)
    cards = situation.played if is_stowing else held
    title = "Played" if is_stowing else f"{whose} hand"
    kept = nouns.bundle((situation.content.cards[number].good for number in held.values()), 0)
    kept = kept if held else nouns.count(len(situation.me.hand), "card")
    lines = [rule(title, cells, _purse(situation))]
    lines += (
        card_list(situation, cards) if as_text else _cards(situation, cards, cells, marks, is_tall=is_tall)
    )
    in_hand = [f"{dim('In hand:')} {kept}"] if is_stowing or not cards else []
    return (
        lines + flow([_cargo(situation), *in_hand], cells) + (run_tables(situation, cells) if as_text else [])
    )


def _cargo(situation: Situation) -> str:
    top = situation.state.top_card(situation.view.seat)
    good, length = runs(situation.content, situation.me.cargo)[-1]
    run = term("Cargo", f"{dim('Cargo:')} {bold(length)} {nouns.good(good)} on top")
    return f"{run}, {term('Power', f'Power {top.power}')}, {term('Load', f'Load {top.load}')}"


def run_tables(situation: Situation, cells: int) -> list[str]:
    """What runs score, for the goods that the player holds or has on top."""
    content = situation.content
    good, length = runs(content, situation.me.cargo)[-1]
    numbers = [*held_cards(situation).values(), *situation.played.values()]
    items = [term("Runs", dim("Runs score:"))]
    for name in dict.fromkeys([good, *(content.cards[number].good for number in numbers)]):
        scale = content.goods[name].runs
        reached = min(length, len(scale)) if name == good else 0
        steps = [mark("chosen" if size == reached else "dim", score) for size, score in enumerate(scale, 1)]
        items.append(term("Runs", f"{nouns.good(name)} {dim('/').join(steps)}"))
    return flow(items, cells)


def cargo_line(situation: Situation, seat: int) -> str:
    content, cargo = situation.content, situation.state.players[seat].cargo
    stack = ", ".join(f"{length} {nouns.good(good)}" for good, length in runs(content, cargo))
    return f"{dim('Cargo, top last:')} {stack} {dim(f'(scores {cargo_value(content, cargo)})')}"
