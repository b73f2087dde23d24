"""Random four-player voyage play, listing the choices and applying one, against Catanatron's, in CPU time."""

import random
from statistics import median
from time import process_time

from catanatron import Color, Game, RandomPlayer

from engine.content.loading import bundled_content
from engine.game import awaited_seat, choices
from engine.playout import advance, deal_game
from engine.rule_sets import VOYAGE
from tests.benchmarks.figures import Figure

PLAYERS = 4
ROUNDS = 15
DECISIONS_A_ROUND = 8000
MOST_CATAN_TURNS = 1000


def saltledger_game(seed):
    """The decisions of one game, and the seconds that they took. Set-up is left out."""
    state, dealer = deal_game(VOYAGE, bundled_content(), PLAYERS, seed)
    pick, decisions, start = random.Random(seed).choice, 0, process_time()
    while (seat := awaited_seat(state)) is not None:
        state, _ = advance(state, pick(choices(dealer.view(state, seat))), dealer)
        decisions += 1
    return decisions, process_time() - start


def catanatron_game(seed):
    """Its `execute` applies the action and lists the next choices."""
    game = Game([RandomPlayer(color) for color in Color], seed=seed)
    pick, decisions, start = random.Random(seed).choice, 0, process_time()
    while game.winning_color() is None and game.state.num_turns < MOST_CATAN_TURNS:
        game.execute(pick(game.state.playable_actions))
        decisions += 1
    return decisions, process_time() - start


def decisions_a_second(play, seeds):
    decisions = seconds = 0
    while decisions < DECISIONS_A_ROUND:
        more, taken = play(next(seeds))
        decisions, seconds = decisions + more, seconds + taken
    return decisions / seconds


def measure():
    # The two take turns, so that a change in the machine's pace falls on both. The first round only warms up.
    seeds = iter(range(1, 1_000_000))
    games = (saltledger_game, catanatron_game)
    rounds = [[decisions_a_second(play, seeds) for play in games] for _ in range(ROUNDS + 1)][1:]
    return [
        Figure("Saltledger", median(ours for ours, _ in rounds) / 1000, "thousand decisions/s"),
        Figure("Catanatron", median(theirs for _, theirs in rounds) / 1000, "thousand decisions/s"),
        Figure("Saltledger over Catanatron", median(a / b for a, b in rounds), "x", at_least=2),
    ]
