"""The options that say how this machine plays."""

from typing import TYPE_CHECKING

from msgspec import Struct

from client.errors import BadInput
from protocol.history.genesis import Terms

if TYPE_CHECKING:
    from protocol.tournament.records import Charter


class PlayOptions(Struct, frozen=True):
    """None of these is agreed with the table, and each can differ every time that a match is resumed."""

    autoplay: str | None = None
    pace: float = 0.0
    drop_after: float | None = None
    stays_after_end: bool = True
    """Whether the match stays open for talk once it has ended, until the player goes."""
    has_curtain: bool = False
    """Whether people who share the keyboard are kept from seeing each other's cards."""

    @property
    def is_unattended(self) -> bool:
        return self.autoplay is not None or not self.stays_after_end

    def check_allowed(self, terms: "Terms | Charter") -> None:
        if self.autoplay and not terms.allows_assistance:
            raise BadInput("This tournament allows no bots, so leave out --autoplay.")
