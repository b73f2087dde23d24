import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from client.commands.shared import options
from client.errors import BAD_INPUT, FAILED, NO_RESULT, BadInput

if TYPE_CHECKING:
    from protocol.tournament.records import Decision

_FILE = options.PathType(dir_okay=False, readable=False, path_type=Path)
_folder = click.argument("path", metavar="DIR", type=options.PathType(file_okay=False, path_type=Path))
_players = click.argument("players", metavar="NAME...", nargs=-1, required=True)
_remark = click.option("--reason", default="", help="Why, for the record.")


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group("tournament", cls=_InOrderOfUse)
def command() -> None:
    """Run a tournament by passing files around, or verify one from its folder.

    Players use `host` and `join` with --seating.
    """


@command.command()
@_folder
@click.option("--roster", type=_FILE, required=True, help="CSV with the columns name and key.")
@click.option("--rounds", type=int, required=True, help="How many matches each player plays.")
@click.option("--title", help="By default, the folder's name.")
@click.option("--allow-assistance", is_flag=True, help="Allow hint, away and --autoplay.")
@click.option("--encoding", help="The roster's, if it is neither Unicode nor Western.")
@options.together(options.rules, options.as_json)
def new(
    path: Path,
    roster: Path,
    rounds: int,
    title: str | None,
    allow_assistance: bool,
    encoding: str | None,
    rules: str,
    as_json: bool,
) -> None:
    """Sign a charter, which fixes the players and the terms."""
    from client.tournament import exports, terminal
    from client.tournament.organiser import create_tournament
    from client.tournament.roster import read_roster
    from engine.rule_sets import known_rule_set
    from protocol.tournament.charter import new_charter
    from protocol.tournament.records import MAX_ROUNDS, MAX_TITLE_CHARACTERS

    if known_rule_set(rules).is_cooperative:
        raise BadInput("In a tempest all are on one side, so it makes no tournament.")
    if not 1 <= rounds <= MAX_ROUNDS:
        raise BadInput(f"--rounds takes a number from 1 to {MAX_ROUNDS}.")
    title = _one_line("--title", title or path.resolve().name[:MAX_TITLE_CHARACTERS], MAX_TITLE_CHARACTERS)
    read = read_roster(roster, encoding)
    charter = new_charter(
        title or "Tournament", read.entrants, rounds, rules, allows_assistance=allow_assistance
    )
    tournament = create_tournament(path, charter)
    for note in read.notes:
        click.echo(f"Note: {note}", err=True)
    if as_json:
        terminal.say_json([exports.tournament_line(tournament)])
        return
    terminal.show_heading(tournament)
    terminal.show_roster(tournament)
    terminal.show_fingerprints(tournament)
    terminal.show_next_step(tournament, path)


@command.command()
@options.together(_folder, options.as_json)
def seat(path: Path, as_json: bool) -> None:
    """Seat the next round, or those whose table was called off."""
    from client.tournament import exports, report, terminal
    from client.tournament.organiser import organising

    with organising(path) as organiser:
        seating = organiser.tournament.next_seating()
        file = organiser.record(seating)
    if as_json:
        terminal.say_json(exports.seating_lines(organiser.tournament, seating, file))
        return
    terminal.show(report.seating_section(seating))
    if seating.tables:
        terminal.show_how_to_play(file)
    terminal.show_next_step(organiser.tournament, path)


@command.command()
@_folder
@click.argument("files", cls=options.PathsArgument, metavar="FILE...", nargs=-1, required=True, type=_FILE)
@options.as_json
def submit(path: Path, files: tuple[Path, ...], as_json: bool) -> None:
    """Verify match files, and copy them into the folder.

    The exit status is 1 if one is refused, and 2 if one cannot be read. The others are still taken.
    """
    from client.tournament import exports, terminal
    from client.tournament.checking import check_files, submit_file
    from client.tournament.organiser import organising
    from protocol.text import inert
    from protocol.tournament.records import TournamentError

    statuses = set()
    with organising(path) as organiser:
        tournament = organiser.tournament
        for file, checked in zip(files, check_files(files), strict=True):
            try:
                if isinstance(checked, BadInput):
                    raise checked
                table = submit_file(organiser, checked)
            except (TournamentError, BadInput) as error:
                is_refusal = isinstance(error, TournamentError)
                reason = f"{file} is refused: {error}." if is_refusal else str(error)
                statuses.add(FAILED if is_refusal else BAD_INPUT)
                click.echo(f"Error: {inert(reason)}", err=True)
                terminal.say_json(
                    [{"event": "refused", "file": str(file), "reason": reason}] if as_json else []
                )
                continue
            if as_json:
                terminal.say_json([exports.table_line(tournament, table) | {"file": str(file)}])
            else:
                terminal.show_submitted(file, table, checked.verdict)
    if not as_json:
        terminal.show_next_step(tournament, path)
    sys.exit(min(statuses, default=0))


