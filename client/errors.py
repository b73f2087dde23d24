"""Errors that reach the user, each as one sentence. Those that end a command have an exit status."""

import click

FAILED = 1
BAD_INPUT = 2
NO_RESULT = 3


class Failure(click.ClickException):
    """A check failed, or the match could not go on."""

    exit_code = FAILED


class Signalled(Failure):
    """The process was told to stop, so nothing may carry on after this."""


class BadInput(click.ClickException):
    """Wrong usage, or input that cannot be read."""

    exit_code = BAD_INPUT


class CommandError(Exception):
    """What a player asked for at the table cannot be done now. They are told why, and the match goes on."""
