"""A tournament on the terminal. Everything reaches rich as `Text`, so that no name is read as markup."""

import json
from collections.abc import Iterable
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from client.system.shell import shell_word
from client.tournament import report
from client.tournament.report import Section
from protocol.files.verification import Verdict
from protocol.text import inert
from protocol.tournament.event import Tournament
from protocol.tournament.records import NewKey, Withdrawal
from protocol.tournament.table import Table

PIPE_WIDTH = 160


def say(*lines: str) -> None:
    for line in lines:
        click.echo(inert(line))


def say_json(lines: Iterable[dict[str, object]]) -> None:
    for line in lines:
        click.echo(json.dumps(line))


def show(*sections: Section) -> None:
    """Those that have any rows."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    for section in sections:
        if section.rows:
            console.print(Text(f"\n{section.title}", style="bold"), _grid(section))
            if section.note:
                console.print(Text(section.note, style="dim"))


def show_heading(tournament: Tournament) -> None:
    click.secho(inert(tournament.charter.title), bold=True)
    say(report.terms_of(tournament), report.progress_of(tournament))


def show_standings(tournament: Tournament) -> None:
    show_heading(tournament)
    show(
        report.standings_section(tournament),
        report.rulings_section(tournament),
        report.payments_section(tournament),
    )


def show_acts(tournament: Tournament, acts: Iterable[report.Deed]) -> None:
    for act in acts:
        say(report.describe_act(tournament, act))
        if isinstance(act, Withdrawal) and (table := tournament.open_table_of(act.key)):
            say(f"  Their seat at {table} stands. If they will not play there, record a no-show too.")
        if isinstance(act, NewKey) and (table := tournament.open_table_of(act.new)):
            say(f"  Their seat at {table} takes the old key. Unless it is in play, rule `replay` on it.")


def show_submitted(file: Path, table: Table, verdict: Verdict) -> None:
    """With what a ruling would turn on, if one is needed."""
    state, *files = report.state_of(table)
    say(f"{file} is taken for {table}: {state}.")
    if files:
        say(*(f"  {line}" for line in (verdict.reason, *verdict.incidents, *files)))


def show_how_to_play(seating: Path) -> None:
    say(
        "",
        f"Send these players {seating}",
        "The first named at each table hosts, with --internet if they are apart, and the others join:",
        f"  saltledger host --seating {shell_word(seating.name)}",
        f"  saltledger join CODE --seating {shell_word(seating.name)}",
    )


def show_fingerprints(tournament: Tournament) -> None:
    say("", *(f"{label:<12} {value}" for label, value in report.fingerprints(tournament).items()))


def show_next_step(tournament: Tournament, path: Path) -> None:
    folder = shell_word(path)
    disputed = next((table for table in tournament.open_tables if table.status == "disputed"), None)
    if tournament.is_finished:
        step = f"publish {folder} site"
    elif tournament.unseated or not tournament.open_tables:
        step = f"seat {folder}"
    elif disputed:
        step = f"rule {folder} {disputed.round}.{disputed.number} VERDICT --reason TEXT"
    else:
        step = f"submit {folder} FILE..."
    if len(tournament.unseated) in (1, 2) and any(t.status == "playing" for t in tournament.open_tables):
        say(
            "",
            "Too few are left for a table of three. To pool them with a table that has not",
            "begun, first rule `replay` on that table.",
        )
    say("", f"Next: saltledger tournament {step}")
    if step.startswith("rule"):
        say("VERDICT is accept, replay or void.")


def _grid(section: Section) -> Grid:
    has_tall_rows = any(isinstance(cell, list) for cell in section.rows[0])
    style = box.HORIZONTALS if has_tall_rows else box.SIMPLE_HEAD
    grid = Grid(box=style, show_edge=False, pad_edge=False, collapse_padding=True, show_lines=has_tall_rows)
    for column in section.columns:
        is_figure = column in section.figures
        grid.add_column(column, justify="right" if is_figure else "left", no_wrap=is_figure, overflow="fold")
    for row in section.rows:
        lines = ([cell] if isinstance(cell, str) else cell for cell in row)
        grid.add_row(*(Text("\n".join(map(inert, cell))) for cell in lines))
    return grid
