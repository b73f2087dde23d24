"""`saltledger tournament` and the commands under it."""

import click

from client.commands.tournament.acts import no_show, rule, seat, submit, withdraw
from client.commands.tournament.founding import new
from client.commands.tournament.showing import standings, status, verify


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tournament",
    cls=_InOrderOfUse,
    commands=[new, seat, submit, no_show, withdraw, rule, status, standings, verify],
)
def command() -> None:
    """Run a tournament by passing files around, or verify one from its folder.

    Players use `host` and `join` with --seating.
    """
