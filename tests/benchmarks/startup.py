"""How soon `saltledger` answers, against a Python that only imports the libraries that it needs."""

import os
import select
import subprocess
import sys
import tempfile
import time
from statistics import median
from unittest.mock import patch

from tests.benchmarks.figures import Figure
from tests.client.processes import on_terminal

RUNS = 30


def milliseconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def help_text():
    return milliseconds("-m", "client", "--help")


def first_screen():
    """Until the hand is drawn. The bytes are searched as they come, since emulating a terminal takes time."""
    start = time.perf_counter()
    with on_terminal("play", "--name", "Ada", "--seed", 1, columns=120, rows=36) as seated:
        seen = b""
        while b"Your hand" not in seen:
            assert seated.process.poll() is None, seen
            if select.select([seated.master], [], [], 1)[0]:
                seen += os.read(seated.master, 65536)
        return 1000 * (time.perf_counter() - start)


def against_imports(name, ours, libraries):
    """They take turns. The first run only compiles the modules, as installing them would."""
    pairs = [(ours(), milliseconds("-c", f"import {libraries}")) for _ in range(RUNS + 1)][1:]
    taken, floor = map(median, zip(*pairs, strict=True))
    return [
        Figure(name, taken, "ms"),
        Figure(f"import {libraries}", floor, "ms"),
        Figure("ratio", taken / floor, "x", at_most=2),
    ]


def measure():
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ):
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(SALTLEDGER_HOME=f"{folder}/home", PYTHONPYCACHEPREFIX=f"{folder}/bytecode")
        return [
            *against_imports("saltledger --help", help_text, "click"),
            *against_imports("an offline game's first screen", first_screen, "trio, prompt_toolkit"),
        ]
