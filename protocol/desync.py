"""The report that is made when peers with one ledger hold different states."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from engine.facts import facts
from engine.state import State
from protocol.ledger import Page
from protocol.text import inert

MAX_VALUE_CHARACTERS = 200


class Desync(Struct, frozen=True):
    turn: int
    seats: tuple[int, ...]
    """Those whose state differs from the one computed here."""
    difference: str | None
    """The first fact that differs, once one of those seats has sent its facts."""

    def describe(self, names: tuple[str, ...]) -> str:
        others = ", ".join(names[seat] for seat in self.seats)
        detail = f": {self.difference}" if self.difference else ""
        return f"In turn {self.turn}, {others} computed a different game state{detail}."


def packed_facts(state: State) -> bytes:
    """The bytes whose SHA-256 is the state hash. They name handles, and no hidden face."""
    return msgspec.msgpack.encode(facts(state))


def find_desync(page: Page, state: State) -> Desync | None:
    theirs = [
        message.body
        for message in page.testimonies.values()
        if sha256(message.body.facts).digest() != page.state_hash
    ]
    seats = {seat for seat, message in page.moves.items() if page.disagrees(message.body)}
    seats |= {testimony.seat for testimony in theirs}
    if not seats:
        return None
    difference = _first_difference(packed_facts(state), theirs[0].facts) if theirs else None
    return Desync(state.turn, tuple(sorted(seats)), difference)


def _first_difference(our_bytes: bytes, their_bytes: bytes) -> str:
    try:
        ours, theirs = (
            dict(msgspec.msgpack.decode(data, type=list[tuple[str, object]]))
            for data in (our_bytes, their_bytes)
        )
        for name in sorted(ours | theirs):
            if ours.get(name) != theirs.get(name):
                here, there = (_shown(side.get(name, "nothing")) for side in (ours, theirs))
                return f"{_shown(name)} is {here} here and {there} there"
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError):
        pass
    return "their list of facts is malformed"


def _shown(value: object) -> str:
    return inert(str(value)[:MAX_VALUE_CHARACTERS])
