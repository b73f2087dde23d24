"""The `expert`'s thinking against release 1.0.0's, in the same games, in CPU time."""

from tests.benchmarks._releases import by_turns
from tests.benchmarks.figures import Figure

TABLES = (2, 3, 4, 5)

SCRIPT = f"""
import json, time, msgspec
from engine.bots.levels import make_bot
from engine.content.loading import bundled_content
from engine.game import awaited_seat
from engine.playout import advance, deal_game
from engine.rule_sets import VOYAGE

for seed, players in enumerate({TABLES}):
    state, dealer = deal_game(VOYAGE, bundled_content(), players, seed)
    bots = [make_bot("steady" if seat else "expert", seed, seat) for seat in range(players)]
    while (seat := awaited_seat(state)) is not None:
        if seat == 0:
            input()
        start = time.process_time()
        action = bots[seat].choose(dealer.view(state, seat))
        if seat == 0:
            print(json.dumps([time.process_time() - start, msgspec.to_builtins(action)]))
        state, _ = advance(state, action, dealer)
"""


def measure():
    then = now = same = decisions = 0
    for old, new in by_turns(SCRIPT):
        decisions += 1
        then, now = then + (old[0] if old else 0), now + (new[0] if new else 0)
        same += bool(old and new) and old[1] == new[1]
    return [
        Figure(f"{decisions} decisions in 1.0.0", then, "s"),
        Figure("the same now", now, "s"),
        Figure("speed against 1.0.0", then / now, "x", at_least=2),
        Figure("decisions that are 1.0.0's", 100 * same / decisions, "%", at_least=100),
    ]
