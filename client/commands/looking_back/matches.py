import json

import click

from client.commands.shared import options


@click.command("matches")
@options.as_json
def command(as_json: bool) -> None:
    """List your saved matches, the latest first."""
    from client.storage.data_folder import DataFolder
    from client.study.logbook import sum_up
    from protocol.text import inert

    home = DataFolder()
    listed, troubles = home.saved_matches(), home.seats()[1]
    sum_up(home, [saved for _, saved in listed])
    for trouble in troubles:
        click.echo(f"Warning: {trouble}", err=True)
    if not listed and not troubles and not as_json:
        click.echo("You have no saved matches. `saltledger play` starts one.")
    for played, saved in listed:
        if as_json:
            fields = {
                "file": saved.file,
                "status": saved.progress,
                "rules": saved.rules,
                "names": saved.names,
                "scores": saved.scores,
            }
            click.echo(
                json.dumps(fields | {"winners": saved.winners, "played": played.astimezone().isoformat()})
            )
        else:
            click.echo(inert(f"{played:%Y-%m-%d %H:%M}  {saved.rules}, {saved.outcome}: {saved.company}"))
            click.echo(inert(f"    {saved.file}"))
