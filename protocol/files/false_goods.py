"""Finding goods that were named falsely in a trade.

Nobody can check a hidden card while it is offered, and a declined offer is never put to the proof. The seeds
show afterwards what each card was. A lie that they reveal is reported, and changes no result.
"""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from engine.actions import NamedCard
from engine.events import Offered, Traded
from protocol.errors import ProtocolError
from protocol.files.match_file import MatchFile, Note
from protocol.history.lockstep import Applied
from protocol.history.match import Match
from protocol.history.messages import Seed


class FalseGood(Struct, frozen=True):
    seat: int
    position: int
    named: str
    shown: str


class GoodsAudit:
    """Follows a match as it is replayed, through the eyes of every seat whose seed is in the file."""

    def __init__(self, match: Match, file: MatchFile) -> None:
        self._match = match
        self._seeds = _claimed_seeds(match, file)
        self._eyes = {seat: match.lockstep.dealer.eyes(seat, seed) for seat, seed in self._seeds.items()}
        self._found: list[tuple[int, FalseGood]] = []

    def follow(self, applied: Applied) -> None:
        for event in applied.events:
            if isinstance(event, Offered):
                self._compare(applied, event.gives, namer=event.seat, holder=event.seat)
            elif isinstance(event, Traded):
                self._compare(applied, event.got, namer=event.partner, holder=event.seat)

    def findings(self) -> tuple[FalseGood, ...]:
        """Only what was seen with a seed that proved true."""
        dealer, is_open = self._match.lockstep.dealer, self._match.genesis.terms.deck == "seeded"
        return tuple(lie for seat, lie in self._found if is_open or dealer.was_used(seat, self._seeds[seat]))

    def _compare(self, applied: Applied, cards: Sequence[NamedCard], *, namer: int, holder: int) -> None:
        if cards and holder in self._eyes:
            known, faces = self._eyes[holder].known(applied.state), applied.state.content.cards
            for handle, named in cards:
                if handle in known and (shown := faces[known[handle]].good) != named:
                    self._found.append((holder, FalseGood(namer, applied.position, named, shown)))


def _claimed_seeds(match: Match, file: MatchFile) -> dict[int, bytes]:
    """A seeded deck is open to all, with no seed."""
    genesis = match.genesis
    if genesis.terms.deck == "seeded":
        return dict.fromkeys(range(len(genesis.seats)), b"")
    seeds = {}
    with suppress(ProtocolError):  # The replay reports it, with its position.
        for note in (record for record in file.records if isinstance(record, Note)):
            body = match.peek(note.message)
            if isinstance(body, Seed) and genesis.is_committed(body.seat, body.seed):
                seeds[body.seat] = body.seed
    return seeds
