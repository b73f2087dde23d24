"""Seating 1,000 players for 7 rounds, and how well it avoids rematches and shares out the starts."""

from collections import Counter
from itertools import combinations
from time import process_time

from tests.benchmarks.figures import Figure
from tests.protocol.tournament.events import Event

PLAYERS, ROUNDS = 1000, 7


def measure() -> list[Figure]:
    event = Event(PLAYERS, ROUNDS)
    seconds, misplaced = 0.0, 0
    meetings, starts = Counter(), Counter()
    for _ in range(ROUNDS):
        began = process_time()
        seating = event.seat()
        seconds += process_time() - began
        tables = [[player.key for player in table.players] for table in seating.tables]
        seats = Counter(key for keys in tables for key in keys)
        misplaced += sum(seats[key] != 1 for key in event.tournament.players)
        meetings.update(pair for keys in tables for pair in combinations(sorted(keys), 2))
        starts.update(keys[0] for keys in tables)
        event.finish_tables()
    return [
        Figure("seating, signing and rechecking all rounds", seconds, "CPU s", at_most=10),
        Figure("seated twice or left out", misplaced, "players", at_most=0),
        Figure("rematches", meetings.total() - len(meetings), "pairs", at_most=0),
        Figure("fewest starts", min(starts[key] for key in event.tournament.players), "matches"),
        Figure("most starts", max(starts.values()), "matches"),
    ]
