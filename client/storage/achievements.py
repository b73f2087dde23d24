"""What is kept of games that leave no match file: medals, the results of practice, and lessons done."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from client.storage.stored import Stored, read_stored
from p2p.disk.durable import PRIVATE, write_durably
from protocol.versions import ACHIEVEMENTS_FORMAT, FIRST_FORMAT

MAX_PRACTICE_GAMES = 1000

Medal = Literal["bronze", "silver", "gold"]
MEDALS: tuple[Medal, ...] = ("bronze", "silver", "gold")


class PracticeGame(Struct, frozen=True):
    rules: str
    against: str
    score: int
    is_won: bool


class Achievements(Stored, kw_only=True):
    medals: dict[str, Medal] = field(default_factory=dict)
    """The best, by scenario."""
    practice: Annotated[tuple[PracticeGame, ...], Meta(max_length=MAX_PRACTICE_GAMES)] = ()
    """The latest last."""
    chapters: tuple[str, ...] = ()
    """Those of `learn` that have been finished."""


def achievements_in(folder: Path) -> Achievements:
    if not os.path.lexists(path := folder / "achievements.json"):
        return Achievements(format=FIRST_FORMAT)
    return read_stored(path, Achievements, ACHIEVEMENTS_FORMAT)


def keep_medal(folder: Path, scenario: str, medal: Medal) -> None:
    kept = achievements_in(folder)
    kept.medals[scenario] = max(medal, kept.medals.get(scenario, medal), key=MEDALS.index)
    _keep(folder, kept)


def keep_practice(folder: Path, game: PracticeGame) -> None:
    kept = achievements_in(folder)
    kept.practice = (*kept.practice, game)[-MAX_PRACTICE_GAMES:]
    _keep(folder, kept)


def keep_chapters(folder: Path, chapters: Collection[str]) -> None:
    kept = achievements_in(folder)
    kept.chapters = tuple(sorted({*kept.chapters, *chapters}))
    _keep(folder, kept)


def _keep(folder: Path, achievements: Achievements) -> None:
    write_durably(folder / "achievements.json", msgspec.json.encode(achievements), PRIVATE)
