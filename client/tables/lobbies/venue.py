"""All that lasts from a player's first lobby to their last match."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import trio
from msgspec import Struct

from client.play.company.evening import Evening
from client.play.options import PlayOptions
from client.play.session import Session
from client.storage.data_folder import DataFolder
from client.tables.lobbies.invitations import Invitations
from p2p.links.endpoint import Endpoint, open_endpoint
from p2p.local.config import NetworkConfig


class Venue(Struct, frozen=True):
    session: Session
    home: DataFolder
    endpoint: Endpoint
    invitations: Invitations
    options: PlayOptions
    evening: Evening
    first_file: Path | None

    @property
    def save(self) -> Path | None:
        """Where this match's file goes, if the player has said."""
        return self.evening.path_for(self.first_file)


@asynccontextmanager
async def open_venue(
    session: Session, secret: bytes, config: NetworkConfig, options: PlayOptions, save: Path | None = None
) -> AsyncIterator[Venue]:
    """With no `secret`, the player is a stranger from the LAN."""
    home, evening = DataFolder(), Evening(is_unattended=options.is_unattended)
    async with (
        open_endpoint(
            session.inbox, home.identity, "player" if secret else "stranger", secret, config
        ) as endpoint,
        trio.open_nursery() as nursery,
    ):
        yield Venue(
            session, home, endpoint, Invitations(endpoint, nursery, session.tell), options, evening, save
        )
        nursery.cancel_scope.cancel()
