from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from client.commands.shared import options
from client.commands.shared.latest import latest_match

if TYPE_CHECKING:
    from client.study.review.inquest import Inquest


@click.command("review")
@click.argument("file", required=False, type=options.PathType(path_type=Path))
@click.option("--seat", type=click.IntRange(0, 4), help="Whose play, counted from 0. By default, yours.")
@options.display
def command(file: Path | None, seat: int | None, **shared: Any) -> None:
    """See where the points came from, and which decisions cost most. By default, in your latest match."""
    from functools import partial

    from client.commands.shared.table_options import TableOptions
    from client.play.session import run_alone
    from client.storage.data_folder import DataFolder
    from client.study.review.inquest import open_inquest

    given, home = TableOptions(**shared), DataFolder()
    own_key = home.identity.key if home.identity_path.exists() else b""
    inquest = open_inquest(file or latest_match(), seat, own_key)
    if given.is_attended:
        run_alone(partial(given.study().review, inquest))
    elif given.as_json:
        _print_json(inquest)
    else:
        _print_report(inquest, given.ascii_only)


def _judge(inquest: "Inquest") -> None:
    from functools import partial

    from client.play.session import run_alone

    run_alone(partial(inquest.judge_the_rest, inquest.judged.__setitem__))


def _print_json(inquest: "Inquest") -> None:
    import json

    import msgspec

    for seat, sources in enumerate(inquest.ledgers):
        click.echo(json.dumps({"event": "ledger", "seat": seat, "sources": sources}))
    _judge(inquest)
    for finding in inquest.costliest():
        line = {
            "event": "decision",
            "seat": inquest.seat,
            "turn": finding.moment.before.state.turn,
            "played": finding.moment.action,
            "better": finding.mistake.better.action,
            "loss": round(finding.mistake.loss, 1),
            "reason": finding.mistake.reason,
        }
        click.echo(json.dumps(msgspec.to_builtins(line)))
    luck = round(sum(inquest.judged[index].luck for index in sorted(inquest.judged)), 1)
    click.echo(json.dumps({"event": "luck", "seat": inquest.seat, "points": luck}))


def _print_report(inquest: "Inquest", ascii_only: bool) -> None:
    from client.frontends.bridge import Printer
    from client.study.review import pages

    printer = Printer(ascii_only)
    printer.print([*pages.ledger_table(inquest, printer.cells), ""])
    printer.say([f"For {inquest.situation().name(inquest.seat)}: {pages.gap_in_words(inquest)}"])
    _judge(inquest)
    printer.say(pages.play_and_luck(inquest))
    printer.say(
        f"{pages.mistake_in_words(inquest, each)} {pages.answer(inquest, each)}"
        for each in inquest.costliest()
    )
