"""Each captain's wins against a fair share, with `steady` at tables of four, on seeds not used for tuning."""

from collections import Counter

from engine.bots.levels import make_bot
from engine.content.loading import load_content
from engine.outcome import winners
from engine.playout import deal_game, play_out
from engine.rule_sets import known_rule_set
from tests.benchmarks.figures import Figure

FIRST_SEED, GAMES, PLAYERS = 9_900_000, 2000, 4


def measure():
    rules, wins, games = known_rule_set("voyage+captains"), Counter(), Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + GAMES):
        bots = [make_bot("steady", seed, seat) for seat in range(PLAYERS)]
        *_, (_, end, _) = play_out(*deal_game(rules, load_content(rules.content()), PLAYERS, seed), bots)
        games.update(player.captain for player in end.players)
        wins.update({end.players[seat].captain: 1 / len(winners(end)) for seat in winners(end)})
    return [
        Figure(f"{name}, in {games[name]} games", PLAYERS * wins[name] / games[name], "times", 0.8, 1.2)
        for name in sorted(games)
    ]
