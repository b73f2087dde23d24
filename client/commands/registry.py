"""The list of commands. Each is loaded when it is run, so that `--help` is instant."""

from importlib import import_module

import click

COMMANDS = {
    "learn": "Learn the game, in short chapters.",
    "play": "Play against bots, or friends at this keyboard.",
    "daily": "Play the day's voyage, the same for everyone.",
    "scenarios": "List the short challenges, with your medals.",
    "host": "Open a table for friends, near or far.",
    "join": "Take a seat, by a code or on the LAN.",
    "watch": "Follow a match or a tournament as a spectator.",
    "enter": "Play a whole tournament, by one code.",
    "resume": "Return to an unfinished match.",
    "relay": "Run a relay and a mailbox of your own.",
    "matches": "List your saved matches.",
    "logbook": "Show your results, bests and streaks.",
    "review": "See where a match was won and lost.",
    "replay": "Step through a match, forward and back.",
    "verify": "Check match files and print their results.",
    "rules": "Read the rules and every card.",
    "simulate": "Play bots against each other, with statistics.",
    "tournament": "Run or verify a tournament.",
    "doctor": "Check what works from this computer.",
    "whoami": "Show your name and key, or move them.",
}
_FOLDERS = {
    **dict.fromkeys(
        ("learn", "play", "daily", "scenarios", "host", "join", "watch", "enter", "resume"), ".playing"
    ),
    **dict.fromkeys(("matches", "logbook", "review", "replay", "verify"), ".looking_back"),
}


def load_command(name: str) -> click.Command:
    command: click.Command = import_module(f"client.commands{_FOLDERS.get(name, '')}.{name}").command
    return command
