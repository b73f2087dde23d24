from typing import Any

import click

from client.commands.shared import options
from client.errors import BadInput


@click.command("enter")
@options.invite()
@click.option(
    "--nearby", is_flag=True, help="Look on this network, and not for a tournament that you are in."
)
@click.option("--lost-key", is_flag=True, help="Ask for your place back, from a new computer.")
@options.together(options.name, options.wait, options.addresses)
@options.together(options.autoplay, options.pace, options.drop_after, options.display)
def command(invite: tuple[str, ...], nearby: bool, lost_key: bool, **shared: Any) -> None:
    """Play a whole tournament, by its desk's code.

    With no code, it carries on with the one that you are in, or else looks on this network.
    """
    from msgspec.structs import replace

    from client.commands.shared.desk_options import say_how_it_stands, visit_plan
    from client.commands.shared.table_options import TableOptions
    from client.desk.visiting.going import desk_nearby, enter_tournament, latest_entry
    from client.storage.data_folder import DataFolder
    from client.tables.tickets import find_invite

    given = TableOptions(**shared)
    given.ask_for_a_name()
    name, mailboxes = DataFolder().name_at_table(given.name), given.addresses.chosen_mailboxes()
    if invite:
        code, found_at = find_invite(invite, mailboxes, given.patience)
    elif not nearby and (entered := latest_entry()):
        code, found_at = entered[0], mailboxes or entered[1]
    else:
        listen = given.addresses.for_guest(()).listen
        assert listen
        code, found_at = desk_nearby(listen.host, given.patience), mailboxes
    if code.role == "spectator":
        raise BadInput("That code is for spectators, and cannot enter. Use `saltledger watch` with it.")
    network = replace(given.addresses, mailboxes=found_at).for_guest(code.addresses)
    entrant = enter_tournament(visit_plan(given, code, network), name, has_lost_key=lost_key)
    tournament = entrant.tournament
    say_how_it_stands(tournament, given)
    is_over = tournament.is_finished or entrant.key in tournament.withdrawn
    entrant.remember(is_over=is_over)
    if not is_over:
        click.echo("The tournament goes on. `saltledger enter` returns to it.", err=True)
    elif not tournament.is_finished:
        click.echo("You are withdrawn. To ask to come back, enter with the code again.", err=True)
