"""The command that opens a tournament's desk."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from client.commands.shared import options
from client.commands.tournament.arguments import folder_argument
from client.commands.tournament.founding import TermsOptions, terms_options
from client.commands.tournament.roster_options import RosterSource, roster_options
from client.errors import BadInput

if TYPE_CHECKING:
    from protocol.tournament.records import Charter


@click.command("open")
@folder_argument
@click.option(
    "--start-at",
    type=click.IntRange(2, 512),
    metavar="N",
    help="Run by itself: admit all, begin at N, exit at the end.",
)
@click.option(
    "--no-show-after",
    type=options.SECONDS,
    default=120,
    show_default=True,
    help="How long a table waits for a player.",
)
@terms_options
@roster_options(required=False)
@options.together(options.addresses, options.display)
def open_desk(
    path: Path, start_at: int | None, no_show_after: float, roster: RosterSource | None, **rest: Any
) -> None:
    """Open a desk, at which players enter by one code.

    It starts a tournament in DIR, or carries on with the one that is there.
    """
    from client.commands.shared.desk_options import hall_for, say_how_it_stands
    from client.commands.shared.table_options import TableOptions
    from client.desk.organising.office import run_desk
    from client.system.shell import shell_word
    from client.tournament.folder import CHARTER
    from client.tournament.organiser import organising
    from protocol.desk.clerk import Policy

    terms = TermsOptions(*map(rest.pop, TermsOptions._fields))
    given = TableOptions(**rest)
    addresses, usual = given.addresses, given.addresses.for_host()
    if not (path / CHARTER).exists():
        terms.found(path, roster, as_json=given.as_json)
    with organising(path) as organiser:
        _check_is_unchanged(organiser.tournament.charter, terms.charter(path))
        organiser.set_terms(terms.clock, terms.final)
    tournament = run_desk(
        path,
        Policy(no_show_after, start_at, is_automatic=start_at is not None),
        hall_for(given, takes_lines=True),
        lambda before: addresses.for_return(before, ()) if before else usual,
    )
    say_how_it_stands(tournament, given)
    step = f"publish {shell_word(path)} site" if tournament.is_finished else f"open {shell_word(path)}"
    if not given.as_json:
        click.echo(f"\nNext: saltledger tournament {step}")


def _check_is_unchanged(signed: "Charter", asked: "Charter") -> None:
    """An option may be given again when a desk is reopened, but not otherwise."""
    options_by_field = {
        "rounds": ["rounds"],
        "title": ["title"],
        "rules": ["rules", "sea", "captains"],
        "allows_assistance": ["allow_assistance"],
    }
    for field, names in options_by_field.items():
        if getattr(signed, field) != getattr(asked, field) and (option := options.first_given(names)):
            raise BadInput(f"This tournament's charter is signed, and says otherwise. Leave out --{option}.")
