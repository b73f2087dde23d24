"""From a key, an arrow or a click to the finished redraw, with five players late in a voyage."""

import re
import time
from statistics import median

from client.console.grammar import wording
from tests.benchmarks.figures import Figure
from tests.client.pointers import Arrows, Mouse
from tests.client.tabletop import NAMES, Tabletop
from tests.client.terminal import ENTER, full_screen

BUDGET_MILLISECONDS = 16
ONE_PRESS = r"\x1b\[<[^m]*m|\x1b\[.|[^\x1b]"


def timed(terminal):
    """The milliseconds that each press takes from now on, but for those that make a move."""
    times, press = [], terminal.press

    def press_and_time(keys):
        for key in re.findall(ONE_PRESS, keys):
            position, start = terminal.screen._console.situation, time.perf_counter()
            press(key)
            if terminal.screen._console.situation is position:
                times.append(1000 * (time.perf_counter() - start))

    terminal.press = press_and_time
    return times


def played(hand, size):
    table = Tabletop(names=NAMES, level="steady").play_until(lambda situation: situation.state.turn > 15)
    with full_screen(table, *size) as terminal:
        times = timed(terminal)
        while not table.state.over:
            action = table.bots[0].choose(table.view)
            if hand:
                hand(terminal).make(table.situation, action)
            else:
                terminal.press(wording(table.situation, action) + ENTER)
    return sorted(times)


def measure():
    figures = []
    for size, budget in (((120, 36), BUDGET_MILLISECONDS), ((200, 55), None)):
        for name, hand in (("keys", None), ("arrows", Arrows), ("clicks", Mouse)):
            times, what = played(hand, size), f"{size[0]}x{size[1]}, {name}"
            figures.append(Figure(f"{what}: median of {len(times)}", median(times), "ms"))
            p95 = times[len(times) * 95 // 100]
            figures.append(Figure(f"{what}: 95th percentile", p95, "ms", at_most=budget))
    return figures
