"""Each bot against the level below, in voyage, with seats rotated, on seeds that were not used for tuning."""

import os
from concurrent.futures import ProcessPoolExecutor
from statistics import quantiles
from time import process_time

from engine.bots.levels import make_bot
from engine.content.loading import bundled_content
from engine.outcome import scores, winners
from engine.playout import deal_game, play_out
from engine.rule_sets import VOYAGE
from tests.benchmarks.figures import Figure

FIRST_SEED = 9_100_000
DUELS = 200
FOURSOMES = 60


class Timed:
    def __init__(self, bot):
        self._bot, self.seconds = bot, []

    def choose(self, view):
        start = process_time()
        action = self._bot.choose(view)
        self.seconds.append(process_time() - start)
        return action


def challenge(challenger, field, players, game):
    """The challenger's share of the win, its lead and its thinking times."""
    deal, seat = divmod(game, players)  # It plays each deal from every seat.
    seed = FIRST_SEED + deal
    bots = [make_bot(field, seed, other) for other in range(players)]
    bots[seat] = Timed(make_bot(challenger, seed, seat))
    *_, (_, state, _) = play_out(*deal_game(VOYAGE, bundled_content(), players, seed), bots)
    final = scores(state)
    lead = final[seat] - (sum(final) - final[seat]) / (players - 1)
    return (seat in winners(state)) / len(winners(state)), lead, bots[seat].seconds


def contest(challenger, field, players, games, target):
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        played = [pool.submit(challenge, challenger, field, players, game) for game in range(games)]
        wins, leads, times = zip(*(game.result() for game in played), strict=True)
    name = f"{challenger} against {field}, {players} players"
    slowest = quantiles([seconds for game in times for seconds in game], n=20)[-1]
    return [
        Figure(f"{name}: wins of {games}", 100 * sum(wins) / games, "%", at_least=target),
        Figure(f"{name}: mean lead", sum(leads) / games, "points"),
        Figure(f"{name}: thinking, p95", 1000 * slowest, "ms of CPU", at_most=1000),
    ]


def measure():
    return [
        *contest("steady", "random", 2, DUELS, 95),
        *contest("expert", "steady", 2, DUELS, 70),
        # Clear of the fair share of 25% by more than chance explains in so many games.
        *contest("expert", "steady", 4, FOURSOMES, 37),
    ]