@command.command("no-show")
@options.together(_folder, _players, _remark)
def no_show(path: Path, players: tuple[str, ...], reason: str) -> None:
    """Record who did not come, and call off their table.

    They score nothing in this round. `seat` then seats the others again.
    """
    from client.tournament import terminal
    from client.tournament.organiser import organising
    from protocol.tournament.records import NoShow

    with organising(path) as organiser:
        tournament = organiser.tournament
        acts = [NoShow(max(1, tournament.round), key, _reason(reason)) for key in organiser.keys_of(players)]
        organiser.record(*acts)
    terminal.show_acts(tournament, acts)
    terminal.show_next_step(tournament, path)


@command.command()
@options.together(_folder, _players, _remark)
def withdraw(path: Path, players: tuple[str, ...], reason: str) -> None:
    """Leave players out of every later seating."""
    from client.tournament import terminal
    from client.tournament.organiser import organising
    from protocol.tournament.records import Withdrawal

    with organising(path) as organiser:
        tournament = organiser.tournament
        acts = [Withdrawal(key, _reason(reason)) for key in organiser.keys_of(players)]
        organiser.record(*acts)
    terminal.show_acts(tournament, acts)
    terminal.show_next_step(tournament, path)


@command.command()
@_folder
@click.argument("where", metavar="ROUND.TABLE")
@click.argument("decision", type=click.Choice(["accept", "replay", "void"], case_sensitive=False))
@click.option("--reason", required=True, help="Why. It is shown with the standings.")
@click.option(
    "--file",
    type=click.IntRange(1),
    metavar="N",
    help="The number of the file to accept, if the table has several.",
)
@click.option("--against", metavar="NAME", multiple=True, help="Whom an accepted claim ranks last.")
def rule(
    path: Path, where: str, decision: "Decision", reason: str, file: int | None, against: tuple[str, ...]
) -> None:
    """Sign a ruling on a table: accept a file, replay, or void.

    ROUND.TABLE is, for instance, 2.3 for table 3 of round 2.
    """
    from client.tournament import terminal
    from client.tournament.organiser import organising
    from protocol.tournament.records import Ruling

    if not (numbers := re.fullmatch(r"(\d{1,5})\.(\d{1,5})", where)):
        raise BadInput(f"{where!r} names no table. Write, for instance, 2.3 for table 3 of round 2.")
    with organising(path) as organiser:
        tournament = organiser.tournament
        table = tournament.table(*map(int, numbers.groups()))
        if decision == "accept" and file is None and len(table.submissions) == 1:
            [file] = table.submissions
        keys = organiser.keys_of(against)
        ruling = Ruling(table.round, table.number, table.attempt, decision, file, keys, _reason(reason))
        organiser.record(ruling)
    terminal.show_acts(tournament, [ruling])
    terminal.show_next_step(tournament, path)


@command.command()
@options.together(_folder, options.as_json)
def status(path: Path, as_json: bool) -> None:
    """Show this round's tables, and what is awaited."""
    from client.tournament import exports, report, terminal
    from client.tournament.folder import read_folder

    tournament = read_folder(path).tournament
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
    terminal.show_next_step(tournament, path)


@command.command()
@_folder
@click.option("--csv", "csv_file", type=_FILE, help="Also write them here, for a spreadsheet.")
@click.option("--html", "html_file", type=_FILE, help="Also write them here, as one web page.")
@options.as_json
def standings(path: Path, csv_file: Path | None, html_file: Path | None, as_json: bool) -> None:
    """Show the standings, the rulings and the Ducati passed."""
    from client.tournament import exports, terminal
    from client.tournament.folder import check_is_outside, read_folder
    from client.tournament.page import standings_page
    from p2p.disk.durable import write_durably

    tournament = read_folder(path).tournament
    for file, export in ((csv_file, exports.standings_csv), (html_file, standings_page)):
        if file:
            check_is_outside(path, file)
            write_durably(file, export(tournament))
    if as_json:
        terminal.say_json(exports.standings_lines(tournament))
    else:
        terminal.show_standings(tournament)


@command.command()
@options.together(_folder, options.as_json)
def verify(path: Path, as_json: bool) -> None:
    """Check the charter and every seating, match and ruling.

    The exit status is 0 if the tournament is finished, 1 if a file is missing or false, 2 if the folder
    cannot be read, and 3 if it is sound but unfinished.
    """
    from client.text.nouns import count
    from client.tournament import exports, terminal
    from client.tournament.checking import verify_folder
    from client.tournament.folder import OWN_NAMES, FolderError, other_files

    try:
        folder = verify_folder(path)
    except FolderError as error:
        terminal.say_json([exports.unsound_line(error)] if as_json else [])
        raise
    tournament, unchecked = folder.tournament, other_files(path, set(OWN_NAMES))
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


def _reason(text: str) -> str:
    from protocol.tournament.records import MAX_REASON_CHARACTERS

    return _one_line("--reason", text, MAX_REASON_CHARACTERS)


def _one_line(option: str, text: str, limit: int) -> str:
    from protocol.text import inert

    if len(text) > limit:
        raise BadInput(f"{option} takes at most {limit} characters.")
    return inert(" ".join(text.split()))
