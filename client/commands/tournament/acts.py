"""The commands by which an organiser adds a signed record."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from client.commands.shared import options
from client.commands.tournament.arguments import FILE, folder_argument, one_line
from client.errors import BAD_INPUT, FAILED, BadInput

if TYPE_CHECKING:
    from client.tournament.organiser import Organiser
    from client.tournament.report import Deed
    from protocol.tournament.records import Decision


def _typed_key(context: click.Context, parameter: click.Parameter, text: str) -> str:
    from client.tournament.roster.entries import checked_key
    from protocol.errors import Malformed

    try:
        return checked_key(text)
    except Malformed as error:
        raise click.BadParameter(f"{error}.") from None


_key = click.argument("key", callback=_typed_key)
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
    terminal.show(report.seating_section(seating, report.round_title(organiser.tournament, seating.round)))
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
    from protocol.tournament.records import AlreadyRecorded, TournamentError

    statuses = set()
    with organising(path) as organiser:
        tournament = organiser.tournament
        for file, checked in zip(files, check_files(files), strict=True):
            try:
                if isinstance(checked, BadInput):
                    raise checked
                table = submit_file(organiser, checked)
            except AlreadyRecorded as repeat:
                if as_json:
                    line = exports.table_line(tournament, tournament.table(*repeat.place))
                    terminal.say_json([line | {"file": str(file), "repeat": True}])
                else:
                    terminal.say(f"{file} is not needed: {repeat}.")
                continue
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
    from protocol.tournament.records import NoShow

    with _signing(path) as (organiser, sign):
        round_number = max(1, organiser.tournament.round)
        sign(*(NoShow(round_number, key, _reason(reason)) for key in organiser.keys_of(players)))


@click.command()
@options.together(folder_argument, _players, _remark)
def withdraw(path: Path, players: tuple[str, ...], reason: str) -> None:
    """Leave players out of every later seating."""
    from protocol.tournament.records import Withdrawal

    with _signing(path) as (organiser, sign):
        sign(*(Withdrawal(key, _reason(reason)) for key in organiser.keys_of(players)))


@click.command("return")
@options.together(folder_argument, _players, _remark)
def take_back(path: Path, players: tuple[str, ...], reason: str) -> None:
    """Seat players again who had withdrawn, from the next round on."""
    from protocol.tournament.records import Return

    with _signing(path) as (organiser, sign):
        sign(*(Return(key, _reason(reason)) for key in organiser.keys_of(players)))


@click.command()
@options.together(folder_argument, click.argument("name"), _key)
def add(path: Path, name: str, key: str) -> None:
    """Enter a late player, from the next round on.

    KEY is what their `saltledger whoami` prints.
    """
    with _signing(path) as (organiser, sign):
        sign(organiser.entry_of(name, key))


@click.command("new-key")
@options.together(folder_argument, click.argument("name"), _key, _remark)
def new_key(path: Path, name: str, key: str, reason: str) -> None:
    """Replace a key that is lost. The player keeps their results."""
    from protocol.tournament.records import NewKey

    with _signing(path) as (organiser, sign):
        sign(*(NewKey(old, key, _reason(reason)) for old in organiser.keys_of([name])))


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
    with _signing(path) as (organiser, sign):
        sign(organiser.ruling_on(where, decision, _reason(reason), file, against))


@contextmanager
def _signing(path: Path) -> Iterator[tuple["Organiser", Callable[..., None]]]:
    """With a function that records acts, and says what they mean."""
    from client.tournament import terminal
    from client.tournament.organiser import organising

    def sign(*acts: "Deed") -> None:
        organiser.record(*acts)
        terminal.show_acts(organiser.tournament, acts)

    with organising(path) as organiser:
        yield organiser, sign
    terminal.show_next_step(organiser.tournament, path)


def _reason(text: str) -> str:
    from protocol.tournament.records import MAX_REASON_CHARACTERS

    return one_line("--reason", text, MAX_REASON_CHARACTERS)
