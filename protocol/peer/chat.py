"""Chat and presence: signed and rate-limited, and never on the ledger."""

from protocol.history.match import Match
from protocol.history.messages import Chat, Presence, Signed, authenticate, sign
from protocol.identity import Identity
from protocol.peer.chat_log import FIRST_SERIAL
from protocol.rate_limit import TokenBucket

CHAT_BURST = 8
CHATS_A_SECOND = 1.0
PRESENCE_BURST = 20
PRESENCES_A_SECOND = 4.0


def first_serial_of(run: int) -> int:
    """For the presence that a seat signs when it has been started so many times. A run has room for years."""
    return FIRST_SERIAL + run * 2**26


class ChatLimiter:
    """Lets each seat's chat and presence through once, in order, and no faster than the limits."""

    def __init__(self, match: Match, first_serial: int) -> None:
        """`first_serial` should exceed all that an earlier run signed: see `first_serial_of`."""
        self._genesis = match.genesis
        self.serial = first_serial
        seats = range(len(match.genesis.seats))
        self._buckets = {
            **{(Chat.__name__, seat): TokenBucket(CHAT_BURST, CHATS_A_SECOND) for seat in seats},
            **{(Presence.__name__, seat): TokenBucket(PRESENCE_BURST, PRESENCES_A_SECOND) for seat in seats},
        }
        self._latest: dict[tuple[str, int], int] = {}

    def sign(self, identity: Identity, body: Chat | Presence, now: float) -> Signed | None:
        """Sign a body that bears `serial`, unless the peers would refuse it as too soon."""
        self.serial += 1
        return sign(identity, body) if self._let_through(body, now) else None

    def admit(self, body: Chat | Presence, signed: Signed, now: float) -> bool:
        channel = (type(body).__name__, body.seat)
        is_old = channel in self._latest and body.serial <= self._latest[channel]
        if is_old or self._buckets[channel].wait_for(1, now):
            return False
        authenticate(self._genesis, body, signed)
        return self._let_through(body, now)

    def _let_through(self, body: Chat | Presence, now: float) -> bool:
        channel = (type(body).__name__, body.seat)
        self._latest[channel] = body.serial
        return self._buckets[channel].allows(now)
