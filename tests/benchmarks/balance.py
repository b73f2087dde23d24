"""Steady in every seat: the length of a game, and how far any turn-order position is from its fair share."""

import os

from client.simulation.games import play_games
from client.simulation.tally import Tally
from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS
from engine.variants import SEAS
from tests.benchmarks.figures import Figure

SEEDS = range(1, 1001)


def table(rules, players):
    tally = Tally()
    for game in play_games(rules, ("steady",) * players, SEEDS, os.cpu_count() or 1):
        tally.add(game)
    shares = [100 * rate.share for rate in tally.by_position()]
    gap = max(abs(share - 100 / players) for share in shares)
    name, wins = f"{rules}, {players} players", " ".join(f"{share:.1f}" for share in shares)
    length = {"at_least": 7, "at_most": 10} if rules.startswith("voyage") else {}
    return [
        Figure(f"{name}: length", tally.turns_a_player(), "turns a player", **length),
        Figure(f"{name}: widest gap in {wins}", gap, "points", at_most=4),
    ]


def measure():
    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    names = ("voyage", "merchant", *(f"voyage+{sea}" for sea in SEAS))
    return (figure for rules in names for players in sizes for figure in table(rules, players))
