"""The commands by which an organiser adds a signed record."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from client.commands.shared import options
from client.commands.tournament.arguments import FILE, folder_argument, one_line
from client.errors import BAD_INPUT, FAILED, BadInput

if TYPE_CHECKING:
    from protocol.tournament.records import Decision

_players = click.argument("players", metavar="NAME...", nargs=-1, required=True)
_remark = click.option("--reason", default="", help="Why, for the record.")


@click.command()
@options.together(folder_argument, options.as_json)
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


@click.command()
@folder_argument
@click.argument("files", cls=options.PathsArgument, metavar="FILE...", nargs=-1, required=True, type=FILE)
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


@click.command("no-show")
@options.together(folder_argument, _players, _remark)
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


@click.command()
@options.together(folder_argument, _players, _remark)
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


@click.command()
@folder_argument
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


def _reason(text: str) -> str:
    from protocol.tournament.records import MAX_REASON_CHARACTERS

    return one_line("--reason", text, MAX_REASON_CHARACTERS)
