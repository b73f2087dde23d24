"""Checking a match file, and reading its decisions."""

from os import PathLike
from pathlib import Path

from msgspec import Struct

from client.library.view import View
from engine.actions import Action
from p2p.disk.durable import read_bounded
from protocol.errors import ProtocolError, TooNew
from protocol.files import verification
from protocol.files.match_file import MAX_FILE_BYTES, read_match_file
from protocol.files.replay import history, replay


class MatchFileError(ValueError):
    """A match file cannot be used. The message says why."""


class Verdict(Struct, frozen=True):
    """As `saltledger verify --json` gives it. Only a finished match has scores and winners."""

    status: verification.Status
    """`finished`, `unfinished`, `claimed`, `halted` or `invalid`."""
    reason: str
    hash: str
    scores: list[int]
    winners: list[int]


class Match(Struct, frozen=True):
    """A sound match file."""

    rules: str
    names: list[str]
    verdict: Verdict
    decisions: list[tuple[View, Action]]
    """In order, each as its seat saw it. Undone moves are left out, as are seats that stayed sealed."""


def verify(path: str | PathLike[str]) -> Verdict:
    """Check every signature, proof, rule and hash. A false or damaged file is `invalid`.

    Raises `OSError` if the file cannot be read, and `MatchFileError` if it is from a later release.
    """
    return _verdict_on(read_bounded(Path(path), MAX_FILE_BYTES), path)


def read_match(path: str | PathLike[str]) -> Match:
    """Check a match file as `verify` does, and read its decisions.

    It also raises `MatchFileError` if the file is invalid, or if other people may still be playing it.
    """
    data = read_bounded(Path(path), MAX_FILE_BYTES)
    verdict = _verdict_on(data, path)
    if verdict.status == "invalid":
        raise MatchFileError(f"Cannot open {path}. {verdict.reason}")
    try:
        played = replay(read_match_file(data))
    except ProtocolError as error:
        raise MatchFileError(f"Cannot open {path}: {error}.") from error
    if not played.is_open_to_study:
        raise MatchFileError(f"Cannot open {path}: other people may still be playing that match.")
    moments = history(played).moments if played.frames else ()
    decisions = [(View(moment.before), moment.action) for moment in moments]
    return Match(played.last_state.rules.name, list(played.names), verdict, decisions)


def _verdict_on(data: bytes, path: object) -> Verdict:
    try:
        found = verification.verify(data)
    except TooNew as error:
        raise MatchFileError(f"Cannot open {path}. {error}") from error
    reason = " ".join((found.reason, *found.incidents))
    return Verdict(found.status, reason, found.state_hash.hex(), list(found.scores), list(found.winners))
