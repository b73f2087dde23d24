from typing import TYPE_CHECKING, Any

import click

from client.commands.shared import options
from client.errors import BadInput

if TYPE_CHECKING:
    from client.commands.shared.table_options import TableOptions

_FIXED_BY_A_SCENARIO = ("players", "humans", "rules", "bots", "seed", "save", "sea", "captains", "difficulty")


@click.command("play")
@click.option("--players", type=options.TABLE_SIZE, default=3, show_default=True, help="People and bots.")
@click.option("--humans", type=click.IntRange(1, 5), default=1, help="People who share this keyboard.")
@click.option("--scenario", metavar="NAME", help="A short challenge. `saltledger scenarios` lists them.")
@options.together(options.rules, options.bots, options.seed, options.name, options.save)
@options.together(options.autoplay, options.pace, options.display)
def command(
    players: int, humans: int, rules: str, bots: str, seed: int | None, scenario: str | None, **shared: Any
) -> None:
    """Play offline: against bots, or with friends at one keyboard."""
    from client.commands.shared.table_options import TableOptions
    from client.storage.data_folder import DataFolder
    from client.tables.asking import ask_for_companions, usual_name
    from client.tables.offline import play_offline

    if scenario is not None:
        _play_scenario(scenario, TableOptions(**shared))
        return
    if humans > players and options.first_given(["players"]):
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


def _play_scenario(name: str, given: "TableOptions") -> None:
    from contextlib import nullcontext
    from functools import partial

    from client.external_bot import open_bot
    from client.play.session import run_alone
    from client.storage.data_folder import DataFolder
    from client.study.scenarios import Challenge, scenario_named

    if fixed := options.first_given(_FIXED_BY_A_SCENARIO):
        raise BadInput(f"A scenario has a table of its own, and leaves no file. Leave out --{fixed}.")
    scenario, own_name = scenario_named(name), DataFolder().name_at_table(given.name, among_others=False)
    with open_bot(given.autoplay, scenario.position.seed, 0) if given.autoplay else nullcontext() as stand_in:
        challenge = Challenge(scenario, own_name, given.play_options.pace, stand_in)
        run_alone(partial(challenge.run, given.bare_front_end()))
