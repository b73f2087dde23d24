"""The verdict on a match file, from its bytes alone."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine import outcome
from engine.events import Traded
from protocol.errors import ProtocolError, TooNew
from protocol.files.false_goods import FalseGood, GoodsAudit
from protocol.files.match_file import replay_records, scan_match_file
from protocol.files.released_content import release_of
from protocol.history.desync import find_desync
from protocol.history.genesis import Genesis
from protocol.history.lockstep import Removal
from protocol.history.match import Match
from protocol.history.messages import Move, Vote

Status = Literal["finished", "unfinished", "claimed", "halted", "invalid"]


class Verdict(Struct, frozen=True):
    """Only a finished match has scores, winners and places."""

    status: Status
    reason: str
    genesis: Genesis | None = None
    match_id: bytes = b""
    head: bytes = b""
    """The hash of the last entry, which stands for the whole ledger."""
    state_hash: bytes = b""
    turn: int = 0
    scores: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    cheats: tuple[int, ...] = ()
    removals: tuple[Removal, ...] = ()
    incidents: tuple[str, ...] = ()
    """Who left or cheated, and on what evidence."""
    payments: tuple[tuple[int, int, int], ...] = ()
    """Payer, payee and the net Ducati that passed between them in trades."""
    is_audited: bool = False
    """Whether every hand can be shown: always with a seeded deck, and with a sealed one given all seeds."""
    false_goods: tuple[FalseGood, ...] = ()
    """Lies about hidden cards that came out only afterwards. They are among the incidents."""
    content_release: str | None = None
    """The release whose cards and map the match used. None if they are the table's own, or a later one's."""
    played_out: tuple[int, ...] = ()
    """The scores, if the last move was made but not every seat has signed the result."""
    flagged: tuple[int, ...] = ()
    """The seats whose own clients said that their time had run out."""


def verify(data: bytes) -> Verdict:
    """Check every signature, proof, rule and hash. Raises only `TooNew`."""
    try:
        file = scan_match_file(data)
        match = Match(file.genesis)
        paid: dict[tuple[int, int], int] = {}
        audit = GoodsAudit(match, file)
        for applied in replay_records(match, file.records):
            audit.follow(applied)
            for trade in applied.events:
                if isinstance(trade, Traded):
                    paid[trade.seat, trade.partner] = paid.get((trade.seat, trade.partner), 0) + trade.ducati
                    paid[trade.partner, trade.seat] = -paid[trade.seat, trade.partner]
    except TooNew:
        raise
    except ProtocolError as error:
        return Verdict("invalid", f"This file cannot be trusted: {error}.")
    except Exception as error:  # A file brings its own cards and map, and must not stop a check of many.
        return Verdict("invalid", f"This file cannot be checked: it leads to {error!a:.200}.")
    payments = tuple(sorted((payer, payee, net) for (payer, payee), net in paid.items() if net > 0))
    verdict, lies = judge(match, is_torn=file.is_torn, payments=payments), audit.findings()
    return replace(verdict, false_goods=lies, incidents=(*verdict.incidents, *_describe_lies(match, lies)))


def judge(match: Match, *, is_torn: bool = False, payments: tuple[tuple[int, int, int], ...] = ()) -> Verdict:
    status, reason = _status(match, is_torn)
    state, is_finished = match.state, status == "finished"
    forfeits = {seat for seat, removal in match.removals.items() if removal.cause == "forfeited"}
    return Verdict(
        status=status,
        reason=reason,
        genesis=match.genesis,
        match_id=match.id,
        head=match.page.previous,
        state_hash=match.page.state_hash,
        turn=state.turn,
        scores=tuple(outcome.scores(state)) if is_finished else (),
        winners=tuple(outcome.winners(state)) if is_finished else (),
        places=tuple(outcome.places(state)) if is_finished else (),
        left=tuple(outcome.leavers(state)),
        cheats=tuple(sorted(forfeits | match.double_signings.keys())),
        removals=tuple(match.removals.values()),
        incidents=tuple(_incidents(match)),
        payments=payments,
        is_audited=_is_audited(match),
        content_release=release_of(match.genesis.content),
        played_out=tuple(outcome.scores(state)) if _is_played_out(match) else (),
        flagged=tuple(sorted(match.lockstep.flagged)),
    )


def _is_played_out(match: Match) -> bool:
    return match.state.over and not match.is_finished and not match.is_halted


def _played_out_note(match: Match) -> str:
    names, totals = match.genesis.names, outcome.scores(match.state)
    standing = ", ".join(f"{names[seat]} {totals[seat]}" for seat in match.state.staying_from(0))
    unsigned = ", ".join(names[seat] for seat in match.page.silent())
    return f" The game was played out: {standing}." + (
        f" {unsigned} did not sign the result." if unsigned else ""
    )


def _is_audited(match: Match) -> bool:
    return match.genesis.terms.deck == "seeded" or len(true_seeds(match)) == len(match.genesis.seats)


def true_seeds(match: Match) -> dict[int, bytes]:
    revealed = {seat: message.body.seed for seat, message in match.seeds.items()}
    return {seat: seed for seat, seed in revealed.items() if match.lockstep.dealer.was_used(seat, seed)}


def _status(match: Match, is_torn: bool) -> tuple[Status, str]:
    names = match.genesis.names
    if match.is_halted:
        cheats = ", ".join(names[seat] for seat in sorted(match.double_signings))
        return "halted", f"The match halted with no winner, because {cheats} signed twice and ranks last."
    if is_torn:
        return "unfinished", "The file ends in the middle of a record: it was cut short or changed."
    if match.is_finished:
        note = "" if _is_audited(match) else " It is unaudited: not every seat revealed its true seed."
        return "finished", f"Every seat that stayed signed the result.{note}"
    desync = find_desync(match)
    note = f" {desync.describe(names)} The rules give the state here." if desync else ""
    note += _played_out_note(match) if _is_played_out(match) else ""
    for seat, claim in match.claims.items():
        silent = ", ".join(names[other] for other in claim.body.silent if other < len(names))
        return (
            "claimed",
            f"{names[seat]} claims that {silent} stopped answering. A claim is not a result.{note}",
        )
    awaited = "all have signed" if match.state.over else "the end"
    return "unfinished", f"The file is sound, but stops in turn {match.state.turn}, before {awaited}.{note}"


def _describe_vote(match: Match, vote: Move | Vote) -> str:
    name = match.genesis.names[vote.seat]
    if not (isinstance(vote, Vote) and (grounds := vote.grounds)):
        return name
    seen = "online" if grounds.was_online else "offline"
    return f"{name} (who waited {grounds.waited_ms // 1000} s, and saw them {seen})"


def _describe_removal(match: Match, removal: Removal) -> str:
    names = match.genesis.names
    who, where = names[removal.seat], f"at position {removal.position}"
    match removal.cause:
        case "resigned":
            return f"{who} resigned {where}."
        case "forfeited":
            return (
                f"{who} cheated, and forfeited by the signed message {where}: {removal.detail.rstrip('.')}."
            )
        case "dropped":
            voters = ", ".join(
                _describe_vote(match, vote.body) for vote in match.pages[removal.position].entry
            )
            return f"{who} was dropped {where}, by the signed votes of {voters}."


def _incidents(match: Match) -> list[str]:
    return [_describe_removal(match, removal) for removal in match.removals.values()] + [
        f"{match.genesis.names[seat]} cheated, and {found.offence} at position {found.position}. "
        "Both messages are in the file."
        for seat, found in match.double_signings.items()
    ]


def _describe_lies(match: Match, lies: tuple[FalseGood, ...]) -> Iterator[str]:
    for seat, name in enumerate(match.genesis.names):
        if own := [lie for lie in lies if lie.seat == seat]:
            more = f", and named {len(own) - 1} more falsely" if len(own) > 1 else ""
            yield (
                f"{name} named a false good: {own[0].named} for a {own[0].shown} card, at position "
                f"{own[0].position}{more}. That changes no result."
            )
