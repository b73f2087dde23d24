"""Desks and entrants as real processes, on loopback."""

from tests.processes import json_lines, run

BOT = ("--autoplay", "random")
TERMS = ("--rules", "merchant", "--allow-assistance", "--listen", "127.0.0.1:0")


def open_desk(players, *options):
    """The desk, and its invite line. Its folder is `cup`."""
    desk = players.start("organiser", "tournament", "open", players.folder / "cup", *TERMS, *options)
    return desk, desk.wait_for("invite")


def enter(players, name, invite, *options, home=None):
    return players.start(home or name, "enter", invite["code"], "--name", name, *options)


def by_hand(players, verb, *arguments, status=0):
    done = run("tournament", verb, players.folder / "cup", *arguments, home=players.folder / "organiser")
    assert done.returncode == status, done.stderr
    return json_lines(done) if "--json" in arguments else done.stdout


def last_line(process):
    assert process.wait() == 0, process.stderr
    assert process.lines[-1]["event"] == "tournament"
    return process.lines[-1]
