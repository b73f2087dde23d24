import json
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from client.commands.shared import options
from client.errors import FAILED

if TYPE_CHECKING:
    from client.doctor.check import Check


@click.command("doctor")
@options.together(options.internet, options.mailbox, options.relay, options.listen, options.as_json)
@click.pass_context
def command(context: click.Context, /, as_json: bool, **addresses: Any) -> None:
    """Check what works from this computer, and say what to do about what does not.

    No server is contacted unless you ask, with --internet, --mailbox or --relay.
    """
    from client.commands.shared.address_options import AddressOptions
    from client.doctor.all_checks import run_checks
    from client.play.session import run_trio
    from client.tables.lobbies.disclosure import disclosure

    config = AddressOptions(**addresses).for_host()
    if told := disclosure(config.mailboxes, config.relays):
        click.echo(told, err=True)
    can_play = run_trio(partial(run_checks, config, _print_json if as_json else _print_text))
    if not (as_json or config.mailboxes or config.relays):
        click.echo("\nTo check the way to far friends too: saltledger doctor --internet")
    context.exit(0 if can_play else FAILED)


def _print_json(check: "Check") -> None:
    line = {"name": check.name, "ok": check.ok, "found": check.found, "advice": check.advice}
    click.echo(json.dumps({"event": "check", **line}))


def _print_text(check: "Check") -> None:
    from protocol.text import inert

    verdict = click.style("ok", fg="green") if check.ok else click.style("no", fg="yellow")
    click.echo(f"{verdict}  {click.style(inert(check.name), bold=True)}: {inert(check.found)}")
    if check.advice:
        click.echo(f"    {check.advice}")
