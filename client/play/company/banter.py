"""The table talk of the bots that have a character."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from engine import events as e
from protocol.peer.replica import Update

QUIET_TURNS = 3
"""Between any two lines."""

_LINES: dict[str, dict[type[e.Event], tuple[str, ...]]] = {
    "novice": {
        e.Played: ("Was that right? It paid, at least.", "I keep forgetting what goes on top."),
        e.Raided: ("Nobody told me that they could reach this far!", "So that is what the guns are for."),
        e.Delivered: ("My first happy Passenger!",),
    },
    "trader": {
        e.Traded: ("A pleasure. Do call again.", "We both did well. I did a little better."),
        e.Delivered: ("Mind the gangplank, and tell your friends.", "Paid in full, and dry too."),
        e.Sold: ("Bought for nothing, sold for plenty.",),
    },
    "hunter": {
        e.Sank: ("One less sail on the horizon.", "The fish can have that one.", "Who is next?"),
        e.Plundered: ("Only testing the guns.", "You lay so nicely in line."),
        e.Raided: ("Good. Now I know where you are.",),
    },
    "explorer": {
        e.Explored: ("That was not on my chart. It is now.", "Just one more isle.", "Look at these shells!"),
        e.Studied: ("The professors did not believe a word.", "The atlas grows."),
    },
}


class Banter:
    """Each line is said once in a match, and speaks only of what all have seen."""

    def __init__(self, levels: Mapping[int, str], people: Collection[int]) -> None:
        self._unsaid = {
            (seat, kind): list(lines)
            for seat, level in levels.items()
            for kind, lines in _LINES.get(level, {}).items()
            if seat not in people
        }
        self._quiet_until = 0

    def on(self, updates: Sequence[Update]) -> Iterator[tuple[int, str]]:
        for applied in (update.applied for update in updates):
            for event in applied.events:
                seat = getattr(event, "seat", -1)
                if applied.state.turn >= self._quiet_until and (
                    lines := self._unsaid.get((seat, type(event)))
                ):
                    self._quiet_until = applied.state.turn + QUIET_TURNS
                    yield seat, lines.pop(0)
