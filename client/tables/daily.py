"""The day's voyage. Its seed comes from the date, so it needs no server."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime

import trio
from msgspec import Struct
from msgspec.structs import replace

from client.bot_names import kind_of
from client.frontend import Command, Ending, FrontEnd, MatchScene, News, Notice, Scene
from client.simulation.games import play_game
from client.storage.saved_match import SavedMatch
from client.system.workers import work_through
from engine.outcome import places, scores
from engine.rule_sets import known_rule_set
from protocol.encoding import digest

USUAL_TABLE = ("voyage", ("steady", "steady"))


def today() -> date:
    """In UTC, so that it is one day everywhere."""
    return datetime.now(UTC).date()


class Daily(Struct, frozen=True):
    day: str
    rules: str
    bots: tuple[str, ...]


def seed_of(day: str) -> int:
    return int.from_bytes(digest("daily", day)[:7], "big")


def par_for(daily: Daily) -> int:
    """What the expert scores in the player's seat."""
    return play_game(daily.rules, ("expert", *daily.bots), seed_of(daily.day)).scores[0]


def line_to_share(daily: Daily, score: int, place: int, par: int, *, had_help: bool) -> str:
    """It gives nothing of the deal away."""
    notes = [f"{score - par:+} on par {par}"]
    notes += [] if known_rule_set(daily.rules).is_cooperative else [f"place {place} of {len(daily.bots) + 1}"]
    if (daily.rules, daily.bots) != USUAL_TABLE:
        notes.append(f"{daily.rules} against {'/'.join(map(kind_of, daily.bots))}")
    if had_help:
        notes.append("with help")
    return f"Saltledger daily {daily.day}: {score} Ducati, {', '.join(notes)}"


def with_par(front_end: FrontEnd, saved: SavedMatch) -> FrontEnd:
    """Unchanged, unless that match is a day's voyage."""
    return _WithPar(front_end, saved) if saved.daily else front_end


class _WithPar:
    """A front end that works out par while the day's voyage is played, and adds it to the result."""

    def __init__(self, inner: FrontEnd, saved: SavedMatch) -> None:
        self._inner, self._saved = inner, saved
        self._daily = Daily(saved.daily, saved.rules, tuple(saved.bots.values()))
        self._par: int | None = None
        self._scene: Scene | None = None

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        self._scene = scene
        if isinstance(scene, MatchScene) and scene.night.number == 1:
            if scene.ending and scene.ending.kind == "finished" and self._par is None:
                scene = replace(scene, ending=None, encore=None, advice="Working out par...")
            elif scene.ending and self._par is not None:
                scene = replace(scene, ending=self._with_par(scene.ending, self._par))
        self._inner.show(scene, news)

    async def run(self, send: Callable[[Command], None]) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(work_through, par_for, [self._daily], self._take_par)
            await self._inner.run(send)
            nursery.cancel_scope.cancel()

    def _take_par(self, index: int, par: int) -> None:
        self._par = par
        if self._scene:
            self.show(self._scene, [Notice(f"This is the voyage of {self._daily.day}, and par is {par}.")])

    def _with_par(self, ending: Ending, par: int) -> Ending:
        if ending.kind != "finished" or not ending.state:
            return ending
        score, place = scores(ending.state)[0], places(ending.state)[0]
        line = line_to_share(self._daily, score, place, par, had_help=bool(self._saved.help))
        return replace(ending, remarks=(line,), fields={"par": par, "date": self._daily.day, "share": line})
