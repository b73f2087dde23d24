"""Saltledger as its users get it: installed, and far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from tests.processes import ROOT

SOURCES = ("client", "engine", "p2p", "protocol")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays_a_game(tmp_path, source):
    project = tmp_path / "project"
    for package in SOURCES:
        shutil.copytree(ROOT / package, project / package, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, project)
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    if source == "wheel":
        call(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, project)
        (package,) = tmp_path.glob("*.whl")
    else:
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            call("git", *step, cwd=project)
        package = f"git+{project.as_uri()}"
    call(programs / "pip", "install", package)
    shutil.rmtree(project)

    outside = {
        "cwd": tmp_path,
        "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
    }
    lines = call(programs / "saltledger", "play", "--autoplay", "steady", "--json", input="", **outside)
    result = json.loads(lines.splitlines()[-1])
    verdict = json.loads(call(programs / "saltledger", "verify", "--json", result["file"], **outside))
    assert (verdict["status"], verdict["hash"]) == ("finished", result["hash"])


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
