"""What the data folder keeps about one match, beside the match file. Every field's name is a format."""

import secrets
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from client.storage.match_files import holds_match
from client.storage.stored import Format, Stored
from engine.content.loading import MAX_PLAYERS
from engine.outcome import places, scores
from p2p.local.config import NetworkConfig
from p2p.local.public_servers import MAX_MAILBOXES
from protocol.address import Address, Addresses
from protocol.encoding import Hash, Natural
from protocol.history.genesis import Fixture
from protocol.history.match import Match
from protocol.identity import Key
from protocol.versions import FIRST_FORMAT

SHARED_FORMAT = 2
"""Of a match with `companions`, whose seats release 1.0.0 would leave unplayed."""
MatchStatus = Literal["unfinished", "finished", "dropped", "left", "halted"]


Help = Literal["", "hints", "bot"]


class Standing(Struct, frozen=True):
    key: Key
    is_bot: bool
    score: int
    place: int


def standings_in(match: Match) -> tuple[Standing, ...]:
    rows = zip(match.genesis.seats, scores(match.state), places(match.state), strict=True)
    return tuple(
        Standing(each.key, each.runner != seat, score, place)
        for seat, (each, score, place) in enumerate(rows)
    )


def fixture_name(fixture: Fixture) -> str:
    return f"{fixture.tournament.hex()} {fixture.round}.{fixture.table}.{fixture.attempt}"


class _StoredNetwork(Struct, frozen=True):
    listen: Address | None
    may_move: bool = False
    advertise: Addresses = ()
    open_port: bool = False
    relay: Address | None = None
    spare_relays: Addresses = ()
    mailboxes: Annotated[tuple[str, ...], Meta(max_length=MAX_MAILBOXES)] = ()


class SavedMatch(Stored, kw_only=True):
    """A player's way back to a match. A spectator has none."""

    format: Format = FIRST_FORMAT

    # What the seat cannot play safely without.
    match_secret: Hash
    file: str = ""
    bots: dict[str, str] = field(default_factory=dict)
    """The level of each bot that this machine runs, by name."""
    companions: Annotated[tuple[str, ...], Meta(max_length=MAX_PLAYERS)] = ()
    """The other people at this keyboard."""
    has_revealed_seed: bool = False
    is_resigning: bool = False
    is_unstarted: bool = False
    """The genesis is signed, and nothing else yet. So the seat can begin with no file."""
    runs: Annotated[int, Meta(ge=0, le=2**20)] = 0
    spent_ms: Annotated[dict[int, Natural], Meta(max_length=MAX_PLAYERS)] = field(default_factory=dict)
    """Of each own seat's clock."""
    is_adjourned: bool = False

    # How to find the others again.
    invite_secret: bytes = b""
    reach: _StoredNetwork | None = None
    addresses: Annotated[dict[int, Addresses], Meta(max_length=MAX_PLAYERS)] = field(default_factory=dict)
    table: str = ""
    """A guest's invite to the host, for when there is no file to name the others."""

    # What the match file cannot show.
    help: Help = ""
    """The most that the person has had. Release 1.0.0 did not note it."""
    daily: str = ""
    """The date, if it is a day's voyage."""

    # Copied from the match file, so that listing matches need not replay them.
    rules: str = ""
    fixture: str = ""
    """Of a tournament's match, as `fixture_name` gives it."""
    names: Annotated[tuple[str, ...], Meta(max_length=MAX_PLAYERS)] = ()
    progress: MatchStatus = "unfinished"
    winners: tuple[int, ...] = ()
    standings: Annotated[tuple[Standing, ...], Meta(max_length=MAX_PLAYERS)] = ()
    """By seat, once it is over here."""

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
        winners = " and ".join(name for seat, name in enumerate(self.names) if seat in self.winners)
        if self.progress != "finished":
            return self.progress
        return f"won by {winners}" if winners else "lost by all"

    @property
    def is_over(self) -> bool:
        """With a result for this seat."""
        return self.progress not in ("unfinished", "halted")

    @property
    def scores(self) -> list[int]:
        return [standing.score for standing in self.standings] if self.progress == "finished" else []

    @property
    def company(self) -> str:
        """The names, with the scores if it is finished."""
        scored = [f"{name} {score}" for name, score in zip(self.names, self.scores, strict=False)]
        return ", ".join(scored or self.names)

    @property
    def kind(self) -> str:
        return f"{self.rules} of {self.daily}" if self.daily else self.rules

    @property
    def title(self) -> str:
        return f"{self.kind}: {self.company}" if self.names else "a match that was starting"

    def has_file(self, match_id: bytes) -> bool:
        return bool(self.file) and holds_match(Path(self.file), match_id)


def new_secrets() -> SavedMatch:
    return SavedMatch(match_secret=secrets.token_bytes(32))
