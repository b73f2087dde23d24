"""Remake the golden tournament: `python -m tests.client.tournament.golden`.

Only for a release that has not been published. A published one must verify as it is, for ever.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.client.tournament.cups import Cup
from tests.processes import ROOT

FOLDER = ROOT / "tests" / "golden" / "tournament"
STANDINGS = Path(__file__).with_name("golden_standings.json")


def exact_standings(lines):
    """Ratings are left out: they decide nothing, and belong to another library."""
    fields = ("rank", "name", "points", "opposition", "wins", "margin", "played", "withdrawn")
    return [{field: line[field] for field in fields} for line in lines if line["event"] == "standing"]


def hold_event(cup):
    """Seven players and two rounds, with each kind of record."""
    cup.found(7, 2, "--title", "The Golden Cup", "--allow-assistance")
    cup.run("seat")
    cup.run("no-show", cup.table(1).names[1], "--reason", "Did not answer.")
    cup.run("seat")
    cup.submit(cup.match(1).play())
    cup.submit(cup.match(2).sign_twice(0))
    cup.run("rule", "1.2", "replay", "--reason", "An old backup was resumed by mistake.")
    cup.run("seat")
    cup.submit(cup.match(2).play())
    cup.run("withdraw", cup.table(2).names[0], "--reason", "Had to leave.")
    cup.run("seat")
    cup.submit(cup.match(1).play())
    cup.submit(cup.match(2).drop(2).play())
    cup.run("rule", "2.2", "accept", "--reason", "The dropped player agrees that the link was down.")


def remake():
    with TemporaryDirectory() as scratch:
        cup = Cup(Path(scratch))
        hold_event(cup)
        STANDINGS.write_text(json.dumps(exact_standings(cup.lines("verify")), indent=1) + "\n")
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(cup.path, FOLDER)


if __name__ == "__main__":
    remake()
