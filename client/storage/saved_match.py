"""What the data folder keeps about one match, beside the match file. Every field's name is a format."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from client.storage.match_files import holds_match
from p2p.local.config import NetworkConfig
from protocol.address import Address
from protocol.encoding import Hash
from protocol.versions import FIRST_FORMAT, RELEASE

_Format = Annotated[int, Meta(ge=FIRST_FORMAT)]
MatchStatus = Literal["unfinished", "finished", "dropped", "left", "halted"]


class Stored(Struct, kw_only=True):
    """What every JSON file in the data folder begins with. A reader ignores fields that it does not know."""

    format: _Format
    release: str = RELEASE


class _StoredNetwork(Struct, frozen=True):
    listen: Address | None
    may_move: bool = False
    advertise: tuple[Address, ...] = ()
    open_port: bool = False
    relay: Address | None = None
    spare_relays: tuple[Address, ...] = ()
    mailboxes: tuple[str, ...] = ()


class SavedMatch(Stored, kw_only=True):
    """A player's way back to a match. A spectator has none."""

    format: _Format = FIRST_FORMAT

    # What the seat cannot play safely without.
    match_secret: Hash
    file: str = ""
    bots: dict[str, str] = {}
    """The level of each bot that this machine runs, by name."""
    has_revealed_seed: bool = False

    # How to find the others again.
    invite_secret: bytes = b""
    reach: _StoredNetwork | None = None
    addresses: dict[int, tuple[Address, ...]] = {}

    # Copied from the match file, so that listing matches need not replay them.
    rules: str = ""
    names: tuple[str, ...] = ()
    progress: MatchStatus = "unfinished"
    winners: tuple[int, ...] = ()

    @property
    def network(self) -> NetworkConfig | None:
        """None for an offline match."""
        if not (old := self.reach):
            return None
        relays = (old.relay, *old.spare_relays) if old.relay else ()
        return NetworkConfig(old.listen, old.may_move, old.advertise, old.open_port, relays, old.mailboxes)

    @network.setter
    def network(self, new: NetworkConfig) -> None:
        first = new.relays[0] if new.relays else None
        self.reach = _StoredNetwork(
            new.listen, new.may_move, new.advertise, new.open_port, first, new.relays[1:], new.mailboxes
        )

    @property
    def outcome(self) -> str:
        winners = " and ".join(self.names[seat] for seat in self.winners)
        return f"won by {winners}" if winners else self.progress

    def has_file(self, match_id: bytes) -> bool:
        return bool(self.file) and holds_match(Path(self.file), match_id)


def new_secrets() -> SavedMatch:
    return SavedMatch(match_secret=secrets.token_bytes(32))
