"""Chat between neighbours. It is flooded like the ledger's messages, and repaired in the same way.

Each peer says now and then which lines it has `Heard`, and is sent the rest in order, as `Talk`. A flooded
line that has overtaken an earlier one is let go, and comes again with it.
"""

from collections import deque

from protocol.errors import Malformed
from protocol.exchange.frames import Heard, Talk
from protocol.history.messages import Chat, Signed, sign
from protocol.peer.chat import CHAT_BURST, CHATS_A_SECOND
from protocol.peer.chat_log import KEPT_LINES, ChatLog
from protocol.peer.replica import Replica
from protocol.rate_limit import TokenBucket

REMINDER_SECONDS = 10.0


class TableTalk:
    """What is to be shown gathers in `fresh`, and what is to be flooded in `to_pass_on`."""

    def __init__(self, replica: Replica, stored: bytes) -> None:
        self.log = ChatLog(replica.match)
        self.log.restore(stored)
        self.fresh = [line.body for line in self.log.lines]
        self.to_pass_on: list[tuple[Signed, object]] = []
        self._replica = replica
        self._allowance = TokenBucket(CHAT_BURST, CHATS_A_SECOND)
        self._unsaid: deque[tuple[int, str, bool]] = deque()
        self._reminders: dict[bytes, float] = {}

    def say(self, seat: int, text: str, now: float, *, is_suggestion: bool) -> bool:
        """False if it is too soon after the last."""
        if len(self._unsaid) >= KEPT_LINES or not self._allowance.allows(now):
            return False
        self._unsaid.append((seat, text, is_suggestion))
        self.speak()
        return True

    def speak(self) -> None:
        """Not while the replica listens: a peer may hold lines of ours, whose numbers are used up."""
        while self._unsaid and not self._replica.is_listening_first:
            seat, text, is_suggestion = self._unsaid.popleft()
            body = Chat(self._replica.match.id, seat, self.log.next_serial(seat), text, is_suggestion)
            signed = sign(self._replica.seats[seat].identity, body)
            self.log.keep(body, signed)
            self._tell(body, signed, None)

    def forget(self, key: bytes) -> None:
        self._reminders.pop(key, None)

    def is_reminder_due(self, key: bytes, now: float) -> bool:
        if is_due := now >= self._reminders.get(key, now):
            self._reminders[key] = now + REMINDER_SECONDS
        return is_due

    def compare(self, theirs: Heard) -> Talk | None:
        lacking = self.log.lacking_from(theirs.held)
        return Talk(tuple(lacking)) if lacking else None

    def hear_flooded(self, key: bytes, body: Chat, signed: Signed, now: float, *, can_repair: bool) -> None:
        """A neighbour of release 1.0.0 cannot send a line again, so its lines are taken as they come."""
        if can_repair and not self.log.follows(body):
            self._reminders.pop(key, None)
        elif self.log.admit(body, signed, now):
            self._tell(body, signed, key)

    def hear_repair(self, key: bytes, talk: Talk, now: float) -> None:
        for signed in talk.lines:
            if not isinstance(body := self._replica.match.peek(signed), Chat):
                raise Malformed("what was sent as chat is none")
            if self.log.admit(body, signed, now):
                self._tell(body, signed, key)

    def _tell(self, body: Chat, signed: Signed, source: bytes | None) -> None:
        self.fresh.append(body)
        self.to_pass_on.append((signed, source))
