"""Random four-player voyage play through `saltledger.Game`, against Catanatron's, in CPU time."""

import random
from statistics import median
from time import process_time

from client.library.game import Game
from tests.benchmarks.engine_speed import (
    PLAYERS,
    ROUNDS,
    catanatron_game,
    decisions_a_second,
    saltledger_game,
)
from tests.benchmarks.figures import Figure


def library_game(seed):
    game = Game("voyage", PLAYERS, seed)
    pick, decisions, start = random.Random(seed).choice, 0, process_time()
    while not game.over:
        game.play(pick(game.view().choices))
        decisions += 1
    return decisions, process_time() - start


def measure():
    seeds = iter(range(1, 1_000_000))
    games = (library_game, saltledger_game, catanatron_game)
    rounds = [[decisions_a_second(play, seeds) for play in games] for _ in range(ROUNDS + 1)][1:]
    return [
        Figure("The library", median(ours for ours, _, _ in rounds) / 1000, "thousand decisions/s"),
        Figure("The library over the bare engine", median(a / b for a, b, _ in rounds), "x"),
        Figure("The library over Catanatron", median(a / c for a, _, c in rounds), "x", at_least=2),
    ]
