"""Playing sights one after another. The game never waits for them: they are drawn over where it stands."""

from collections import deque
from collections.abc import Iterable

from msgspec import Struct

from client.console.news.sights import Banner, Passage, Roll, Sight
from client.panels.chart.sea_map import Underway

FRAME_SECONDS = 0.05
STEP_SECONDS, ROLL_SECONDS, BANNER_SECONDS = 0.25, 1.5, 2.5
TUMBLES = 6
MOST_SECONDS_BEHIND = 5.0


class Moment(Struct, frozen=True):
    """What is in motion now."""

    underway: tuple[Underway, ...] = ()
    shown: Roll | Banner | None = None
    tumbles: int = 0


def _seconds(sight: Sight) -> float:
    if isinstance(sight, Passage):
        return STEP_SECONDS * (len(sight.places) - 1)
    return ROLL_SECONDS if isinstance(sight, Roll) else BANNER_SECONDS


class Motion:
    def __init__(self) -> None:
        self._sights: deque[Sight] = deque()
        self._began = 0.0

    @property
    def is_playing(self) -> bool:
        return bool(self._sights)

    def add(self, sights: Iterable[Sight], now: float) -> None:
        """If the game runs too far ahead, the oldest sights are passed over, and banners last."""
        self._drop_finished(now)
        self._sights += sights
        while sum(map(_seconds, self._sights)) > MOST_SECONDS_BEHIND:
            lesser = next((each for each in self._sights if not isinstance(each, Banner)), self._sights[0])
            self._began = now if lesser is self._sights[0] else self._began
            self._sights.remove(lesser)

    def skip(self) -> None:
        self._sights.clear()

    def moment(self, now: float) -> Moment:
        self._drop_finished(now)
        if not self._sights:
            return Moment()
        first, elapsed = self._sights[0], now - self._began
        # A vessel whose passage is still to come waits where that begins.
        underway = {
            each.vessel: Underway(each, 0) for each in reversed(self._sights) if isinstance(each, Passage)
        }
        if isinstance(first, Passage):
            underway[first.vessel] = Underway(first, elapsed / STEP_SECONDS)
            return Moment(tuple(underway.values()))
        return Moment(tuple(underway.values()), first, max(0, TUMBLES - int(elapsed / FRAME_SECONDS)))

    def _drop_finished(self, now: float) -> None:
        while self._sights and now - self._began >= _seconds(self._sights[0]):
            self._began += _seconds(self._sights.popleft())
        if not self._sights:
            self._began = now
