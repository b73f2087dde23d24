"""What a player can do. Tags and field order are part of the match file format."""

from typing import Literal

from msgspec import Struct

NamedCard = tuple[int, str]
"""A handle, and the good that its holder says it shows."""


class _Action(Struct, frozen=True, array_like=True, forbid_unknown_fields=True, gc=False):
    pass


class Discard(_Action, frozen=True, tag="discard"):
    handle: int


class Buy(_Action, frozen=True, tag="buy"):
    source: Literal["deck", "pirates"]


class Offer(_Action, frozen=True, tag="offer"):
    to: int | None
    """A seat, or None to ask the table."""
    gives: tuple[NamedCard, ...] = ()
    wants: tuple[str, ...] = ()
    ducati: int = 0
    """Paid by the one who offers or, if negative, asked for."""


class Counter(_Action, frozen=True, tag="counter"):
    gives: tuple[NamedCard, ...] = ()
    wants: tuple[str, ...] = ()
    ducati: int = 0


class Accept(_Action, frozen=True, tag="accept"):
    handles: tuple[int, ...] = ()
    """One for each good wanted, in the same order."""


class Decline(_Action, frozen=True, tag="decline"):
    """Turn down an offer, or a Compass."""


class Play(_Action, frozen=True, tag="play"):
    handles: tuple[int, ...]


class Sail(_Action, frozen=True, tag="sail"):
    path: tuple[str, ...]
    """The places entered, in order. Empty to lie still."""


class Jump(_Action, frozen=True, tag="jump"):
    harbor: str


class Stow(_Action, frozen=True, tag="stow"):
    cards: tuple[int, ...]
    """The numbers of the played cards. The last goes on top."""


class MoveSailor(_Action, frozen=True, tag="move"):
    sailor: str
    post: str


class Fire(_Action, frozen=True, tag="fire"):
    node: str
    target: int | str
    """A rival's seat, or a corsair's name."""


class Study(_Action, frozen=True, tag="study"):
    sailor: str


class Refit(_Action, frozen=True, tag="refit"):
    sailor: str
    upgrade: str
    slot: str
    """"1" to "6" for an Improvement; "port", "ends" or "starboard" for a gun."""


class Hire(_Action, frozen=True, tag="hire"):
    sailor: str
    recruit: str


class Sell(_Action, frozen=True, tag="sell"):
    sailor: str
    treasures: tuple[str, ...]


class Ferry(_Action, frozen=True, tag="ferry"):
    sailor: str
    passenger: str
    berth: str


class Listen(_Action, frozen=True, tag="listen"):
    """Take a Story at the Quay."""

    sailor: str
    story: str


class Appoint(_Action, frozen=True, tag="captain"):
    captain: str


TradingAction = Discard | Buy | Offer | Counter | Accept | Decline | Play | Sail | Jump | Stow
PortAction = Study | Refit | Hire | Sell | Ferry | Listen
Action = TradingAction | MoveSailor | Fire | PortAction | Appoint
