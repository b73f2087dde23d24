"""What the engine asks of a dealer, and the inputs that are not a player's action.

A hidden card is a *handle*. Only a dealer knows which card *number* lies behind it.
"""

from typing import final

from msgspec import Struct


class Shuffle(Struct, frozen=True, gc=False):
    """Hide these card numbers, in random order, behind the handles 0, 1, 2..."""

    cards: tuple[int, ...]


class Deal(Struct, frozen=True, gc=False):
    """Show these handles to one seat. It may know one already, as its own discard."""

    seat: int
    handles: tuple[int, ...]


class Transfer(Struct, frozen=True, gc=False):
    giver: int
    receiver: int
    handle: int
    good: str
    """What the giver says that it is."""


class Give(Struct, frozen=True, gc=False):
    """Pass cards between hands, all or none."""

    transfers: tuple[Transfer, ...]


class Reveal(Struct, frozen=True, gc=False):
    """Show everyone these handles from a seat's hand. The answer is their card numbers."""

    seat: int
    handles: tuple[int, ...]


class Roll(Struct, frozen=True, gc=False):
    """Roll one die for each entry. A die of n sides answers 0 to n - 1."""

    sides: tuple[int, ...]


class Rebuild(Struct, frozen=True, gc=False):
    """Go on without those who left.

    `pool` is every card number whose face is not public. The handles in `hands` keep their cards.
    The rest of the pool is hidden, in random order, behind new handles that count up from
    `first_handle`, and all other handles lapse.
    """

    pool: tuple[int, ...]
    hands: tuple[tuple[int, ...], ...]
    """By seat. A leaver's is empty."""
    first_handle: int


DealerRequest = Shuffle | Deal | Give | Reveal | Roll | Rebuild


@final
class Answer(Struct, frozen=True, gc=False):
    """The dealer has done as asked. Only `Reveal` and `Roll` have values."""

    values: tuple[int, ...] = ()


@final
class Leave(Struct, frozen=True, gc=False):
    """These seats leave the game together. Legal at every wait."""

    seats: tuple[int, ...]
