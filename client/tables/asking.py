"""The few words that pass on a bare terminal, before there is a screen."""

import click

from client.errors import BadInput
from client.frontends.choose import is_terminal
from client.storage.data_folder import DataFolder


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
