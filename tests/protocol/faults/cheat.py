"""A modified client. It plays by the rules inside, and tampers with what it sends."""

from msgspec.structs import replace

from protocol.exchange.frames import Gossip, as_gossip
from protocol.history.messages import Move, Signed, Vote, sign
from tests.protocol.faults.machine import Machine

TRICKS = ("illegal move", "wrong hash", "two moves", "both answers", "forgery", "replay", "whisper")


class Cheat(Machine):
    is_honest = False

    def __init__(self, world, runner, credentials):
        super().__init__(world, runner, credentials)
        self.trick = world.random.choice(TRICKS)
        self._from_position = world.random.randrange(40)
        self._victims = {peer for peer in range(5) if world.random.random() < 0.5}
        self._seen = []

    @property
    def is_silent(self):
        """After a lie, its own ledger no longer fits the others'."""
        return super().is_silent or self.trick in ("illegal move", "wrong hash", "two moves", "both answers")

    def send(self, peer, frame):
        if not isinstance(frame, Gossip):
            super().send(peer, frame)
            return
        told = [lie for item in (*frame.messages, *frame.pairs) for lie in self._tamper(peer, item)]
        self.world.checker.cheat_sent(told)
        for gossip in as_gossip(told):
            super().send(peer, gossip)

    def _tamper(self, peer, item):
        match, random = self.replica.match, self.world.random
        body = match.peek(item) if isinstance(item, Signed) else None
        if not isinstance(body, Move | Vote) or body.position < self._from_position:
            return [item]
        self._seen.append(item)
        seat = self.replica.seats.get(body.seat)
        is_own_move = seat and isinstance(body, Move)
        is_tempted = self.world.is_faulty and peer in self._victims
        match self.trick:
            case "illegal move" if is_own_move:
                return [sign(seat.identity, replace(body, payload=b"\x92\xa4play\x91\xcd\x7f\xff"))]
            case "wrong hash" if is_own_move:
                return [sign(seat.identity, replace(body, state_hash=bytes(32)))]
            case "two moves" if is_own_move and is_tempted and body.position < self._from_position + 10:
                return [sign(seat.identity, replace(body, kind="resign", payload=b""))]
            case "both answers" if seat and isinstance(body, Vote) and is_tempted:
                return [sign(seat.identity, replace(body, yes=not body.yes))]
            case "forgery" if not seat and isinstance(body, Move) and is_tempted:
                mine = self.replica.seats[self.runner].identity
                return [
                    sign(mine, replace(body, kind="resign", payload=b"")),
                    Signed(random.randbytes(40), bytes(64)),
                ]
            case "replay" if is_tempted:
                return [random.choice(self._seen), item, random.choice(self._seen)]
            case "whisper" if is_tempted:
                return []
        return [item]
