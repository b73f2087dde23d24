"""The score by source, why the leader leads, and how the race went."""

from collections.abc import Sequence
from itertools import pairwise

from client.console.company import tally
from client.panels.canvas import Canvas
from client.panels.theme import rule
from client.situation import Situation
from client.text import nouns, storm
from client.text.markup import annotated, bold, dim, flow, mark, pad, table, width, wrap
from engine.content.catalogue import Content
from engine.outcome import places, score_sheet, scores

CHART_ROWS = 10
_AXIS_WIDTH, _LABEL_WIDTH = 5, 11
_MOST_CELLS_A_TURN = 4
_SOURCES = {"ducati": "Purse"}


def _source_name(source: str) -> str:
    return _SOURCES.get(source, source.capitalize())


def _basis(content: Content, source: str) -> str:
    ranking = "/".join(map(str, content.trading.ranking))
    return {
        "ducati": "Ducati in hand",
        "cargo": "runs of one good",
        "markers": f"{ranking} for having most",
        "prestige": f"{ranking} for having most",
        "pirates": f"-{content.trading.pirate_card_cost} a card",
        "discovery": "Clues spent on study",
        "treasures": "unsold, in the Hold",
        "victory": "for beating the Storm",
        "strain": f"-{content.ship.strain_cost} each",
    }.get(source, "")


def _reason(situation: Situation, order: list[int]) -> str:
    """The sources that most set the leader apart from this player, or from the runner-up."""
    leader, mine = order[0], situation.scene.seat
    other = mine if mine is not None and mine != leader else order[1]
    if situation.state.players[other].left:
        return ""
    leads = {
        source: points[leader] - points[other] for source, points in score_sheet(situation.state).items()
    }
    best = [
        f"{_source_name(s)} (+{leads[s]})" for s in sorted(leads, key=lambda s: -leads[s])[:2] if leads[s] > 0
    ]
    if not best:
        return ""
    return f"{situation.who(leader, 'You')} gained most on {situation.who(other)} in {nouns.listed(best)}."


def score_panel(situation: Situation, cells: int, history: Sequence[Sequence[int]] = ()) -> list[str]:
    state = situation.state
    if state.rules.is_cooperative:
        return _table_score(situation, cells)
    totals, ranks = scores(state), places(state)
    order = sorted(range(len(totals)), key=lambda seat: ranks[seat])
    room = max(4, min(16, (cells - 11) // len(order) - 2))
    rows: list[list[object]] = [["", *(situation.name(seat, room) for seat in order)]]
    for source, points in score_sheet(state).items():
        rows.append([_source_name(source), *(points[seat] or dim("-") for seat in order)])
    rows.append([bold("Total"), *(dim("left") if state.players[s].left else bold(totals[s]) for s in order)])
    lines = [rule("Final score" if state.over else "Score if the game ended now", cells)]
    lines += wrap(told, cells) if (told := tally(situation.scene.night)) else []
    sheet = table(rows, cells, right=range(1, len(order) + 1))
    bases = ["", *(_basis(state.content, source) for source in score_sheet(state)), ""]
    lines += annotated(sheet, bases, cells)
    lines += wrap(_reason(situation, order), cells)
    room = max(width(situation.name(seat, room)) for seat in order)
    for seat in order:
        bar = "▆" * (max(0, totals[seat]) * max(1, cells - room - 12) // max(1, *totals))
        name = pad(situation.name(seat, room), room)
        lines.append(f"{ranks[seat]}. {name} {mark(f'seat{seat}', bar)} {totals[seat]}")
    return lines + (_race(situation, history, cells) if len(history) > len(totals) else [])


def _table_score(situation: Situation, cells: int) -> list[str]:
    state = situation.state
    rows: list[list[object]] = [
        [_source_name(source), max(points, key=abs) or dim("-"), dim(_basis(state.content, source))]
        for source, points in score_sheet(state).items()
    ]
    return [
        rule("The table's final score" if state.over else "The table's score, if the game ended now", cells),
        *filter(None, wrap(tally(situation.scene.night), cells)),
        *table([*rows, [bold("Total"), bold(max(scores(state), key=abs)), ""]], cells, right=(1,)),
        *flow(storm.standing(state), cells),
    ]


def _race(situation: Situation, history: Sequence[Sequence[int]], cells: int) -> list[str]:
    """Every seat's score against the turns, as a line that ends in its name."""
    low, high = min(map(min, history)), max(map(max, history))
    columns = max(2, min(cells - _AXIS_WIDTH - _LABEL_WIDTH, len(history) * _MOST_CELLS_A_TURN))
    canvas = Canvas(_AXIS_WIDTH + columns + _LABEL_WIDTH, CHART_ROWS)
    for y in range(CHART_ROWS):
        label = {0: high, CHART_ROWS - 1: low}.get(y, "")
        canvas.put(0, y, dim(f"{label:>{_AXIS_WIDTH - 1}}│"))
    free_rows = list(range(CHART_ROWS))
    lines = []
    for seat in sorted(range(len(history[-1])), key=lambda seat: -history[-1][seat]):
        points = (history[x * (len(history) - 1) // (columns - 1)][seat] for x in range(columns))
        heights = [round((high - score) * (CHART_ROWS - 1) / max(1, high - low)) for score in points]
        row = min(free_rows, key=lambda y: (abs(y - heights[-1]), -y))
        free_rows.remove(row)
        canvas.put(_AXIS_WIDTH + columns + 1, row, situation.name(seat, _LABEL_WIDTH - 1))
        lines.append((seat, [heights[0], *heights[:-1], row]))
    for seat, heights in reversed(lines):
        for x, (before, now) in enumerate(pairwise(heights), _AXIS_WIDTH):
            top, bottom = sorted((before, now))
            ends = "─" if before == now else "╭╯" if now < before else "╮╰"
            for y, stroke in enumerate(ends[0] + "│" * (bottom - top - 1) + ends[1:], top):
                canvas.put(x, y, mark(f"seat{seat}", stroke))
    return [rule("The race, turn by turn", cells), *canvas.lines()]
