"""Joining a table, or watching one."""

import secrets
from functools import partial
from pathlib import Path

from client.frontend import FrontEnd
from client.play.company.evening import Evening
from client.play.options import PlayOptions
from client.play.own_seat import path_for_new_match
from client.play.run_match import follow_match
from client.play.session import Session, run_session
from client.storage.data_folder import DataFolder
from client.tables.asking import say_aside
from client.tables.lobbies.guest import Destination, GuestLobby, take_seat
from client.tables.lobbies.invitations import invitation
from client.tables.lobbies.venue import open_venue
from client.tables.rematches import play_match, play_rematches
from p2p.disk.journal import check_can_create, create_journal
from p2p.links.endpoint import open_endpoint
from p2p.local.config import NetworkConfig
from p2p.match.node import Network
from protocol.exchange.invite import Invite
from protocol.files.match_file import pack_opening
from protocol.identity import Identity
from protocol.lobby import Reservation


def join_match(
    front_end: FrontEnd,
    table: Destination,
    config: NetworkConfig,
    options: PlayOptions,
    *,
    name: str | None,
    save: Path | None,
    reservation: Reservation | None = None,
    lost_file: bool = False,
) -> None:
    """For someone who already has a seat in that table's match, this is a way back to it."""
    home = DataFolder()
    own_name = home.name_at_table(name)
    is_own_file = save and any(saved.file == str(save.absolute()) for _, saved in home.saved_matches())
    if not is_own_file:
        check_can_create(save or home.new_match_path("new"))

    async def game(session: Session) -> None:
        async with open_venue(session, table.secret, config, options, save) as venue:
            seat, is_return = await take_seat(
                venue, table, own_name, reservation=reservation, lost_file=lost_file
            )
            await play_match(venue, seat, is_return=is_return)
            await play_rematches(venue, seat)

    say_aside("Reaching the table...")
    run_session(front_end, game)


def watch_match(
    front_end: FrontEnd,
    invite: Invite,
    config: NetworkConfig,
    options: PlayOptions,
    *,
    save: Path | None,
    wait: float = 0.0,
) -> None:
    check_can_create(save or DataFolder().new_match_path("new"))
    say_aside("Reaching the table...")
    run_session(front_end, partial(spectate, invite, config, options, save=save, wait=wait))


async def spectate(
    invite: Invite,
    config: NetworkConfig,
    options: PlayOptions,
    session: Session,
    *,
    save: Path | None = None,
    wait: float = 0.0,
) -> None:
    invite = invite.for_spectators()
    async with open_endpoint(
        session.inbox, passing_identity(), "spectator", invite.secret, config
    ) as endpoint:
        lobby = GuestLobby(session, endpoint, None, options, Evening())
        await lobby.reach(Destination(invite.addresses, invite.pin, wait=wait))
        begin = await lobby.run(lambda match_id: None)
        path = path_for_new_match(DataFolder(), begin.genesis, save)
        create_journal(path, pack_opening(begin.genesis))
        network = Network(endpoint, dict(enumerate(begin.addresses)), invite)
        await follow_match(session, path, options, network, [invitation(endpoint)] if config.listen else [])


def passing_identity() -> Identity:
    """A key of its own lets someone watch from a computer on which a player sits."""
    return Identity(secrets.token_bytes(32))
