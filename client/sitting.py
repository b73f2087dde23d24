"""Sitting down to a match, new or old: its lock, its file, its seats and its node."""

import secrets
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import trio
from msgspec import Struct
from msgspec.structs import replace

from client.errors import BadInput, Failure
from client.frontend import News
from client.home import Home, MatchSecrets
from client.match_files import checking, read_match
from client.match_room import MatchRoom
from client.session import Session
from engine.outcome import winners
from p2p.errors import StorageTrouble
from p2p.journal import Journal, check_is_free, create_journal
from p2p.mesh import Mesh
from p2p.node import Node
from p2p.station import Station
from protocol.encoding import digest
from protocol.genesis import Genesis, SignedGenesis, Terms, match_id_of, read_genesis
from protocol.invite import Invite
from protocol.match import Match
from protocol.match_file import pack_opening
from protocol.replica import Replica
from protocol.seat import Credentials, bot_credentials, person_credentials


class Manner(Struct, frozen=True):
    """The options that say how this machine plays, and that can differ each time that it does."""

    autoplay: str | None = None
    pace: float = 0.0
    drop_after: float | None = None

    def check_allowed(self, terms: Terms) -> None:
        if self.autoplay and not terms.allows_assistance:
            raise BadInput("This tournament allows no bots, so leave out --autoplay.")


def new_secrets() -> MatchSecrets:
    return MatchSecrets(match_secret=secrets.token_bytes(32))


def store_new_match(home: Home, genesis: SignedGenesis, kept: MatchSecrets, save: Path | None) -> None:
    """Put a new match on disk, ready for `sit_down`. The secrets go first: a file alone is useless."""
    agreed = read_genesis(genesis.body)
    path = save.absolute() if save else home.new_match_path(agreed.terms.rules)
    check_is_free(path)
    kept.file, kept.rules, kept.names = str(path), agreed.terms.rules, agreed.names
    if not kept.is_spectator:
        home.keep_secrets(match_id_of(genesis.body), kept)
    create_journal(path, pack_opening(genesis))


def _credentials(home: Home, genesis: Genesis, kept: MatchSecrets) -> list[Credentials]:
    seat = genesis.seat_of(home.identity.key)
    if seat is not None:
        person = person_credentials(genesis.names[seat], home.identity, kept.match_secret)
        if genesis.is_committed(seat, person.seed):
            return [person, *(bot_credentials(name, kept.match_secret) for name in kept.bots)]
    raise Failure(f"The identity in {home.folder} is not the one that played this match.")


async def sit_down(
    session: Session,
    home: Home,
    match_id: bytes,
    kept: MatchSecrets,
    manner: Manner,
    station: Station | None = None,
    *,
    is_return: bool = False,
    invite: Invite | None = None,
    news: Sequence[News] = (),
) -> None:
    """Run the match in `kept.file` until cancelled. The caller holds a player's seat lock."""
    path = Path(kept.file)
    with closing(Journal(path)) as journal:
        file = read_match(path)
        with checking(path):
            match = Match(file.genesis)
            genesis = match.genesis
            manner.check_allowed(genesis.terms)
            replica = Replica(
                match, [] if kept.is_spectator else _credentials(home, genesis, kept), journal.append
            )
            await trio.to_thread.run_sync(replica.restore, file.records, abandon_on_cancel=True)
        if kept.has_revealed_seed and not match.is_finished:
            raise Failure(f"That match is over, and {path} is an older copy. It cannot be played again.")
        if file.is_torn:
            journal.cut_to(file.sound_bytes)
        replica.is_listening_first = is_return and station is not None
        mesh = Mesh(station, replica, kept.addresses, invite) if station else None
        node = Node(replica, journal, session.inbox, mesh, manner.drop_after)
        if not kept.is_spectator:
            session.farewell = f"The match is saved in {path}, and `saltledger resume` returns to it."
            if mesh and mesh.roll_call.peers:
                session.farewell += " Until then the others wait, and a majority can drop you."
        # Unless the deck's seed is public, the bots' must not be, or their moves would betray their hands.
        private_seed = int.from_bytes(digest("bots", kept.match_secret)[:7], "big")
        await MatchRoom(
            session,
            node,
            {genesis.names.index(name): level for name, level in kept.bots.items()},
            autoplay=manner.autoplay,
            bot_seed=private_seed if genesis.terms.seed is None else genesis.terms.seed,
            pace=manner.pace,
            on_change=partial(_keep_up_to_date, home, match_id, kept, node),
            news=news,
        ).run()


def _keep_up_to_date(home: Home, match_id: bytes, kept: MatchSecrets, node: Node) -> None:
    if kept.is_spectator:
        return
    before = replace(kept)
    if node.mesh:
        kept.addresses, kept.reach = node.mesh.roll_call.addresses(), node.mesh.station.reach
    kept.has_revealed_seed |= node.replica.voter in node.replica.match.seeds
    if node.conclusion and node.conclusion != kept.progress:
        kept.progress = node.conclusion
        kept.winners = tuple(winners(node.replica.match.state)) if node.conclusion == "finished" else ()
    if kept != before:
        # All of this is a convenience. What safety needs was stored before the genesis was signed.
        with suppress(StorageTrouble):
            home.keep_secrets(match_id, kept)
