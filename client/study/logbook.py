"""Results, bests and streaks, worked out from the saved matches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby, takewhile
from pathlib import Path
from typing import Literal

from msgspec import Struct

from client.bot_names import kind_of
from client.errors import BadInput, Failure
from client.storage.achievements import PracticeGame, achievements_in
from client.storage.data_folder import DataFolder
from client.storage.match_files import checking, read_match, read_match_bytes
from client.storage.saved_match import SavedMatch, standings_in
from engine.rule_sets import rule_set
from p2p.errors import StorageError
from protocol.files.match_file import is_whole, match_id_in, restore_match
from protocol.text import inert

Apart = Literal["hints", "bot", "practice"]


class Result(Struct, frozen=True):
    rules: str
    against: str
    apart: Apart | None
    score: int
    is_won: bool


class Record(Struct, frozen=True):
    rules: str
    against: str
    """A level of bot, `bots` of several levels, or `friends`."""
    played: int
    won: int
    best: int
    streak: int
    """The wins since the last loss."""
    best_streak: int


class Rivalry(Struct):
    name: str
    key: str
    played: int = 0
    ahead: int = 0
    behind: int = 0


class Logbook:
    """It reads each match file's checksums, and replays only one that an earlier release left unsummed."""

    def __init__(self, home: DataFolder) -> None:
        self._home = home
        seats, self.troubles = home.seats()
        self.matches: list[tuple[datetime, SavedMatch]] = []
        """Those that are whole, the oldest first."""
        for match_id, saved in seats.items():
            try:
                if Path(saved.file).is_file():
                    self._take(match_id, saved)
            except (BadInput, Failure) as trouble:
                self.troubles.append(trouble.message)
        self.matches.sort(key=lambda entry: entry[0])
        self._practice: tuple[PracticeGame, ...] = ()
        try:
            self._practice = achievements_in(home.folder).practice
        except BadInput as trouble:
            self.troubles.append(trouble.message)

    def _take(self, match_id: bytes, saved: SavedMatch) -> None:
        path = Path(saved.file)
        data = read_match_bytes(path)
        with checking(path):
            if match_id_in(data) != match_id:
                return  # Another match has taken its name.
            if not is_whole(data) and saved.is_over:
                raise Failure(f"{inert(saved.file)} is cut short.")
        _sum_up(self._home, saved)
        self.matches.append((datetime.fromtimestamp(path.stat().st_mtime), saved))

    def records(self) -> dict[Apart | None, list[Record]]:
        """Under None are the games that the player played alone and unaided."""
        groups = defaultdict(list)
        for result in self._results():
            groups[result.apart, result.rules, result.against].append(result)
        records: dict[Apart | None, list[Record]] = defaultdict(list)
        for (apart, rules, against), results in sorted(groups.items(), key=lambda group: group[0][1:]):
            wins = [result.is_won for result in results]
            longest = max((len(list(run)) for is_won, run in groupby(wins) if is_won), default=0)
            best, streak = max(result.score for result in results), len(list(takewhile(bool, reversed(wins))))
            records[apart].append(Record(rules, against, len(wins), sum(wins), best, streak, longest))
        return records

    def rivalries(self) -> list[Rivalry]:
        """By key, under the latest name. The most played come first."""
        found: dict[bytes, Rivalry] = {}
        for saved, mine in self._over():
            for seat, other in enumerate(saved.standings if _is_a_contest(saved) else ()):
                if seat != mine and not other.is_bot:
                    rivalry = found.setdefault(other.key, Rivalry("", other.key.hex()))
                    rivalry.name, rivalry.played = saved.names[seat], rivalry.played + 1
                    rivalry.ahead += saved.standings[mine].place < other.place
                    rivalry.behind += saved.standings[mine].place > other.place
        return sorted(found.values(), key=lambda rivalry: -rivalry.played)

    def _over(self) -> Iterator[tuple[SavedMatch, int]]:
        """Each with the player's seat. Leaving a match counts as losing it."""
        for _, saved in self.matches:
            keys = [standing.key for standing in saved.standings]
            if len(keys) == len(saved.names) and self._home.identity.key in keys:
                yield saved, keys.index(self._home.identity.key)

    def _results(self) -> Iterator[Result]:
        for saved, seat in self._over():
            yield Result(
                saved.rules,
                _against(saved),
                saved.help or None,
                saved.standings[seat].score,
                seat in saved.winners,
            )
        for game in self._practice:
            yield Result(game.rules, game.against, "practice", game.score, game.is_won)


def sum_up(home: DataFolder, matches: Iterable[SavedMatch]) -> None:
    """Give each its standings, as far as its file allows."""
    for saved in matches:
        with suppress(BadInput, Failure):
            _sum_up(home, saved)


def _sum_up(home: DataFolder, saved: SavedMatch) -> None:
    if saved.is_over and not saved.standings:
        file = read_match(Path(saved.file))
        with checking(Path(saved.file)):
            match = restore_match(file)
        saved.standings = standings_in(match)
        with suppress(StorageError):
            home.keep_secrets(match.id, saved)


def _is_a_contest(saved: SavedMatch) -> bool:
    """Among friends, unaided, and not on one side."""
    rules = rule_set(saved.rules)
    return saved.network is not None and not saved.help and not (rules and rules.is_cooperative)


def _against(saved: SavedMatch) -> str:
    if sum(not standing.is_bot for standing in saved.standings) > 1:
        return "friends"
    levels = set(map(kind_of, saved.bots.values()))
    return levels.pop() if len(levels) == 1 else "bots"
