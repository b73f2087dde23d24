"""Opening a table."""

import secrets
from pathlib import Path

import click

from client.frontend import FrontEnd
from client.play.options import PlayOptions
from client.play.session import Session, run_session
from client.storage.data_folder import DataFolder
from client.tables.asking import say_aside
from client.tables.lobbies.host import HostLobby, TablePlan
from client.tables.lobbies.venue import open_venue
from client.tables.rematches import play_match, play_rematches
from p2p.disk.journal import check_can_create
from p2p.local.config import NetworkConfig
from protocol.exchange.invite import SECRET_BYTES
from protocol.lobby import Reservation


def host_match(
    front_end: FrontEnd,
    plan: TablePlan,
    config: NetworkConfig,
    options: PlayOptions,
    *,
    name: str | None,
    save: Path | None,
) -> None:
    options.check_allowed(plan.terms)
    home = DataFolder()
    if plan.reservation:
        _warn_of_second_table(home, plan.reservation)
    own_name = home.name_at_table(name)
    check_can_create(save or home.new_match_path(plan.terms.rules))

    async def game(session: Session) -> None:
        async with open_venue(session, secrets.token_bytes(SECRET_BYTES), config, options, save) as venue:
            venue.evening.to_follow = plan.matches - 1
            lobby = HostLobby(venue, plan, own_name)
            await venue.invitations.open()
            seat = await lobby.run()
            await play_match(venue, seat)
            await play_rematches(venue, seat)

    if config.mailboxes:
        say_aside("Getting a code...")
    run_session(front_end, game)


def _warn_of_second_table(home: DataFolder, reservation: Reservation) -> None:
    """These are only warnings: the first player may be unable to host, or a match be past mending."""
    (first, key), fixture = reservation.players[0], reservation.terms.fixture
    if fixture and home.seats_at(fixture):
        click.echo(
            "Note: a match has begun at this table already. `saltledger resume` returns to it.", err=True
        )
    elif key != home.identity.key:
        click.echo(
            f"Note: {first} is named first at this table, and hosts it unless you agree otherwise.", err=True
        )
