"""What can be wrong with bytes that came from elsewhere."""

from protocol.versions import RELEASE


class ProtocolError(Exception):
    """A peer or a file broke the protocol. Our own mistakes are never one of these."""


class Malformed(ProtocolError):
    """The bytes are not what they claim to be."""


class OtherMatch(Malformed):
    """It belongs to another match, as the last words of one game can when the next has begun."""


class Forged(ProtocolError):
    """A signature does not fit."""


class BadContribution(ProtocolError):
    """A seat's part in a card operation is false, which forfeits the match."""


class TooNew(ProtocolError):
    """A later release wrote this, so this one can call it neither sound nor false."""


class FormatTooNew(TooNew):
    def __init__(self, what: str, version: int, release: str, known: int) -> None:
        super().__init__(
            f"{what} is in format {version}, from Saltledger {release[:20]!r}, but this is Saltledger "
            f"{RELEASE}, which reads up to format {known}. Upgrade to open it."
        )


class RulesTooNew(TooNew):
    def __init__(self, rules: str, release: str) -> None:
        super().__init__(
            f"This match uses the rules {rules!r}, from Saltledger {release!r}, but this is Saltledger "
            f"{RELEASE}, which does not know them. Upgrade to open it."
        )
