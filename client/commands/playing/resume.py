from pathlib import Path
from typing import Any

import click

from client.commands.shared import options


@click.command("resume")
@click.argument("file", required=False, type=options.PathType(path_type=Path))
@click.option("--invite", help="A fresh invite from another player, if every address has changed.")
@click.option("--bots", type=options.BOT_LEVEL, help="Play your bots at this level from now on.")
@click.option("--lost-file", is_flag=True, help="If no copy of the match is left, trust the others for it.")
@options.together(options.addresses, options.autoplay, options.pace, options.drop_after, options.display)
def command(file: Path | None, invite: str | None, bots: str | None, lost_file: bool, **shared: Any) -> None:
    """Return to an unfinished match, by default the latest. At a terminal, you choose among several.

    FILE is your own file of it, or a copy that another player has sent.
    """
    from client.commands.shared.table_options import TableOptions
    from client.tables.resume import resume_match
    from client.tables.tickets import typed_invite

    given, code = TableOptions(**shared), typed_invite([invite]) if invite else None
    resume_match(
        given.front_end(),
        file,
        given.play_options,
        invite=code,
        bot_level=bots,
        lost_file=lost_file,
        may_ask=given.is_attended and given.autoplay is None,
        adjust_network=lambda before: given.addresses.for_return(before, code.addresses if code else ()),
    )
