import json
import multiprocessing
import os
import signal
import sys

import psutil
import pytest
from click.testing import CliRunner

from client.commands.simulate import command
from client.simulation.games import Game
from client.simulation.tally import Tally, win_rate
from client.system.workers import worker_pool
from engine.bots.levels import make_bot
from engine.content.loading import bundled_content
from engine.facts import state_hash
from engine.outcome import scores, winners
from engine.playout import deal_game, play_out
from engine.rule_sets import VOYAGE
from tests.processes import command_line, is_gone


def simulate(words, *more):
    return CliRunner().invoke(command, [*words.split(), *more])


def lines(words):
    result = simulate(f"--json {words}")
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_seed_gives_the_engines_own_game():
    bots = [make_bot("random", 8, 0), make_bot("steady", 8, 1)]
    states = [state for _, state, _ in play_out(*deal_game(VOYAGE, bundled_content(), 2, 8), bots)]
    end = states[-1]
    _, line = lines("--games 2 --players 2 --seed 7 --bots random,steady")
    promised = {"event": "game", "seed": 8, "hash": state_hash(end).hex(), "scores": scores(end)}
    promised |= {"winners": winners(end), "turns": end.turn, "actions": len(states)}
    assert line.items() >= promised.items()


def test_the_results_are_the_same_for_any_number_of_jobs():
    games = "--games 12 --rules merchant --bots random,steady"
    assert lines(f"{games} --jobs 2") == lines(games)


@pytest.mark.skipif(sys.platform == "win32", reason="only POSIX passes an ignored signal on")
def test_a_worker_outlives_an_interrupt_that_comes_as_it_starts():
    own_handler = signal.getsignal(signal.SIGINT)
    with worker_pool(1) as pool:
        before = set(multiprocessing.active_children())
        answer = pool.submit(abs, -1)
        (worker,) = set(multiprocessing.active_children()) - before
        os.kill(worker.pid, signal.SIGINT)
        assert answer.result() == 1
    assert signal.getsignal(signal.SIGINT) is own_handler


def test_one_level_fills_every_seat():
    assert lines("--games 1 --players 5 --bots Random")[0]["bots"] == ["random"] * 5


def test_the_tables_show_wins_turns_and_points():
    result = simulate("--games 3 --bots steady,random")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["steady", "100.0%", "43.8%", "to", "100.0%", "50.0%"] in rows
    assert {"Turns", "first", "second", "cargo", "discovery", "total"} <= {row[0] for row in rows if row}
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--players 3 --bots steady,random", "2 bots for 3 seats"),
        ("--bots " + ",".join(["random"] * 6), "6 bots for at most 5 seats"),
        ("--bots steady,clever", "'clever' is no bot"),
        ("--bots steady,", "'' is no bot"),
        ("--games 0", "--games"),
        ("--jobs 0", "--jobs"),
        (f"--seed {2**63 - 1} --games 2", "Give a lower --seed"),
    ],
)
def test_wrong_usage_is_explained(words, complaint):
    result = simulate(words)
    assert result.exit_code == 2
    assert complaint in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_bot_is_reported_with_its_games_seed(jobs):
    crash = command_line(sys.executable, "-ISc", "import os,sys; sys.exit('[red]a,b')")
    result = simulate(f"--games 2 --seed 5 --jobs {jobs} --bots", f"exec:{crash},random")
    assert result.exit_code == 1
    assert "saying `[red]a,b`. That was in the game with seed 5." in result.stderr


def test_wilsons_interval_for_worked_numbers():
    assert win_rate(50, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert win_rate(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)


def test_shared_wins_are_split_and_positions_count_from_the_first_player():
    tally, bots = Tally(), ("a", "b", "b")
    tally.add(Game(1, "", [9, 9, 0], [0, 1], 24, 0, bots, first=1, points={"cargo": [9, 9, 0]}))
    tally.add(Game(2, "", [1, 2, 5], [2], 30, 0, bots, first=2, points={"cargo": [1, 2, 5]}))
    assert {bot: rate.share for bot, rate in tally.by_bot().items()} == {"a": 0.25, "b": 0.75}
    assert [rate.share for rate in tally.by_position()] == [0.75, 0, 0.25]
    assert tally.turns_a_player() == 9
    assert tally.fair_share("b") == 2 / 3
    assert [tally.mean_points(bot) for bot in "ab"] == [{"cargo": 5}, {"cargo": 4}]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
@pytest.mark.long
def test_a_stopped_simulation_leaves_no_worker_behind(players):
    simulation = players.start("Ada", "simulate", "--games", 100_000, "--jobs", 2)
    simulation.wait_for("game")
    workers = psutil.Process(simulation.popen.pid).children(recursive=True)
    simulation.popen.terminate()
    simulation.wait()
    psutil.wait_procs(workers, 30)
    assert len(workers) >= 2 and all(map(is_gone, workers))
