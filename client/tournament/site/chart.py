"""Where the lines and labels of a match's chart go, in percent of its width and height.

Percentages let the page stretch the lines to any screen while the lettering keeps its size.
"""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from client.tournament.site.story import Story

MOST_TICKS = 7
LABEL_HEIGHT = 6.0


class Line(Struct, frozen=True):
    seat: int
    points: list[tuple[float, float]]
    last: int
    label_y: float | None
    """Where the last figure is written, in the margin. None for a captain who left."""


class Chart(Struct, frozen=True):
    lines: list[Line]
    turn_ticks: dict[int, float]
    ducati_ticks: dict[int, float]
    venice_x: float | None


def chart_of(story: Story) -> Chart | None:
    """None if no turn was played."""
    turns = max(map(len, story.fortunes), default=0) - 1
    if turns < 1:
        return None
    values = [value for fortune in story.fortunes for value in fortune]
    step = _step_for(max(values) - min(values))
    low, high = min(values) // step * step, (max(values) // step + 1) * step

    def x(turn: int) -> float:
        return round(100 * turn / turns, 2)

    def y(value: int) -> float:
        return round(100 * (high - value) / (high - low), 2)

    labels = _spread({seat: y(each[-1]) for seat, each in enumerate(story.fortunes) if len(each) > turns})
    return Chart(
        [
            Line(seat, [(x(turn), y(value)) for turn, value in enumerate(each)], each[-1], labels.get(seat))
            for seat, each in enumerate(story.fortunes)
            if each
        ],
        {turn: x(turn) for turn in range(0, turns + 1, _step_for(turns))},
        {value: y(value) for value in range(low, high + 1, step)},
        None if story.venice is None else x(story.venice),
    )


def _step_for(span: int) -> int:
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if span <= step * MOST_TICKS)


def _spread(wanted: dict[int, float]) -> dict[int, float]:
    """Moves labels down until none covers another, and up again if that leaves the chart."""
    placed, floor = {}, 0.0
    order = sorted(wanted, key=wanted.__getitem__)
    for at, seat in enumerate(order):
        ceiling = 100 - LABEL_HEIGHT * (len(order) - 1 - at)
        placed[seat] = round(min(max(wanted[seat], floor), ceiling), 2)
        floor = placed[seat] + LABEL_HEIGHT
    return placed
