"""The commands that only read a tournament, which anyone may run."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from client.commands.shared import options
from client.commands.tournament.arguments import FILE
from client.errors import NO_RESULT, BadInput

if TYPE_CHECKING:
    from protocol.tournament.event import Tournament

_folder_or_zip = click.argument("path", metavar="DIR|ZIP", type=options.PathType(path_type=Path))


@click.command()
@options.together(_folder_or_zip, options.as_json)
def status(path: Path, as_json: bool) -> None:
    """Show this round's tables, and what is awaited."""
    from client.tournament import exports, report, terminal

    tournament = _read(path)
    tables = [table for _, table in sorted(tournament.tables.items())]
    if as_json:
        lines = [exports.table_line(tournament, table) for table in tables]
        terminal.say_json([*lines, exports.tournament_line(tournament)])
        return
    current = [
        t
        for t in tables
        if t.status == "disputed" or (t.round == tournament.round and t.status != "dissolved")
    ]
    terminal.show_heading(tournament)
    terminal.show(report.tables_section(tournament, "Tables", current))
    if names := [player.name for key, player in tournament.players.items() if key in tournament.unseated]:
        terminal.say("", f"To be seated again: {', '.join(names)}.")
    if path.is_dir():
        terminal.show_next_step(tournament, path)


@click.command()
@_folder_or_zip
@click.option("--csv", "csv_file", type=FILE, help="Also write them here, for a spreadsheet.")
@click.option("--html", "html_file", type=FILE, help="Also write them here, as one web page.")
@options.as_json
def standings(path: Path, csv_file: Path | None, html_file: Path | None, as_json: bool) -> None:
    """Show the standings, the rulings and the Ducati passed."""
    from client.tournament import exports, terminal
    from client.tournament.folder import check_is_outside
    from p2p.disk.durable import write_durably

    tournament = _read(path)
    for file, export in ((csv_file, exports.standings_csv), (html_file, _page)):
        if file:
            check_is_outside(path, file)
            if file.exists() and file.samefile(path):
                raise BadInput("That file is the tournament itself. Write somewhere else.")
            write_durably(file, export(tournament))
    if as_json:
        terminal.say_json(exports.standings_lines(tournament))
    else:
        terminal.show_standings(tournament)


@click.command()
@options.together(_folder_or_zip, options.as_json)
def verify(path: Path, as_json: bool) -> None:
    """Check the charter and every seating, match and ruling.

    The exit status is 0 if the tournament is finished, 1 if a file is missing or false, 2 if the folder
    cannot be read, and 3 if it is sound but unfinished.
    """
    from client.text.nouns import count
    from client.tournament import exports, terminal
    from client.tournament.checking import verify_folder
    from client.tournament.folder import FolderError, unchecked_files
    from client.tournament.zips.archive import as_folder

    try:
        with as_folder(path) as place:
            folder = verify_folder(place)
            unchecked = unchecked_files(folder)
    except FolderError as error:
        terminal.say_json([exports.unsound_line(error)] if as_json else [])
        raise
    tournament = folder.tournament
    if as_json:
        terminal.say_json(exports.standings_lines(tournament))
    else:
        terminal.show_standings(tournament)
        terminal.show_fingerprints(tournament)
        records = count(len(folder.listings), "signed record")
        matches = count(len(folder.submissions()), "match file")
        verdict = "finished" if tournament.is_finished else "unfinished"
        terminal.say("", f"{path}: sound and {verdict}, with {records} and {matches}.")
        if unchecked:
            terminal.say(f"No part of the tournament, and not checked: {', '.join(unchecked)}.")
    sys.exit(0 if tournament.is_finished else NO_RESULT)


@click.command()
@_folder_or_zip
@click.argument("out", type=options.PathType(file_okay=False, path_type=Path))
@options.as_json
def publish(path: Path, out: Path, as_json: bool) -> None:
    """Write a web site into the folder OUT, with the zip that `verify` takes.

    OUT must be new, empty, or this tournament's site, which is then brought up to date.
    """
    from client.text.nouns import count
    from client.tournament import exports, terminal
    from client.tournament.site.publishing import publish_site
    from client.tournament.zips.archive import ARCHIVE, as_folder

    with as_folder(path) as place:
        tournament, pages = publish_site(place, out)
    if as_json:
        terminal.say_json(
            [exports.tournament_line(tournament) | {"site": str(out), "zip": str(out / ARCHIVE)}]
        )
        return
    terminal.show_heading(tournament)
    terminal.say(
        "",
        f"Wrote {count(pages, 'page')} and {ARCHIVE}. Open {out / 'index.html'},",
        "or put the whole folder on any web host. Announce these lines somewhere else:",
    )
    terminal.show_fingerprints(tournament)


def _page(tournament: "Tournament") -> bytes:
    from client.tournament.site.pages import standings_page  # Slow to import.

    return standings_page(tournament)


def _read(path: Path) -> "Tournament":
    from client.tournament.folder import read_folder
    from client.tournament.zips.archive import as_folder

    with as_folder(path) as place:
        return read_folder(place).tournament
