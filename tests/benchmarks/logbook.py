"""Opening the logbook with 500 matches, against opening it with none."""

import sys
import tempfile
import time

from tests.benchmarks.figures import Figure
from tests.processes import json_lines, run

MATCHES = 500
PLAY = """
import sys
from client.commands.registry import load_command
for seed in range(int(sys.argv[1])):
    words = ["--seed", str(seed), "--bots", "random", "--autoplay", "random", "--json"]
    load_command("play").main(words, standalone_mode=False)
"""


def opening(home):
    start = time.perf_counter()
    lines = json_lines(run("logbook", "--json", home=home))
    return time.perf_counter() - start, sum(line["played"] for line in lines)


def measure():
    with tempfile.TemporaryDirectory() as home:
        empty = min(opening(home)[0] for _ in range(3))
        for _ in range(10):
            run(MATCHES // 10, home=home, command=(sys.executable, "-c", PLAY))
        full, played = min(opening(home) for _ in range(3))
    assert played == MATCHES
    return [
        Figure("with 500 voyages", full, "s", at_most=1),
        Figure("against an empty logbook", full / empty, "times"),
    ]
