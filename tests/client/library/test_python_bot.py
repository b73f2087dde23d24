"""`py:FILE:CLASS`, wherever a bot can be named."""

import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from client.bot_names import file_and_class
from client.main import saltledger
from tests.processes import json_lines, run, same_result

FIRST = """
class Bot:
    def choose(self, view):
        return view.choices[0]
"""
SEEDED = """
from __future__ import annotations
import dataclasses, random

@dataclasses.dataclass
class Bot:
    seed: int

    def choose(self, view):
        print("thinking")
        return random.Random(self.seed).choice(view.choices)
"""
QUICK = ("--rules", "merchant", "--json")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def write(path, text, encoding="utf-8"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(text.encode(encoding))


def simulate(bots):
    return CliRunner().invoke(saltledger, ["simulate", "--games", "1", *QUICK, "--bots", bots])


def choosing(line):
    return f"import saltledger, sys\nclass Bot:\n    def choose(self, view):\n        {line}\n"


@pytest.mark.parametrize(
    ("level", "parts"),
    [
        (r"py:C:\My Bots\bot.py:Bot", (r"C:\My Bots\bot.py", "Bot")),
        ("py:C:/bots/bot.py:Bot", ("C:/bots/bot.py", "Bot")),
        ("py: bot.py : Bot", ("bot.py", "Bot")),
        (r"py:C:\bots\bot.py", ("", "")),
        ("py:C:bot.py", ("", "")),
    ],
)
def test_the_class_follows_the_last_colon(level, parts):
    assert file_and_class(level) == parts


def test_any_path_and_way_of_saving_gives_the_same_game(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    write("plain.py", FIRST)
    write("é, b/bot.py", f"# é{FIRST}".replace("\n", "\r\n"), "utf-8-sig")
    files = ("plain.py", "~/plain.py", tmp_path / "é, b" / "bot.py")
    games = [json.loads(simulate(f"py:{file}:Bot,random").stdout) for file in files]
    assert len({game["hash"] for game in games}) == 1
    assert games[0]["bots"] == ["py:plain.py:Bot", "random"]


def test_it_gets_a_seed_and_its_notes_keep_out_of_the_json():
    write("bot.py", SEEDED)
    first, again = (simulate("py:bot.py:Bot,random") for _ in range(2))
    assert json.loads(first.stdout) == json.loads(again.stdout)
    assert "thinking" in first.stderr


@pytest.mark.parametrize(
    ("source", "level", "status", "complaint"),
    [
        (FIRST, "py:bot.py", 2, "needs a file and a class"),
        (FIRST, "py:gone.py:Bot", 2, "gone.py: No such file"),
        (FIRST, "py:.:Bot", 2, "it is a folder"),
        (FIRST, "py:bot.py:bot", 2, "no class called bot. Did you mean Bot?"),
        (FIRST, "py:bot.py:Bot,stedy", 2, "'stedy' is no bot"),
        ("class Bot: pass", "py:bot.py:Bot", 2, "needs a method `choose(self, view)`"),
        ("\nclass Bot(", "py:bot.py:Bot", 2, "(bot.py, line 2)"),
        ("\nimport not_there", "py:bot.py:Bot", 2, "No module named 'not_there', at line 2 of bot.py"),
        (FIRST + "    def __init__(self, depth): pass", "py:bot.py:Bot", 1, "could not be made: TypeError"),
        (choosing("1 / 0"), "py:bot.py:Bot", 1, "ZeroDivisionError: division by zero, at line 4 of bot.py"),
        (choosing("sys.exit(0)"), "py:bot.py:Bot", 1, "raised SystemExit"),
        (choosing(r"raise OSError('\x1b[2J' * 999)"), "py:bot.py:Bot", 1, "OSError: \ufffd[2J"),
        (choosing("pass"), "py:bot.py:Bot", 1, "None is not an action"),
        (
            choosing("return saltledger.Decline()"),
            "py:bot.py:Bot",
            1,
            "in turn 1, chose Decline(), which is illegal",
        ),
    ],
    ids=range(14),
)
def test_a_mistake_is_named(source, level, status, complaint):
    write("bot.py", source)
    done = simulate(level)
    assert (done.exit_code, complaint in done.stderr, len(done.stderr) < 1000) == (status, True, True), (
        done.stderr
    )


def test_a_file_from_powershells_redirection_is_told_how_to_be_saved():
    write("bot.py", FIRST, "utf-16")
    assert "Save it as UTF-8" in simulate("py:bot.py:Bot").stderr


def test_it_imports_its_neighbours_but_never_another_bots():
    for folder in ("old", "new"):
        write(f"{folder}/bot.py", "from shared_tactics import Bot")
        write(f"{folder}/shared_tactics.py", FIRST)
    assert simulate("py:old/bot.py:Bot,random").exit_code == 0
    assert "has the same name as another bot's" in simulate("py:old/bot.py:Bot,py:new/bot.py:Bot").stderr


def test_a_neighbour_with_the_name_of_one_of_our_packages_is_named():
    write("bot.py", FIRST)
    write("engine.py", "")
    assert "engine.py has the same name as Saltledger's own package" in simulate("py:bot.py:Bot").stderr


def test_completing_a_word_at_the_shell_runs_no_file():
    write("bot.py", "open('ran', 'w').close()")
    words = {"COMP_WORDS": "saltledger play --bots py:bot.py:Bot --pl", "COMP_CWORD": "4"}
    done = CliRunner().invoke(saltledger, env={"_SALTLEDGER_COMPLETE": "bash_complete", **words})
    assert "--players" in done.stdout
    assert not Path("ran").exists()


@pytest.mark.long
def test_worker_processes_play_the_same_games_and_report_the_same_faults():
    write("bot.py", SEEDED)
    write("bad.py", choosing("1 / 0"))
    simulation = ("simulate", "--games", 3, *QUICK, "--bots")
    one, two = (run(*simulation, "py:bot.py:Bot,random", "--jobs", jobs) for jobs in (1, 2))
    assert len(json_lines(one)) == 3
    assert json_lines(one) == json_lines(two)
    assert "line 4 of bad.py" in run(*simulation, "py:bad.py:Bot", "--jobs", 2).stderr


@pytest.mark.long
def test_a_match_that_its_bot_stopped_resumes_from_any_folder_once_it_is_mended(tmp_path):
    write("bots/bot.py", choosing("return view.choices[0] if view.facts['turn'] < 4 else None"))
    stopped = run("play", *QUICK, "--autoplay", "random", "--bots", "py:bot.py:Bot", cwd="bots")
    assert (stopped.returncode, "saltledger resume" in stopped.stderr) == (1, True)
    write("bots/bot.py", FIRST)
    assert json_lines(run("resume", "--autoplay", "py:bots/bot.py:Bot", "--json"))[-1]["event"] == "result"


@pytest.mark.long
def test_it_plays_a_networked_match_and_a_scenario(players):
    write("bot.py", FIRST)
    own = ("--autoplay", "py:bot.py:Bot")
    table = ("--rules", "merchant", "--players", 3, "--fill", 1, "--bots", "py:bot.py:Bot")
    host, invite = players.host("Ada", *table, *own)
    assert same_result([host, players.join("Bo", invite, *own)])["left"] == []
    scenario = json_lines(run("scenarios", "--json"))[0]["name"]
    assert json_lines(run("play", "--scenario", scenario, *own, "--json"))[-1]["event"] == "result"
