from pathlib import Path
from typing import Any

import click

from client.commands.shared import options
from client.errors import BadInput


@click.command("join")
@options.invite()
@click.option(
    "--table", "host_name", metavar="NAME", help="Join this host's table on the LAN, without asking."
)
@click.option(
    "--seating",
    type=options.PathType(path_type=Path),
    metavar="FILE",
    help="Join only your table of a tournament.",
)
@click.option("--lost-file", is_flag=True, help="Return to a match whose file is lost, trusting the others.")
@options.together(options.name, options.save, options.wait, options.addresses)
@options.together(options.autoplay, options.pace, options.drop_after, options.display)
def command(
    invite: tuple[str, ...], host_name: str | None, seating: Path | None, lost_file: bool, **shared: Any
) -> None:
    """Take a seat, by a short code or a long invite. With neither, look on this network."""
    from msgspec.structs import replace

    from client.commands.shared.table_options import TableOptions
    from client.tables.guest import join_match
    from client.tables.lan_tables import choose_lan_table
    from client.tables.lobbies.guest import Destination
    from client.tables.tickets import UNATTENDED_SECONDS, find_invite

    given = TableOptions(**shared)
    reservation = None
    if seating:
        from client.tournament.seating_file import own_reservation

        reservation = own_reservation(seating)
        given.play_options.check_allowed(reservation.terms)
    given.ask_for_a_name()
    addresses = given.addresses
    table: Destination | None
    if invite:
        code, mailboxes = find_invite(invite, addresses.chosen_mailboxes(), given.patience)
        addresses = replace(addresses, mailboxes=mailboxes)
        if code.role == "spectator":
            raise BadInput(
                "That invite is for spectators and cannot take a seat. Use `saltledger watch` with it."
            )
        table = Destination(code.addresses, code.pin, code.secret, given.patience.seconds(unattended=0))
    else:
        listen = addresses.for_guest(()).listen
        assert listen
        wait = given.patience.seconds(unattended=UNATTENDED_SECONDS if host_name or reservation else 0)
        hosts = reservation.keys if reservation else ()
        table = choose_lan_table(listen.host, host_name, as_json=given.as_json, wait=wait, hosts=hosts)
    if table:
        config = addresses.for_guest(table.addresses)
        join_match(
            given.front_end(),
            table,
            config,
            given.play_options,
            name=given.name,
            save=given.save,
            reservation=reservation,
            lost_file=lost_file,
        )
