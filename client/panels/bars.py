"""The bar of tabs above the table, and the status line below it."""

from collections.abc import Sequence

from client.console.console import Console
from client.console.questions import clock, deck_text
from client.console.verbs.verb import Panel
from client.frontend import Person
from client.panels.theme import button, change, term
from client.situation import Situation
from client.text import nouns
from client.text.markup import bare, clip, mark, spread, width
from client.text.things import spot
from engine.outcome import scores

_HASH_DIGITS = 8
_ROOMY = 100
_ALL = 2


def _bar(left: str, rights: Sequence[str], cells: int) -> str:
    """With the first of `rights` that fits."""
    right = next((text for text in rights if width(left) + width(text) + 2 <= cells), "")
    return mark("bar", spread(left, f"{right} ", cells))


def tab_bar(situation: Situation, tabs: Sequence[Panel], current: Panel | None, cells: int) -> str:
    names = "".join(button("tab", tab, tab.capitalize(), "tab" if tab == current else "") for tab in tabs)
    brand = mark("brand", " Saltledger ") if cells >= _ROOMY or not tabs else ""
    if not situation.has_begun or (situation.match and situation.match.is_scenario):
        return _bar(brand + names, [], cells)
    state = situation.state
    deck = "game over" if state.over else term("Deck", deck_text(state))
    venice = " · Venice card to come" if state.venice_window else ""
    rights = [
        f"turn {state.turn} · {deck}{venice}",
        f"turn {state.turn} · {deck}",
        deck,
        bare(deck).partition(": ")[2],
    ]
    return _bar(brand + names, rights, cells)


def route_text(person: Person, detail: int = _ALL) -> str:
    """How a peer is reached and how quickly, or with less `detail` only the first, or nothing."""
    delay = None if person.delay is None else f"{person.delay} ms"
    return " ".join(filter(None, (person.path, delay)[:detail]))


def links(situation: Situation, detail: int = _ALL) -> list[str]:
    """Each peer's link, and the last state hash that all have signed."""
    parts = []
    for seat, person in enumerate(situation.scene.people):
        name = bare(situation.name(seat, 10))
        if person.is_bot or (situation.has_begun and situation.state.players[seat].left):
            continue
        if person.link == "online":
            parts.append(f"● {name} {route_text(person, detail)}".rstrip())
        elif person.link == "offline":
            parts.append(
                mark(
                    "alarm", f"○ {name} {'quit' if person.has_quit else 'offline'} {clock(person.link_since)}"
                )
            )
    if situation.match and situation.match.agreed:
        turn, digest = situation.match.agreed
        parts.append(f"✓ turn {turn} {digest[:_HASH_DIGITS]}")
    return parts


def status_line(console: Console, cells: int) -> str:
    situation, parts = console.situation, []
    if situation.has_begun and situation.is_playing:
        score = scores(situation.state)[situation.view.seat]
        seen = console.chronicle.scores_seen[situation.view.seat]
        purse, total = term("Purse", nouns.ducati(situation.me.ducati)), term("Score", f"score {score}")
        parts.append(f"{mark('brand', f'{purse}, {total}')} {change(score, seen)}".rstrip())
    elif situation.has_begun and not situation.has_ended and not console.keys:
        parts.append("watching")
    words = [spot("line", word, word) for word in console.reminders()]
    short, full = (" · ".join([spot("action", "keys", "? keys"), *more]) for more in (words[1:], words))
    if situation.lobby or (situation.match and situation.match.is_networked):
        # The hash gives way first, and then the delays and the paths.
        has_hash = bool(situation.match and situation.match.agreed)
        briefer = [links(situation, detail)[: -1 if has_hash else None] for detail in (2, 1, 0)]
        room = cells - width("  ".join(parts)) - width(short) - 4
        fitting = [each for each in (links(situation), *briefer) if width("  ".join(each)) + 2 <= room]
        parts += fitting[0] if fitting else briefer[-1]
    return _bar(clip(" " + "  ".join(parts), cells), [full, short, spot("action", "keys", "?")], cells)
