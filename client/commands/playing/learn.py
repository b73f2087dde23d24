from contextlib import suppress
from typing import Any

import click

from client.commands.shared import options
from client.errors import BadInput
from p2p.errors import StorageError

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
    from client.storage.achievements import keep_chapters
    from client.storage.location import data_folder_path
    from client.tables.offline import play_offline
    from client.tutorial.coach import RIVAL, RULES, SEED, Coach
    from client.tutorial.tutor import Tutor

    given = TableOptions(**shared)
    chapter = chapter or ("voyage" if given.save else TOPICS[0])
    if chapter != "voyage":
        tutor = Tutor("You", chapter)
        show_alone(given.front_end(tutor), tutor.situation.scene)
        if tutor.finished:
            with suppress(StorageError, BadInput):  # A tick on the home screen is no reason to stop.
                keep_chapters(data_folder_path(), tutor.finished)
        if not tutor.wants_voyage:
            return
    pace = PACE_SECONDS if given.is_attended else 0
    front_end = given.front_end(Coach())
    play_offline(front_end, rules=RULES, bots=[RIVAL], seed=SEED, name=given.name, pace=pace, save=given.save)
