"""The novice and the styles, in voyage, with seats rotated, on seeds that were not used for tuning."""

from collections import Counter

from client.bot_names import BOT_STYLES
from client.simulation.games import play_game
from tests.benchmarks.figures import Figure

FIRST_SEED = 9_300_000


def shares(levels, games):
    wins = Counter()
    for game in range(games):
        turn = game % len(levels)
        played = play_game("voyage", (*levels[turn:], *levels[:turn]), FIRST_SEED + game)
        wins.update({played.bots[seat]: 100 / games / len(played.winners) for seat in played.winners})
    return wins


def measure():
    yield Figure("novice against random, of 200", shares(("novice", "random"), 200)["novice"], "%", 90)
    yield Figure("novice against steady, of 400", shares(("novice", "steady"), 400)["novice"], "%", 10, 30)
    for style, share in shares(BOT_STYLES, 600).items():
        yield Figure(f"{style} against the other styles, of 600", share, "%", 25, 42)
