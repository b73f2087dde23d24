"""The command that starts a tournament."""

from pathlib import Path

import click

from client.commands.shared import options
from client.commands.tournament.arguments import folder_argument, one_line
from client.commands.tournament.roster_options import RosterSource, roster_options
from client.errors import BadInput


@click.command()
@folder_argument
@roster_options(required=True)
@click.option("--rounds", type=int, required=True, help="How many matches each player plays.")
@click.option("--title", help="By default, the folder's name.")
@click.option("--allow-assistance", is_flag=True, help="Allow hint, away and --autoplay.")
@click.option("--dry-run", is_flag=True, help="Show the players as they are read, and sign nothing.")
@options.together(options.rules, options.as_json)
def new(
    path: Path,
    roster: RosterSource,
    rounds: int,
    title: str | None,
    allow_assistance: bool,
    dry_run: bool,
    rules: str,
    as_json: bool,
) -> None:
    """Sign a charter, which fixes the players and the terms."""
    from client.tournament import exports, terminal
    from client.tournament.organiser import create_tournament
    from engine.rule_sets import known_rule_set
    from protocol.tournament.charter import new_charter
    from protocol.tournament.records import MAX_ROUNDS, MAX_TITLE_CHARACTERS

    if known_rule_set(rules).is_cooperative:
        raise BadInput("In a tempest all are on one side, so it makes no tournament.")
    if not 1 <= rounds <= MAX_ROUNDS:
        raise BadInput(f"--rounds takes a number from 1 to {MAX_ROUNDS}.")
    title = one_line("--title", title or path.resolve().name[:MAX_TITLE_CHARACTERS], MAX_TITLE_CHARACTERS)
    if dry_run:
        roster.preview(as_json=as_json)
        return
    entrants = roster.confirmed(as_json=as_json)
    charter = new_charter(title or "Tournament", entrants, rounds, rules, allows_assistance=allow_assistance)
    tournament = create_tournament(path, charter)
    if as_json:
        terminal.say_json([exports.tournament_line(tournament)])
        return
    terminal.show_heading(tournament)
    terminal.show_fingerprints(tournament)
    terminal.show_next_step(tournament, path)
