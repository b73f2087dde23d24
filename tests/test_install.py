"""Saltledger as its users get it: installed, and far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec

import pytest

from tests.processes import ROOT

SOURCES = ("client", "engine", "p2p", "protocol")
HAS_RL = find_spec("pettingzoo") is not None
"""PettingZoo is slow to come to a new Python, so the extra is tried only where it is known to install."""


def outside():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def copy_project(project):
    for package in SOURCES:
        shutil.copytree(ROOT / package, project / package, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, project)
    return project


def check_game_and_library(programs, folder):
    there = {"cwd": folder, "env": outside()}
    shutil.copy(ROOT / "docs" / "examples" / "greedy.py", folder)
    play = ("play", "--rules", "merchant", "--autoplay", "py:greedy.py:Greedy", "--json")
    result = json.loads(call(programs / "saltledger", *play, input="", **there).splitlines()[-1])
    verdict = json.loads(call(programs / "saltledger", "verify", "--json", result["file"], **there))
    assert (verdict["status"], verdict["hash"]) == ("finished", result["hash"])

    program = "import saltledger, sys; print(saltledger.verify(sys.argv[1]).hash)"
    assert call(programs / "python", "-c", program, result["file"], **there).strip() == result["hash"]
    assert "Greedy scored" in call(programs / "python", "greedy.py", **there)

    (folder / "engine.py").touch()
    done = subprocess.run([programs / "python", "greedy.py"], capture_output=True, text=True, **there)
    assert "engine.py hides Saltledger's own package `engine`" in done.stderr
    (folder / "engine.py").unlink()


def check_types(programs, folder):
    """A user's checker sees into the engine's classes, and so finds this one mistake."""
    (folder / "wrong.py").write_text("import saltledger\nsaltledger.Game().play(saltledger.Discard('one'))\n")
    mypy = (sys.executable, "-m", "mypy", "--strict", "--python-executable", programs / "python")
    done = subprocess.run(
        [*mypy, "greedy.py", "wrong.py"], capture_output=True, text=True, cwd=folder, env=outside()
    )
    assert re.findall(r"(\w+.py:\d+): error.*\[(.*)]", done.stdout) == [("wrong.py:2", "arg-type")], done


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays_a_game_and_has_the_library(tmp_path, source):
    project = copy_project(tmp_path / "project")
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    if source == "wheel":
        call(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, project)
        (package,) = tmp_path.glob("*.whl")
    else:
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            call("git", *step, cwd=project)
        url = project.as_uri().replace("file://", "git+file://localhost")  # An older pip wants a host.
        package = f"saltledger[rl] @ {url}" if HAS_RL else url
    call(programs / "pip", "install", "--no-compile", package, env=outside())
    shutil.rmtree(project)
    check_game_and_library(programs, tmp_path)

    learner = [programs / "python", "-c", "from saltledger.pettingzoo import env; env().reset()"]
    done = subprocess.run(learner, capture_output=True, text=True, cwd=tmp_path, env=outside())
    assert done.returncode == 0 if source == "git" and HAS_RL else "`rl` extra" in done.stderr
    if source == "wheel":
        if find_spec("mypy"):
            check_types(programs, tmp_path)
        call(
            programs / "pip", "install", "--no-deps", "-e", copy_project(tmp_path / "editable"), env=outside()
        )
        check_game_and_library(programs, tmp_path)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)
def test_the_manuals_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)]+)\)", page.read_text("utf-8")):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            path = page.parent / file if file else page
            text = "" if path.is_dir() else path.read_text("utf-8")
            headings = [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
                for h in re.findall(r"^#+ (.*)", text, re.M)
            ]
            assert not anchor or anchor in headings, target
