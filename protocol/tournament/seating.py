"""Who sits with whom, and who starts.

Players are lined up by standing and cut into tables. Then whoever faces a rematch changes places with a
near neighbour. The best swap is made even if it loses, since in a small field it often opens the way to
one that gains, and no two players swap twice, so that the search does not go round in circles.

A verifier recomputes every seating, so each step here, down to how it breaks a tie, is part of the
tournament format. A better method needs a new format.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import accumulate, pairwise, permutations

from protocol.tournament.standings import Result

PASSES = 20
SWAP_REACH = 24
"""How far along the line a player may be moved by one swap."""


class History:
    """Whom each player has met, and from which seats."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.meetings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.seats: defaultdict[str, list[int]] = defaultdict(list)
        for result in results:
            for key, other in permutations(result.keys, 2):
                self.meetings[key][other] += 1
            for seat, key in enumerate(result.keys):
                self.seats[key].append(seat)


def table_sizes(players: int) -> list[int]:
    """As many fours as leave the rest in threes. Two or five players share one table, and one has none."""
    if players <= 5:
        return [players] if players > 1 else []
    threes = -players % 4
    return [4] * ((players - 3 * threes) // 4) + [3] * threes


def _lot(draw: str, key: str) -> bytes:
    return sha256(f"{draw} {key}".encode()).digest()


def line_up(ranks: Mapping[str, int], draw: str) -> list[str]:
    """The best first, and equals by lot."""
    return sorted(ranks, key=lambda key: (ranks[key], _lot(draw, key)))


def seat_players(ranks: Mapping[str, int], history: History, draw: str) -> list[list[str]]:
    """The keys at each table, in seat order. `draw` is text that is unique to this round of this event."""
    line = line_up(ranks, draw)
    tables = [range(*ends) for ends in pairwise(accumulate(table_sizes(len(line)), initial=0))]
    line = _part_rematches(line, tables, history)

    def claim_to_start(key: str) -> tuple[int, int, bytes]:
        seats = history.seats[key]
        return seats.count(0), -sum(seats), _lot(draw, key)

    return [sorted((line[position] for position in table), key=claim_to_start) for table in tables]


def _part_rematches(line: list[str], tables: Sequence[range], history: History) -> list[str]:
    """The first line that the search finds with as few rematches as any other that it finds."""
    table_at = [table for table in tables for _ in table]
    positions = range(len(table_at))
    swapped: set[frozenset[str]] = set()

    def rematches(key: str, position: int) -> int:
        """If this player sat at this position, in place of whoever does."""
        met = history.meetings[key]
        return sum(met[line[other]] for other in table_at[position] if other != position)

    def swaps_for(here: int) -> Iterator[tuple[int, int, int]]:
        """The change in rematches, the distance and the other position: the least is the best."""
        for there in positions[max(0, here - SWAP_REACH) : here + SWAP_REACH + 1]:
            if there not in table_at[here] and {line[here], line[there]} not in swapped:
                before = rematches(line[here], here) + rematches(line[there], there)
                after = rematches(line[here], there) + rematches(line[there], here)
                yield after - before, abs(there - here), there

    best, total, least = list(line), 0, 0
    for _ in range(PASSES):
        # From the bottom up, so that the leaders are the last to be moved from their own table.
        for here in reversed(positions):
            if rematches(line[here], here) and (swap := min(swaps_for(here), default=None)):
                change, _, there = swap
                line[here], line[there] = line[there], line[here]
                swapped.add(frozenset((line[here], line[there])))
                total += change
                if total < least:
                    best, least = list(line), total
    return best
