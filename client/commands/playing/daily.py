from datetime import datetime
from typing import Any

import click

from client.commands.shared import options


@click.command("daily")
@click.option(
    "--date", "day", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="By default today, in UTC."
)
@click.option("--players", type=options.TABLE_SIZE, default=3, show_default=True, help="You and the bots.")
@options.together(options.rules, options.bots, options.name, options.save)
@options.together(options.autoplay, options.pace, options.display)
def command(day: datetime | None, players: int, rules: str, bots: str, **shared: Any) -> None:
    """Play the day's voyage. Everyone gets the same deal, and the expert's score is par."""
    from client.commands.shared.table_options import TableOptions
    from client.tables.daily import seed_of, today
    from client.tables.offline import play_offline

    given, date = TableOptions(**shared), (day.date() if day else today()).isoformat()
    play_offline(
        given.front_end(),
        rules=rules,
        bots=[bots] * (players - 1),
        seed=seed_of(date),
        name=given.name,
        pace=given.play_options.pace,
        autoplay=given.autoplay,
        save=given.save,
        daily=date,
    )
