from typing import Any

import click
from click.core import ParameterSource

from client.commands.shared import options
from client.errors import BadInput


@click.command("play")
@click.option("--players", type=options.TABLE_SIZE, default=3, show_default=True, help="People and bots.")
@click.option("--humans", type=click.IntRange(1, 5), default=1, help="People who share this keyboard.")
@options.together(options.rules, options.bots, options.seed, options.name, options.save)
@options.together(options.autoplay, options.pace, options.display)
def command(players: int, humans: int, rules: str, bots: str, seed: int | None, **shared: Any) -> None:
    """Play offline: against bots, or with friends at one keyboard."""
    from client.commands.shared.table_options import TableOptions
    from client.storage.data_folder import DataFolder
    from client.tables.asking import ask_for_companions, usual_name
    from client.tables.offline import play_offline

    if (
        humans > players
        and click.get_current_context().get_parameter_source("players") is not ParameterSource.DEFAULT
    ):
        raise BadInput(f"A table of {players} has no room for {humans} people. Raise --players.")
    given = TableOptions(**shared)
    companions = [usual_name(player) for player in range(2, humans + 1)]
    if companions and given.is_attended and given.autoplay is None:
        companions = ask_for_companions(
            DataFolder().name_at_table(given.name, among_others=False), humans - 1
        )
    play_offline(
        given.front_end(),
        rules=rules,
        bots=[bots] * (players - humans),
        seed=seed,
        name=given.name,
        pace=given.play_options.pace,
        autoplay=given.autoplay,
        save=given.save,
        companions=companions,
        has_curtain=given.play_options.has_curtain,
    )
