"""Holds a release's golden tournament at a real desk, once: `python -m tests.golden.desk`."""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from protocol.versions import RELEASE
from tests.client.desk.evenings import BOT, by_hand, enter, last_line, open_desk
from tests.client.tournament.cups import give_identity
from tests.client.tournament.golden import exact_standings
from tests.processes import Players
from tests.protocol.tournament.events import identity_of


def hold_event(players):
    """With each record that format 2 added, a flag and a resignation."""
    desk, invite = open_desk(
        players, "--rounds", 1, "--final", 2, "--clock", "0.02+0", "--title", "The Desk Cup"
    )
    by_hand(players, "add", "Cy", identity_of("a lost one").key.hex())
    by_hand(players, "new-key", "Cy", identity_of("Cy").key.hex(), "--reason", "A new laptop.")
    by_hand(players, "withdraw", "Cy")
    by_hand(players, "return", "Cy")
    field = {name: enter(players, name, invite, *BOT * (name == "Ada")) for name in ("Ada", "Bo", "Cy")}
    desk.type("auto on")
    for process in field.values():
        process.wait_for("entrant")
    desk.type("seat")
    field["Cy"].wait_for("turn", turn=2)
    field["Cy"].type("resign", "yes")
    for process in field.values():
        last_line(process)
    desk.type("quit")
    last_line(desk)


def make(folder):
    with TemporaryDirectory() as scratch, closing(Players(Path(scratch))) as players:
        for name in ("organiser", "Ada", "Bo", "Cy"):
            give_identity(players.folder / name, name)
        hold_event(players)
        shutil.copytree(players.folder / "cup", folder / "cup")
        shutil.copytree(players.folder / "Ada" / "tournaments", folder / "home" / "tournaments")
        shutil.copytree(players.folder / "organiser" / "desks", folder / "home" / "desks")
        standings = exact_standings(by_hand(players, "verify", "--json"))
        (folder / "standings.json").write_text(json.dumps(standings, indent=1) + "\n")


if __name__ == "__main__":
    if (folder := Path(__file__).with_name(f"desk-{RELEASE}")).exists():
        sys.exit(f"{folder.name} is made already, and is never made again.")
    make(folder)
