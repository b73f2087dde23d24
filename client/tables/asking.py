"""The few words that pass on a bare terminal, before there is a screen."""

from collections.abc import Sequence

import click

from client.errors import BadInput
from client.frontends.choose import is_terminal
from client.storage.data_folder import DataFolder, chosen_name
from client.storage.saved_match import SavedMatch
from protocol.lobby import LobbyError, check_is_distinct
from protocol.text import inert

MOST_CHOICES = 20

STILL_WAITING = "Still trying, in case the host is not up yet. Ctrl-C stops."


def say_aside(text: str) -> None:
    """For a person who would otherwise face a silent terminal."""
    if is_terminal():
        click.echo(text, err=True)


def ask_name_once(home: DataFolder) -> None:
    while home.name is None:
        try:
            home.remember_name(
                click.prompt("What is your name, captain?", home.suggested_name(), prompt_suffix=" ")
            )
        except BadInput as error:
            click.echo(error.message)


def ask_for_companions(own_name: str, number: int) -> list[str]:
    """The names of the others at this keyboard."""
    names: list[str] = []
    click.echo("Type each player's name, and press Enter.")
    while len(names) < number:
        seat = len(names) + 2
        try:
            name = chosen_name(click.prompt(f"Who is player {seat}?", usual_name(seat), prompt_suffix=" "))
            check_is_distinct(name, [own_name, *names])
            names.append(name)
        except BadInput as error:
            click.echo(error.message)
        except LobbyError:
            click.echo("That is too like another name at this table.")
    return names


def usual_name(player: int) -> str:
    return f"Player {player}"


def ask_which_match(waiting: Sequence[SavedMatch]) -> int:
    for number, saved in enumerate(waiting[:MOST_CHOICES], 1):
        click.echo(inert(f"{number:3}  {'with friends' if saved.network else 'offline':12}  {saved.title}"))
    chosen: int = click.prompt("Which match", 1, type=click.IntRange(1, min(len(waiting), MOST_CHOICES)))
    return chosen - 1
