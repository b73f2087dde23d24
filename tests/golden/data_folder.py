"""A data folder with every kind of file that this release keeps, and what the commands read from one."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from tests.processes import Players, json_lines, run, same_result

DAY, TITLE = "2027-01-01", "The Golden Desk"
_QUICK = ("--players", 2, "--rules", "merchant")
_BOT = ("--autoplay", "steady")
_A_GOLD_MEDAL = "play 2 4\nsail naples\nstow 4\nplay 2 3\nstow 2\n"


def _play_with_a_friend(home):
    with tempfile.TemporaryDirectory() as scratch, closing(Players(Path(scratch))) as players:
        host, invite = players.host("Ada", *_QUICK, "--seed", 1, *_BOT)
        guest = players.join("Bo", invite)
        guest.wait_for("your_move")
        guest.type("say Fair winds, Ada ⚓", "away")
        same_result([host, guest])
        shutil.copytree(host.home, home)


def _keep_a_desk_and_enter(home):
    with tempfile.TemporaryDirectory() as scratch, closing(Players(Path(scratch))) as players:
        shutil.move(home, players.folder / "Ada")
        terms = ("--title", TITLE, "--rounds", 1, "--start-at", 2, "--allow-assistance")
        desk = players.start(
            "Ada", "tournament", "open", Path(scratch, "cup"), *terms, "--listen", "127.0.0.1:0"
        )
        code = desk.wait_for("invite")["code"]
        entrants = [players.start(name, "enter", code, "--name", name, *_BOT) for name in ("Ada", "Cy")]
        assert [process.wait() for process in (*entrants, desk)] == [0, 0, 0]
        shutil.copytree(desk.home, home)


def fill(home):
    """It is left with one match to resume, for two people at one keyboard."""
    _play_with_a_friend(home)
    run("replay", home=home, text="play from here\naway\n")
    _keep_a_desk_and_enter(home)
    run("daily", "--date", DAY, *_QUICK, "--json", home=home, text="hint\nresign\nyes\n")
    run("play", "--scenario", "pay-day", "--plain", home=home, text=_A_GOLD_MEDAL)
    run("play", "--humans", 2, "--seed", 1, "--plain", home=home, text="buy\nquit\n")
    for lock in home.rglob("*.lock"):
        lock.unlink()


def shown_of(home):
    """By command, the lines that come from the folder."""
    medals = [line for line in json_lines(run("scenarios", "--json", home=home)) if line["medal"]]
    return {"logbook": json_lines(run("logbook", "--json", home=home)), "scenarios": medals}


def resumed(home):
    """The closing line of its unfinished match, played on by bots."""
    return json_lines(run("resume", "--autoplay", "random", "--bots", "random", "--json", home=home))[-1]
