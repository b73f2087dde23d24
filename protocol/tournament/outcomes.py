"""From a verdict on a match file to the places that count."""

from collections.abc import Collection, Sequence

from msgspec import UNSET

from protocol.files.verification import Verdict
from protocol.tournament.records import Outcome, TournamentError


def outcome_of(verdict: Verdict) -> Outcome:
    if verdict.status == "invalid" or verdict.status == "unfinished":
        raise TournamentError(
            "it stops before the end, and holds no claim. Its players can `resume` the match, or one of "
            "them can `claim` it"
        )
    return Outcome(
        status=verdict.status,
        match=verdict.match_id.hex(),
        head=verdict.head.hex(),
        scores=verdict.scores,
        places=verdict.places,
        left=tuple(sorted(verdict.left)),
        dropped=tuple(sorted(removal.seat for removal in verdict.removals if removal.cause == "dropped")),
        cheats=verdict.cheats,
        payments=verdict.payments,
        flagged=verdict.flagged or UNSET,
    )


def check_outcome(outcome: Outcome, size: int) -> None:
    """Only the match file can show that an outcome is true. This shows that it can be scored."""
    scored = size if outcome.status == "finished" else 0
    named = [*outcome.left, *outcome.dropped, *outcome.cheats, *(outcome.flagged or ())]
    named += [seat for payer, payee, _ in outcome.payments for seat in (payer, payee)]
    is_complete = len(outcome.scores) == len(outcome.places) == scored
    if not is_complete or any(seat >= size for seat in named) or any(p > size for p in outcome.places):
        raise TournamentError(f"its outcome is not that of a table of {size}")


def final_places(outcome: Outcome, size: int, against: Collection[int]) -> tuple[int, ...]:
    """A cheat ranks last. With no finish, those who stayed tie, above the silent, above those who left."""
    places: Sequence[int] = outcome.places or [
        3 if seat in outcome.left else 2 if seat in against else 1 for seat in range(size)
    ]
    faults = [(seat in outcome.cheats, place) for seat, place in enumerate(places)]
    return tuple(1 + sum(other < own for other in faults) for own in faults)
