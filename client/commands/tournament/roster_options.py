"""The options that name a roster, and showing its players before a charter fixes them."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import click

from client.commands.shared import options
from client.commands.tournament.arguments import FILE
from client.errors import BadInput, Failure

if TYPE_CHECKING:
    from protocol.tournament.records import Entrant

_Function = TypeVar("_Function", bound=Callable[..., Any])


class RosterSource(NamedTuple):
    """A roster's file, and how the organiser said to read it."""

    path: Path
    encoding: str | None = None
    name_column: str | None = None
    key_column: str | None = None

    def confirmed(self, *, as_json: bool) -> "list[Entrant]":
        """The players, once they have been shown and, at a terminal, agreed to."""
        from client.frontends.choose import is_terminal

        entrants = self._read(is_shown=not as_json)
        may_ask = not as_json and is_terminal()
        if may_ask and not click.confirm("A signed name cannot be changed. Sign these?", default=True):
            raise Failure("Nothing was signed. Correct the roster, or choose its names with --name-column.")
        return entrants

    def preview(self, *, as_json: bool) -> None:
        """What `--dry-run` prints."""
        from client.tournament import exports, terminal

        entrants = self._read(is_shown=not as_json)
        if as_json:
            terminal.say_json(map(exports.entrant_line, entrants))
        else:
            terminal.say(f"{len(entrants)} players. Nothing was signed.")

    def _read(self, *, is_shown: bool) -> "list[Entrant]":
        from client.tournament import terminal
        from client.tournament.report import roster_section
        from client.tournament.roster import read_roster
        from protocol.text import inert

        read = read_roster(self.path, self.encoding, name_column=self.name_column, key_column=self.key_column)
        if is_shown:
            terminal.show(roster_section(read.entrants))
            terminal.say("")
        for note in read.notes:
            click.echo(f"Note: {inert(note)}", err=True)
        return read.entrants


def roster_options(*, required: bool) -> Callable[[_Function], _Function]:
    """The command is given them all as `roster`: a `RosterSource`, or None without `--roster`."""

    def decorate(command: _Function) -> _Function:
        @wraps(command)
        def with_source(*, roster: Path | None, **rest: Any) -> Any:
            how = {name: rest.pop(name) for name in ("encoding", "name_column", "key_column")}
            if roster is None and (stray := options.first_given(how)):
                raise BadInput(f"--{stray} goes with --roster.")
            return command(roster=roster and RosterSource(roster, **how), **rest)

        return options.together(
            click.option(
                "--roster", type=FILE, required=required, help="Names and keys: CSV, xlsx or a saved chat."
            ),
            click.option("--name-column", metavar="HEADING", help="The roster's column of names."),
            click.option("--key-column", metavar="HEADING", help="The roster's column of keys."),
            click.option("--encoding", help="The roster's, if it is neither Unicode nor Western."),
        )(cast(_Function, with_source))

    return decorate
