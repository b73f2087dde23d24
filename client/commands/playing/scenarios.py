import json

import click

from client.commands.shared import options


@click.command("scenarios")
@options.as_json
def command(as_json: bool) -> None:
    """List the short challenges, with your medals. `saltledger play --scenario NAME` plays one."""
    from client.storage.achievements import achievements_in
    from client.storage.location import data_folder_path
    from client.study.scenarios import scenarios

    medals = achievements_in(data_folder_path()).medals
    for name, each in scenarios().items():
        if as_json:
            line = {
                "event": "scenario",
                "name": name,
                "title": each.title,
                "brief": each.brief,
                "turns": each.turns,
            }
            click.echo(
                json.dumps(line | {"goal": each.goal, "medals": each.medals, "medal": medals.get(name)})
            )
        else:
            click.echo(f"{name:12}{medals.get(name, '-'):8}{each.brief}")
    if not as_json:
        click.echo("\nPlay one with: saltledger play --scenario NAME")
