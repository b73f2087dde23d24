from typing import Any

import click

from client.commands.shared import options


@click.command("watch")
@options.invite(required=True, metavar="CODE")
@click.option(
    "--table", type=click.IntRange(1, 9999), metavar="N", help="At a tournament's desk: watch this table."
)
@options.together(options.save, options.wait, options.mailbox, options.listen, options.display)
@click.option("--name", hidden=True, expose_value=False)  # Ignored, so that `join`'s options will do.
def command(invite: tuple[str, ...], table: int | None, **shared: Any) -> None:
    """Follow a match from any point of it, or a tournament by its desk's code.

    With --listen, other spectators can watch through you.
    """
    from msgspec.structs import replace

    from client.commands.shared.table_options import TableOptions
    from client.tables.guest import watch_match
    from client.tables.tickets import find_invite
    from p2p.errors import AtADesk

    given = TableOptions(**shared)
    code, mailboxes = find_invite(invite, given.addresses.chosen_mailboxes(), given.patience)
    config = replace(given.addresses, mailboxes=mailboxes).for_spectator(code.addresses)
    wait = given.patience.seconds(unattended=0)
    try:
        watch_match(given.front_end(), code, config, given.play_options, save=given.save, wait=wait)
    except AtADesk:
        from client.commands.shared.desk_options import say_how_it_stands, visit_plan
        from client.desk.visiting.going import look_on

        if tournament := look_on(visit_plan(given, code.for_spectators(), config), table):
            say_how_it_stands(tournament, given)
