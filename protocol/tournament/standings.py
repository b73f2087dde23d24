"""Points, tie-breaks and ranks. These decide the seating, so every figure is a whole number."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from protocol.tournament.charter import TABLE_SIZES
from protocol.tournament.records import Charter, Entrant


class Result(Struct, frozen=True):
    """A match that counts, seat by seat."""

    keys: tuple[str, ...]
    places: tuple[int, ...]
    scores: tuple[int, ...]
    """Empty if the match was not played to its end, and so had no winner."""
    leavers: frozenset[int] = frozenset()
    """The seats that left, fell silent or cheated."""


class Standing(Struct):
    player: Entrant
    rank: int = 0
    points: int = 0
    opposition: int = 0
    wins: int = 0
    margin: int = 0
    played: int = 0
    final: int = 0
    """The place in the final, or 0."""


def points_for(charter: Charter, places: Sequence[int]) -> list[int]:
    """Tied players share the points of the places that they cover."""
    by_place = charter.points[TABLE_SIZES.index(len(places))]
    shared = [by_place[place - 1 : place - 1 + places.count(place)] for place in places]
    return [sum(points) // len(points) for points in shared]


def points_in(charter: Charter, result: Result) -> list[int]:
    """By seat."""
    leavers = _leavers(charter, result)
    return [
        0 if seat in leavers else points for seat, points in enumerate(points_for(charter, result.places))
    ]


def _leavers(charter: Charter, result: Result) -> frozenset[int]:
    """A charter of release 1.0.0 scores them like anyone else."""
    return result.leavers if charter.leavers else frozenset()


def rank_players(charter: Charter, results: Sequence[Result], byes: Iterable[str]) -> list[Standing]:
    """The best first. Those whom no tie-break separates share a rank, and keep the roster's order."""
    standings = {player.key: Standing(player) for player in charter.roster}
    for key in byes:
        standings[key].points += charter.bye_points
    for result in results:
        for key, points in zip(result.keys, points_in(charter, result), strict=True):
            standings[key].points += points
            standings[key].played += 1
    for result in results:
        _add_tie_breaks([standings[key] for key in result.keys], result, _leavers(charter, result))

    def merit(standing: Standing) -> tuple[int, ...]:
        figures = {"opposition": standing.opposition, "wins": standing.wins, "margin": standing.margin}
        return (standing.points, *(figures[tie_break] for tie_break in charter.tie_breaks))

    ranked = sorted(standings.values(), key=merit, reverse=True)
    ranks: dict[tuple[int, ...], int] = {}
    for position, standing in enumerate(ranked, start=1):
        standing.rank = ranks.setdefault(merit(standing), position)
    return ranked


def after_final(
    ranked: Sequence[Standing], finalists: Collection[str], places: Mapping[str, int]
) -> list[Standing]:
    """Those who played the final, then those who missed it, then the rest. The rounds settle any tie."""

    def order(standing: Standing) -> tuple[int, ...]:
        key = standing.player.key
        return key not in finalists, key not in places, places.get(key, 0), standing.rank

    ranks: dict[tuple[int, ...], int] = {}
    return [
        replace(each, rank=ranks.setdefault(order(each), position), final=places.get(each.player.key, 0))
        for position, each in enumerate(sorted(ranked, key=order), start=1)
    ]


def _add_tie_breaks(table: list[Standing], result: Result, leavers: Collection[int]) -> None:
    """Means, not sums, so that a larger table is no advantage."""
    table_points = sum(standing.points for standing in table)
    stayed = [score for seat, score in enumerate(result.scores) if seat not in leavers]
    scores = [min([0, *stayed]) if seat in leavers else score for seat, score in enumerate(result.scores)]
    mean_score = sum(stayed) // max(1, len(stayed))
    for seat, standing in enumerate(table):
        standing.opposition += (table_points - standing.points) // (len(table) - 1)
        if scores:
            standing.wins += result.places[seat] == 1 and seat not in leavers
            standing.margin += scores[seat] - mean_score
