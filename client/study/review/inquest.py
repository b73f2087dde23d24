"""A game under review, and the judgements that have come in so far."""

from collections.abc import Callable, Sequence
from pathlib import Path

from client.console.replay import STILL_UNDER_WAY, people_of
from client.errors import BadInput, Failure
from client.frontend import MatchScene, Person
from client.situation import Situation, relabelled
from client.storage.match_files import checking, read_match
from client.system.workers import work_through
from engine.review.findings import MOST_FINDINGS, Finding, findings
from engine.review.history import History
from engine.review.judging import Judgement, judge, suspicion
from engine.review.ledger import ledgers
from engine.view import View
from protocol.files.replay import history, replay
from protocol.history.genesis import read_genesis
from protocol.text import inert


class Inquest:
    """One seat's game under review: every ledger, that seat's decisions, and what is judged of them."""

    def __init__(self, people: Sequence[Person], game: History, seat: int) -> None:
        self.people, self.game, self.seat = tuple(people), game, seat
        self.moments = list(game.moments_of(seat))
        self.ledgers = ledgers(game)
        self.judged: dict[int, Judgement] = {}

    @property
    def is_complete(self) -> bool:
        return len(self.judged) == len(self.moments)

    def mistakes(self) -> list[Finding]:
        return findings(self.moments, self.judged)

    def costliest(self) -> list[Finding]:
        return self.mistakes()[:MOST_FINDINGS]

    def scene(self, index: int | None = None) -> MatchScene:
        """At the decision with that index, or else at the end."""
        if index is None:
            last = self.moments[-1].after if self.moments else None
            known = last.known if last and last.me.hand == self.game.end.players[self.seat].hand else {}
            return MatchScene(
                self.people, View(self.game.end, self.seat, known), self.seat, len(self.moments)
            )
        return MatchScene(self.people, self.moments[index].before, self.seat, index, your_move=True)

    def situation(self, index: int | None = None) -> Situation:
        scene = self.scene(index)
        assert scene.view
        return Situation(scene, relabelled({}, scene.view))

    async def judge_the_rest(self, take: Callable[[int, Judgement], None]) -> None:
        """The likeliest mistakes first."""
        rest = [index for index in range(len(self.moments)) if index not in self.judged]
        rest.sort(key=lambda index: -suspicion(self.moments[index]))
        await work_through(
            judge, [self.moments[index] for index in rest], lambda n, found: take(rest[n], found)
        )


def open_inquest(path: Path, seat: int | None, own_key: bytes = b"") -> Inquest:
    """With no `seat`, it is that of `own_key`, or else the first."""
    file = read_match(path)
    with checking(path):
        played = replay(file)
    if not played.frames:
        raise Failure(f"{inert(str(path))} holds no moves: the match stopped during set-up.")
    if not played.is_open_to_study:
        raise Failure(STILL_UNDER_WAY)
    if seat is None:
        seat = read_genesis(file.genesis.body).seat_of(own_key) or 0
    if seat >= len(played.names):
        raise BadInput(f"That match has the seats 0 to {len(played.names) - 1}.")
    return Inquest(people_of(played), history(played), seat)
