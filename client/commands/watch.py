from typing import Any

import click

from client import options


@click.command("watch")
@click.argument("invite", nargs=-1, required=True)
@options.together(options.save, options.listen, options.display)
@click.option("--name", hidden=True, expose_value=False)  # Ignored, so that `join`'s options will do.
def command(invite: tuple[str, ...], **shared: Any) -> None:
    """Follow a match as a spectator, from any point of it.

    With --listen, other spectators can watch through you.
    """
    from client.online.guest import typed_invite, watch_match
    from client.table_options import TableOptions

    given, code = TableOptions(**shared), typed_invite(invite)
    watch_match(given.front_end(), code, given.reach.for_spectator(code.addresses), save=given.save)
