"""`saltledger tournament` and the commands under it."""

import click

from client.commands.tournament.acts import add, new_key, no_show, rule, seat, submit, take_back, withdraw
from client.commands.tournament.desk import open_desk
from client.commands.tournament.founding import new
from client.commands.tournament.showing import publish, standings, status, verify


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tournament",
    cls=_InOrderOfUse,
    commands=[
        open_desk,
        new,
        seat,
        submit,
        no_show,
        withdraw,
        take_back,
        add,
        new_key,
        rule,
        status,
        standings,
        publish,
        verify,
    ],
)
def command() -> None:
    """Run a tournament, at a desk or by passing files around, or verify one.

    Players use `enter` with a desk's code, or `host` and `join` with --seating.
    """
