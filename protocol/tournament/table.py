"""One attempt at one table: the files that came in for it, and what the organiser ruled."""

from typing import Literal

from msgspec import UNSET

from protocol.history.genesis import Clock, Fixture, Terms
from protocol.lobby import Reservation
from protocol.tournament.outcomes import check_outcome, final_places
from protocol.tournament.records import (
    AlreadyRecorded,
    Outcome,
    Ruling,
    SeatedTable,
    Seating,
    Submission,
    TournamentError,
)
from protocol.tournament.standings import Result

MAX_FILES_A_TABLE = 20

TableStatus = Literal["playing", "disputed", "settled", "void", "dissolved"]


def reservation_for(seating: Seating, seated: SeatedTable) -> Reservation:
    fixture = Fixture(
        bytes.fromhex(seating.tournament),
        seating.round,
        seated.table,
        seated.attempt,
        seating.allows_assistance,
    )
    players = tuple((player.name, bytes.fromhex(player.key)) for player in seated.players)
    terms = Terms(seating.rules, "sealed", None, fixture, Clock(*seating.clock) if seating.clock else UNSET)
    return Reservation(terms, players, bytes.fromhex(seating.content))


class Table:
    """One table of one round: who sits there, the matches handed in for it, and any ruling on them."""

    def __init__(self, seating: Seating, seated: SeatedTable) -> None:
        self.seating = seating
        self.round = seating.round
        self.number = seated.table
        self.attempt = seated.attempt
        self.names = tuple(player.name for player in seated.players)
        self.keys = tuple(player.key for player in seated.players)
        """As they are now. The `reservation` has those with which the players were seated."""
        self.reservation = reservation_for(seating, seated)
        self.status: TableStatus = "playing"
        self.submissions: dict[int, Submission] = {}
        """By the number of the record."""
        self.ruling: Ruling | None = None
        self._counted: int | None = None
        self._against: list[int] = []

    def __str__(self) -> str:
        return f"round {self.round}, table {self.number}" + (
            f", attempt {self.attempt}" if self.attempt > 1 else ""
        )

    @property
    def place(self) -> tuple[int, int, int]:
        return self.round, self.number, self.attempt

    @property
    def label(self) -> str:
        """How people name the table: "2.3" is the third table of round 2."""
        return f"{self.round}.{self.number}"

    @property
    def is_open(self) -> bool:
        return self.status in ("playing", "disputed")

    @property
    def outcome(self) -> Outcome | None:
        """The one that counts."""
        is_settled = self.status == "settled"
        return self.submissions[self._counted].outcome if is_settled and self._counted else None

    @property
    def result(self) -> Result | None:
        if (outcome := self.outcome) is None:
            return None
        places = final_places(outcome, len(self.keys), self._against)
        return Result(
            self.keys, places, outcome.scores, frozenset((*outcome.left, *outcome.cheats, *self._against))
        )

    def submit(self, number: int, submission: Submission) -> None:
        outcome = submission.outcome
        check_outcome(outcome, len(self.keys))
        for earlier_number, earlier in self.submissions.items():
            # Two players' claims against each other have one outcome, and yet both are evidence.
            if earlier.sha256 == submission.sha256 or (
                earlier.outcome == outcome and outcome.status != "claimed"
            ):
                raise AlreadyRecorded(
                    f"this match of {self} was already submitted, as file {earlier_number}", self.place
                )
            if _outranks(earlier.outcome, outcome):
                raise TournamentError(
                    f"this match of {self} went on to its end, as file {earlier_number} shows"
                )
        if self.status == "dissolved":
            raise TournamentError(f"it was played for {self}, which was called off to be seated again")
        if len(self.submissions) >= MAX_FILES_A_TABLE:
            raise TournamentError(f"{self} already has {MAX_FILES_A_TABLE} files, which is the limit")
        is_uncontested = all(_outranks(outcome, earlier.outcome) for earlier in self.submissions.values())
        is_clean = outcome.status == "finished" and not outcome.dropped
        self.status = "settled" if is_clean and is_uncontested and not self.ruling else "disputed"
        self.submissions[number], self._counted = submission, number

    def rule(self, ruling: Ruling) -> None:
        if self.status == "dissolved":
            raise TournamentError(f"{self} was already called off")
        if not ruling.reason.strip():
            raise TournamentError("a ruling needs a reason")
        if ruling.decision == "accept":
            self._check_acceptance(ruling)
        elif ruling.submission or ruling.against:
            raise TournamentError("only a ruling that accepts can name a file or a player")
        self.ruling, self._counted = ruling, ruling.submission
        self._against = [self.keys.index(key) for key in ruling.against]
        self.status = _AFTER_RULING[ruling.decision]

    def _check_acceptance(self, ruling: Ruling) -> None:
        if not self.submissions:
            raise TournamentError(f"{self} has no file to accept")
        if ruling.submission not in self.submissions:
            files = " or ".join(map(str, self.submissions))
            raise TournamentError(f"the file to accept for {self} must be named, as --file {files}")
        is_claim = self.submissions[ruling.submission].outcome.status == "claimed"
        if is_claim and not ruling.against:
            raise TournamentError(
                "that file is a claim, so the ruling must say, with --against, who fell silent"
            )
        if ruling.against and not is_claim:
            raise TournamentError("only a claim can be upheld against a player")
        if not set(ruling.against) < set(self.keys):
            raise TournamentError(f"a claim is upheld against some, but not all, of the players of {self}")


_AFTER_RULING: dict[str, TableStatus] = {"accept": "settled", "replay": "dissolved", "void": "void"}


def _outranks(outcome: Outcome, other: Outcome) -> bool:
    """A match that was finished outranks any claim or halt on the way there."""
    return outcome.match == other.match and outcome.status == "finished" and other.status != "finished"
