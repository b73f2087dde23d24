"""`saltledger --help` against a Python that only imports click, run by turns."""

import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.figures import Figure

RUNS = 30


def milliseconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def measure():
    pairs = [
        (milliseconds("-m", "client", "--help"), milliseconds("-c", "import click")) for _ in range(RUNS)
    ]
    ours, floor = map(median, zip(*pairs, strict=True))
    return [
        Figure("saltledger --help", ours, "ms"),
        Figure("import click", floor, "ms"),
        Figure("ratio", ours / floor, "x", at_most=2),
    ]
