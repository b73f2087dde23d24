"""The programs in docs/examples and docs/library.md, run as a reader would run them."""

import re
import shutil
import sys

import pytest

from tests.golden.interface import MATCH
from tests.manual.pages import page
from tests.processes import ROOT, json_lines, run

EXAMPLES = ROOT / "docs" / "examples"


def python(*arguments, **options):
    done = run(*arguments, command=[sys.executable], **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_bot_fits_in_thirty_lines_and_runs():
    assert len((EXAMPLES / "greedy.py").read_text().splitlines()) <= 30
    own, random = map(int, re.findall(r"-?\d+", python(EXAMPLES / "greedy.py")))
    assert own > random


@pytest.mark.long
def test_the_bot_beats_random():
    games = json_lines(
        run("simulate", "--games", 10, "--bots", "py:greedy.py:Greedy,random", "--json", cwd=EXAMPLES)
    )
    assert sum(game["winners"] == [0] for game in games) >= 9


@pytest.mark.long
def test_the_trained_agent_clearly_beats_random():
    pytest.importorskip("pettingzoo")
    before, after = map(int, re.findall(r"wins (\d+) of 40", python(EXAMPLES / "train.py")))
    assert before < 30 <= after  # A coin gets 30 of 40 once in 900 tries.


@pytest.mark.long
@pytest.mark.parametrize(
    "program", re.findall(r"```python\n(.*?)```", page("library"), re.S), ids=lambda _: ""
)
def test_the_manuals_programs_run(program, tmp_path):
    if "pettingzoo" in program:
        pytest.importorskip("pettingzoo")
    shutil.copy(MATCH, tmp_path / "match.salt")
    (tmp_path / "program.py").write_text(program)
    if bot := re.search(r"^class (\w+)", program, re.M):
        assert json_lines(
            run("simulate", "--games", 1, "--bots", f"py:program.py:{bot[1]}", "--json", cwd=tmp_path)
        )
    else:
        assert python("program.py", cwd=tmp_path)
