import json

import click

from client.commands.shared import options


@click.command("logbook")
@options.together(options.as_json, options.ascii_only)
def command(as_json: bool, ascii_only: bool) -> None:
    """Show your results, bests and streaks, and your record against each friend."""
    from msgspec.structs import asdict

    from client.storage.data_folder import DataFolder
    from client.study.logbook import Logbook

    logbook = Logbook(DataFolder())
    for trouble in logbook.troubles:
        click.echo(f"Warning: {trouble} It is passed over.", err=True)
    if not as_json:
        from client.frontends.bridge import Printer
        from client.study.logbook_page import logbook_page

        printer = Printer(ascii_only)
        printer.print(logbook_page(logbook, printer.cells))
        return
    for apart, records in logbook.records().items():
        for record in records:
            kind = {"event": "apart", "why": apart} if apart else {"event": "record"}
            click.echo(json.dumps(kind | asdict(record)))
    for rivalry in logbook.rivalries():
        click.echo(json.dumps({"event": "friend"} | asdict(rivalry)))
