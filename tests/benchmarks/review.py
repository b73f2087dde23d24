"""The review: how soon it speaks, and whether it is right, on seeds that were not used for tuning."""

import time
from statistics import fmean

import trio

from client.frontend import Person
from client.study.review.inquest import Inquest
from tests.benchmarks.figures import Figure
from tests.engine.review.games import mistakes, recorded

FIRST_SEED = 9_200_000
TIMED, PLANTED, SOUND = 5, 40, 10


def timed(seed):
    """Seconds to the first finding and to the end, with the workers' start."""
    inquest = Inquest([Person("")] * 3, recorded("voyage", ["novice", "steady", "steady"], seed)[0], 0)
    start, moments = time.perf_counter(), []

    def take(index, judgement):
        inquest.judged[index] = judgement
        moments.extend([time.perf_counter() - start] if not moments and inquest.mistakes() else [])

    trio.run(inquest.judge_the_rest, take)
    return moments[0], time.perf_counter() - start


def measure():
    firsts, wholes = zip(*(timed(FIRST_SEED + game) for game in range(TIMED)), strict=True)
    yield Figure(f"first finding, slowest of {TIMED} voyages", max(firsts), "s", at_most=3)
    yield Figure("whole review, likewise", max(wholes), "s", at_most=20)
    games = (recorded("voyage", ["expert", "steady"], FIRST_SEED + n, 1 + n % 12) for n in range(PLANTED))
    ranked = [[f.moment for f in mistakes(game)[:1]] == [blunder] for game, blunder in games if blunder]
    yield Figure(f"a planted blunder comes first, of {len(ranked)}", 100 * fmean(ranked), "%", at_least=90)
    found = [mistakes(recorded("voyage", ["expert", "steady"], FIRST_SEED - 1 - n)[0]) for n in range(SOUND)]
    yield Figure(
        f"findings in a game of the expert's, mean of {SOUND}", fmean(map(len, found)), "", at_most=2
    )
