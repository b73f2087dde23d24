import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.tournament.outcomes import final_places
from protocol.tournament.standings import Result, points_for, rank_players
from tests.protocol.tournament.events import Event, finished, stopped

CHARTER = Event(7).tournament.charter
ADA, BO, CY, DI, ED, FLO, GUS = (player.key for player in CHARTER.roster)


def result(scores):
    return Result(tuple(scores), finished(*scores.values()).places, tuple(scores.values()))


def figures(*results, byes=()):
    ranked = rank_players(CHARTER, results, byes)
    return [(s.rank, s.player.name, s.points, s.opposition, s.wins, s.margin) for s in ranked]


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ((2, 1), [0, 24]),
        ((1, 2, 3), [24, 12, 0]),
        ((1, 1, 3, 4), [20, 20, 8, 0]),
        ((2, 2, 2, 1), [8, 8, 8, 24]),
    ],
)
def test_points(places, points):
    assert points_for(CHARTER, places) == points


@given(st.lists(st.integers(0, 4), min_size=2, max_size=5))
def test_a_place_earns_its_share_of_the_opponents_beaten_at_any_size(scores):
    for score, points in zip(scores, points_for(CHARTER, finished(*scores).places), strict=True):
        beaten, tied = sum(other < score for other in scores), scores.count(score) - 1
        assert points * (len(scores) - 1) == 24 * beaten + 12 * tied


def test_a_worked_example():
    assert figures(
        result({ADA: 60, BO: 50, CY: 41, DI: 30}),
        result({ED: 70, FLO: 40, GUS: 40}),
        result({ADA: 50, ED: 55, FLO: 45, DI: 62}),
        result({BO: 48, CY: 52, GUS: 20}),
    ) == [
        (1, "Ed", 40, 6 + 20, 1, 20 + 2),
        (2, "Ada", 32, 28 + 23, 1, 15 - 3),
        (3, "Cy", 32, 28 + 17, 1, -4 + 12),
        (4, "Bo", 28, 29 + 19, 0, 5 + 8),
        (5, "Di", 24, 30 + 26, 1, -15 + 9),
        (6, "Flo", 6, 23 + 32, 0, -10 - 8),
        (7, "Gus", 6, 23 + 30, 0, -10 - 20),
    ]


def test_margin_breaks_a_tie_and_a_full_tie_shares_the_rank():
    ranked = figures(result({ADA: 50, BO: 40}), result({CY: 70, DI: 40}), result({ED: 50, FLO: 40}))
    assert [row[:2] for row in ranked[:4]] == [(1, "Cy"), (2, "Ada"), (2, "Ed"), (4, "Bo")]


def test_a_bye_and_a_match_with_no_finish_earn_points_but_no_win():
    ranked = figures(Result((ADA, BO, CY), (1, 1, 3), ()), byes=[GUS])
    assert ranked[:3] == [(1, "Gus", 24, 0, 0, 0), (2, "Ada", 18, 9, 0, 0), (2, "Bo", 18, 9, 0, 0)]


@pytest.mark.parametrize(
    ("outcome", "against", "places"),
    [
        (stopped("halted", cheats=(0,)), (), (4, 1, 1, 1)),
        (stopped("halted", cheats=(0,), left=(2,)), (), (4, 1, 3, 1)),
        (stopped("claimed", left=(0,)), (1,), (4, 3, 1, 1)),
        (finished(50, 0, 0, 40, places=(1, 3, 4, 2), left=(1, 2), cheats=(1,)), (), (1, 4, 3, 2)),
    ],
)
def test_a_cheat_ranks_below_even_those_who_left_sooner(outcome, against, places):
    assert final_places(outcome, 4, against) == places
