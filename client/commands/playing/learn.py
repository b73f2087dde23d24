from typing import Any

import click

from client.commands.shared import options

PACE_SECONDS = 0.4
TOPICS = ("cards", "trading", "sea", "ports", "guns", "storm", "voyage")


@click.command("learn")
@click.argument("chapter", required=False, type=click.Choice(TOPICS, case_sensitive=False))
@options.together(options.name, options.save, options.plain, options.looks)
def command(chapter: str | None, **shared: Any) -> None:
    """Learn the game in six short chapters, and then in a voyage with tips.

    With --save, it goes straight to the voyage, since only that leaves a file.
    """
    from client.commands.shared.table_options import TableOptions
    from client.play.session import show_alone
    from client.tables.offline import play_offline
    from client.tutorial.coach import RIVAL, RULES, SEED, Coach
    from client.tutorial.tutor import Tutor

    given = TableOptions(**shared)
    chapter = chapter or ("voyage" if given.save else TOPICS[0])
    if chapter != "voyage":
        tutor = Tutor("You", chapter)
        show_alone(given.front_end(tutor), tutor.situation.scene)
        if not tutor.wants_voyage:
            return
    pace = PACE_SECONDS if given.is_attended else 0
    front_end = given.front_end(Coach())
    play_offline(front_end, rules=RULES, bots=[RIVAL], seed=SEED, name=given.name, pace=pace, save=given.save)
