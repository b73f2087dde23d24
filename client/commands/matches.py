import json

import click

from client import options


@click.command("matches")
@options.as_json
def command(as_json: bool) -> None:
    """List your saved matches, the latest first."""
    from client.home import Home
    from protocol.text import inert

    saved = Home().saved_matches()
    if not saved and not as_json:
        click.echo("You have no saved matches. `saltledger play` starts one.")
    for played, kept in saved:
        if as_json:
            fields = {"file": kept.file, "status": kept.progress, "rules": kept.rules, "names": kept.names}
            click.echo(
                json.dumps(fields | {"winners": kept.winners, "played": played.astimezone().isoformat()})
            )
        else:
            winners = " and ".join(kept.names[seat] for seat in kept.winners)
            status = f"won by {winners}" if winners else kept.progress
            click.echo(inert(f"{played:%Y-%m-%d %H:%M}  {kept.rules}, {status}: {', '.join(kept.names)}"))
            click.echo(inert(f"    {kept.file}"))
