"""What every Port has on display, and the Discovery Track."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import astuple

from client.panels.theme import rule, term
from client.situation import Situation
from client.text import nouns
from client.text.markup import bare, bold, clip, crop, dim, flow, mark, pad, table, wrap
from client.text.things import spot
from engine.actions import Study
from engine.state import PileId
from engine.tempest.storm import discovery, peril

_LABEL_WIDTH = 9
_UNWRAPPED = 1000


def _track(situation: Situation) -> str:
    """Each step's score, followed by the seats that stand on it."""
    state, players = situation.state, situation.state.players
    if state.storm:
        return dim(f"the table is at step {discovery(state)} of {peril(state).goal}")
    steps = []
    for step, score in enumerate([0, *(step.score for step in situation.content.discoveries)]):
        here = [
            seat for seat, player in enumerate(players) if player.board.discovery == step and not player.left
        ]
        tokens = "".join(
            mark(f"flag{seat}", crop(bare(situation.who(seat, "You")), 3)) for seat in here if step
        )
        steps.append(f"{score} {tokens}".strip())
    return dim(" › ").join(steps)


def _next_step(situation: Situation) -> str:
    track, step = situation.content.discoveries, situation.me.board.discovery
    if step == len(track):
        return "complete"
    if situation.state.storm:
        return f"{nouns.count(track[step].clues, 'Clue')} a step"
    return f"{nouns.count(track[step].clues, 'Clue')} to score {track[step].score}"


def port_summary(situation: Situation, cells: int) -> list[str]:
    """The names and the prices alone."""
    displays: dict[str, list[str]] = {}
    for building, _, name, price, _ in _wares(situation):
        displays.setdefault(building, []).append(
            spot("ware", name, f"{name} {mark('gold', price or '')}".strip())
        )
    return [
        rule("Every Port offers", cells),
        *(
            pad(dim("" if row else building), _LABEL_WIDTH) + line
            for building, items in displays.items()
            for row, line in enumerate(flow(items, cells - _LABEL_WIDTH))
        ),
    ]


def _wares(situation: Situation) -> Iterator[tuple[str, str, str, int, str]]:
    """Each one's building, verb, name, price and use."""
    state, content, piles = situation.state, situation.content, situation.state.piles
    for name in dict.fromkeys(piles[PileId.UPGRADES].display):
        yield (
            "Shipyard",
            "refit",
            name,
            content.upgrades[name].price,
            nouns.upgrade_text(content.upgrades[name]),
        )
    for name in piles[PileId.RECRUITS].display:
        yield (
            "Tavern",
            "hire",
            name,
            content.recruits[name].price,
            nouns.traits_text(content.recruits[name].traits),
        )
    gaps = state.chart.distances([situation.me.place])
    for name in sorted(piles[PileId.DENIZENS].display, key=lambda name: name in content.stories):
        if card := content.passengers.get(name):
            trip = f"{card.harbor}, {nouns.count(gaps.get(card.harbor, 0), 'step')}"
            yield "Quay", "ferry", name, 0, f"{trip}: {nouns.effects_text(card.fare)}"
        else:
            yield "Quay", "listen", name, 0, nouns.chapters_text(content.stories[name].chapters)


@lru_cache(maxsize=8)
def port_panel(situation: Situation, cells: int, *, as_text: bool = False) -> list[str]:
    """A row to a card. In Port, what the player cannot have now is dim."""
    me = situation.me
    is_ashore = situation.question == "stow" and situation.state.in_port
    to_be_had = {field for action in situation.menu for field in astuple(action)}
    wares = list(_wares(situation))
    rows = [
        (mark("verb", verb), mark("gold", nouns.ducati(price)) if price else dim("free"), bold(name), use)
        for _, verb, name, price, use in wares
    ]
    lines = (
        table(rows, cells, gap=1)
        if as_text
        else [clip(line, cells) for line in table(rows, _UNWRAPPED, gap=1)]
    )
    if not as_text:
        lines = [
            spot("ware", name, dim(bare(line)) if is_ashore and name not in to_be_had else line)
            for line, (_, _, name, _, _) in zip(lines, wares, strict=True)
        ]
    study = f"{mark('verb', 'study')}  {_next_step(situation)}  {_track(situation)}"
    clues = nouns.count(me.board.clues, "Clue")
    return [
        rule("Every Port offers", cells, f"you have {mark('gold', nouns.ducati(me.ducati))} and {clues}"),
        *lines,
        *(
            spot("line", "study", line) if situation.legal(Study) else term("Discovery", line)
            for line in wrap(study, cells, 2)
        ),
    ]
