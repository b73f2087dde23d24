"""Running totals over games, and the win rates that follow from them."""

from collections import Counter, defaultdict
from math import sqrt
from typing import NamedTuple

from client.simulation.games import Game

Z_95 = 1.96


class Rate(NamedTuple):
    """A share of the games, with its 95% confidence interval."""

    share: float
    low: float
    high: float


def win_rate(wins: float, games: int) -> Rate:
    """Wilson's interval, which stays sound for few games and for rates near 0 or 1."""
    share, pull = wins / games, Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * max(0.0, share * (1 - share)) + pull**2 / 4) / (1 + pull)
    return Rate(share, max(0.0, middle - reach), min(1.0, middle + reach))


class Tally:
    """A shared win is split among the winners."""

    def __init__(self) -> None:
        self.games = 0
        self._turns = 0
        self._seatings: Counter[str] = Counter()
        self._wins_by_bot: dict[str, float] = defaultdict(float)
        self._wins_by_position: dict[int, float] = defaultdict(float)
        self._points: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, game: Game) -> None:
        self.games += 1
        self._turns += game.turns
        self._seatings.update(game.bots)
        for seat, bot in enumerate(game.bots):
            win = 1 / len(game.winners) if seat in game.winners else 0.0
            self._wins_by_bot[bot] += win
            self._wins_by_position[(seat - game.first) % len(game.bots)] += win
            self._points[bot].update({source: points[seat] for source, points in game.points.items()})

    def by_table(self) -> Rate:
        """The games that anyone won."""
        return win_rate(sum(self._wins_by_bot.values()), self.games)

    def turns_a_player(self) -> float:
        return self._turns / self._seatings.total()

    def by_bot(self) -> dict[str, Rate]:
        """The games won by any seat of each bot."""
        return {bot: win_rate(wins, self.games) for bot, wins in self._wins_by_bot.items()}

    def fair_share(self, bot: str) -> float:
        return self._seatings[bot] / self._seatings.total()

    def by_position(self) -> list[Rate]:
        """In turn order."""
        return [win_rate(wins, self.games) for _, wins in sorted(self._wins_by_position.items())]

    def mean_points(self, bot: str) -> dict[str, float]:
        return {source: points / self._seatings[bot] for source, points in self._points[bot].items()}
