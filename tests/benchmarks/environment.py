"""Random play in the PettingZoo environment, against PettingZoo's own chess and gin rummy, in CPU time."""

from itertools import count
from statistics import median
from time import process_time

from pettingzoo.classic import chess_v6, gin_rummy_v4

from client.library.learning.environment import env
from tests.benchmarks.figures import Figure

PLAYERS = 4
ROUNDS = 9
STEPS_A_ROUND = 1500


def steps_a_second(table, seeds):
    """Of whole games, with their resets. A step is an observation, a sample from its mask, and the move."""
    steps, start = 0, process_time()
    while steps < STEPS_A_ROUND:
        seed = next(seeds)
        table.reset(seed=seed)
        for agent in table.agents:
            table.action_space(agent).seed(seed)
        for agent in table.agent_iter():
            seen, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                break
            table.step(table.action_space(agent).sample(seen["action_mask"]))
            steps += 1
    return steps / (process_time() - start)


def measure():
    # Theirs run without their wrappers, which is their fastest. The first round only warms up.
    tables = {
        "Saltledger": env("voyage", PLAYERS),
        "Chess": chess_v6.raw_env(),
        "Gin rummy": gin_rummy_v4.raw_env(),
    }
    seeds = count(1)
    rounds = [[steps_a_second(table, seeds) for table in tables.values()] for _ in range(ROUNDS + 1)][1:]
    ratio = median(ours / max(theirs) for ours, *theirs in rounds)
    return [
        *(
            Figure(name, median(speeds) / 1000, "thousand steps/s")
            for name, speeds in zip(tables, zip(*rounds, strict=True), strict=True)
        ),
        Figure("Saltledger over the faster of the two", ratio, "x", at_least=2),
    ]
