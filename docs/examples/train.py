"""Trains a linear policy with REINFORCE, against `random`. Needs the `rl` extra."""

import numpy as np

import saltledger
from saltledger.pettingzoo import ACTIONS, OBSERVATION, as_bot, env

GAMES, TRIALS = 120, 40
RATE, DISCOUNT = 0.02, 0.7
WEALTH = {"ducati": 1, "cargo_value": 1, "pirates": -1}
# The little that this agent looks at: what it is asked, and the card on top of its Cargo.
FEATURES = np.r_[OBSERVATION["question"], OBSERVATION["player0.top"]]

rng = np.random.default_rng(0)
weights = np.zeros((max(part.stop for part in ACTIONS.values()), len(FEATURES)))


def decide(seen):
    """A step, and the gradient of its log probability, for the rows of the steps that were allowed."""
    allowed = np.flatnonzero(seen["action_mask"])
    features = np.minimum(seen["observation"][FEATURES], 1)
    logits = weights[allowed] @ features
    odds = np.exp(logits - logits.max())
    picked = np.argmax(logits + rng.gumbel(size=len(allowed)))
    slope = -odds / odds.sum()
    slope[picked] += 1
    return allowed[picked], allowed, np.outer(slope, features)


def wealth(seen):
    """Most of the score. Its changes teach far sooner than a win at the very end does."""
    parts = (seen["observation"][OBSERVATION[f"player0.{name}"]][0] for name in WEALTH)
    return np.dot(list(parts), list(WEALTH.values()))


def learn_from_one_game(table, rival):
    table.reset()
    trail = []
    while not table.terminations["player_0"]:
        if table.agent_selection == "player_0":
            seen = table.observe("player_0")
            step, allowed, gradient = decide(seen)
            trail.append((wealth(seen), allowed, gradient))
            table.step(step)
        else:
            table.step(rival.choose(table.game.view()))
    gain, after = 0.0, wealth(table.observe("player_0"))
    for before, allowed, gradient in reversed(trail):
        gain, after = after - before + DISCOUNT * gain, before
        weights[allowed] += RATE * gain * gradient


def wins_against_random():
    """On deals that training never saw, from each seat in turn."""
    agent, wins = as_bot(lambda seen: decide(seen)[0]), 0
    for seed in range(1, TRIALS + 1):
        game, seat = saltledger.Game("voyage", 2, seed), seed % 2
        rival = saltledger.bot("random", seed, 1 - seat)
        while not game.over:
            game.play((agent if game.seat == seat else rival).choose(game.view()))
        wins += game.winners == [seat]
    return wins


if __name__ == "__main__":
    print(f"Before training it wins {wins_against_random()} of {TRIALS} games against random.")
    table, rival = env("voyage", players=2), saltledger.bot("random")
    table.reset(seed=0)
    for _ in range(GAMES):
        learn_from_one_game(table, rival)
    print(f"After training it wins {wins_against_random()} of {TRIALS} games against random.")
