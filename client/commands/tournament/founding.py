"""The command that starts a tournament, and the options that state one's terms."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from client.commands.shared import options
from client.commands.tournament.arguments import folder_argument, one_line
from client.commands.tournament.roster_options import RosterSource, roster_options
from client.errors import BadInput

if TYPE_CHECKING:
    from protocol.tournament.records import Charter, Entrant

terms_options = options.together(
    click.option(
        "--rounds", type=int, default=3, show_default=True, help="How many matches each player plays."
    ),
    click.option("--final", type=options.TABLE_SIZE, metavar="N", help="End with a match of the top N."),
    options.clock,
    click.option("--title", help="By default, the folder's name."),
    click.option("--allow-assistance", is_flag=True, help="Allow hint, away and --autoplay."),
    options.rules,
)


class TermsOptions(NamedTuple):
    rounds: int
    final: int | None
    clock: tuple[int, int] | None
    title: str | None
    allow_assistance: bool
    rules: str

    def charter(self, path: Path, roster: Sequence["Entrant"] = ()) -> "Charter":
        """Raises `BadInput` for terms that make no tournament."""
        from engine.rule_sets import known_rule_set
        from protocol.tournament.charter import new_charter
        from protocol.tournament.records import MAX_ROUNDS, MAX_TITLE_CHARACTERS

        if known_rule_set(self.rules).is_cooperative:
            raise BadInput("In a tempest all are on one side, so it makes no tournament.")
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise BadInput(f"--rounds takes a number from 1 to {MAX_ROUNDS}.")
        title = self.title or path.resolve().name[:MAX_TITLE_CHARACTERS]
        title = one_line("--title", title, MAX_TITLE_CHARACTERS) or "Tournament"
        return new_charter(title, roster, self.rounds, self.rules, allows_assistance=self.allow_assistance)

    def found(self, path: Path, roster: RosterSource | None, *, as_json: bool) -> None:
        from client.tournament.organiser import create_tournament

        self.charter(path)  # Before the organiser is asked anything.
        create_tournament(path, self.charter(path, roster.confirmed(as_json=as_json) if roster else ()))


@click.command()
@folder_argument
@roster_options(required=True)
@terms_options
@click.option("--dry-run", is_flag=True, help="Show the players as they are read, and sign nothing.")
@options.as_json
def new(path: Path, roster: RosterSource, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Sign a charter for a roster, to run by passing files."""
    from client.tournament import exports, terminal
    from client.tournament.organiser import organising

    terms = TermsOptions(**given)
    if dry_run:
        terms.charter(path)
        roster.preview(as_json=as_json)
        return
    terms.found(path, roster, as_json=as_json)
    with organising(path) as organiser:
        organiser.set_terms(terms.clock, terms.final)
    if as_json:
        terminal.say_json([exports.tournament_line(organiser.tournament)])
        return
    terminal.show_heading(organiser.tournament)
    terminal.show_fingerprints(organiser.tournament)
    terminal.show_next_step(organiser.tournament, path)
