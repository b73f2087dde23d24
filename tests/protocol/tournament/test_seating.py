from collections import Counter
from hashlib import sha256
from itertools import combinations

import pytest

from protocol.tournament.seating import History, seat_players, table_sizes
from protocol.tournament.standings import Result
from tests.protocol.tournament.events import Event


def keys_at(seating):
    return [[player.key for player in table.players] for table in seating.tables]


@pytest.mark.parametrize(
    ("players", "sizes"),
    [(1, []), (2, [2]), (3, [3]), (5, [5]), (6, [3, 3]), (7, [4, 3]), (9, [3, 3, 3]), (14, [4, 4, 3, 3])],
)
def test_table_sizes(players, sizes):
    assert table_sizes(players) == sizes


def test_six_or_more_players_fill_tables_of_three_and_four():
    for players in range(6, 200):
        sizes = table_sizes(players)
        assert sum(sizes) == players and set(sizes) <= {3, 4} and sizes.count(3) < 4


@pytest.mark.parametrize("players", [2, 3, 5, 6, 7, 11, 14, 41])
def test_everyone_is_seated_once_a_round(players):
    event = Event(players, rounds=4)
    for _ in range(4):
        seated = [key for keys in keys_at(event.play_round()) for key in keys]
        assert sorted(seated) == sorted(event.tournament.players)
    assert event.tournament.is_finished


@pytest.mark.parametrize("salt", range(10))
def test_fourteen_players_meet_no_opponent_twice_in_three_rounds(salt):
    event = Event(14, salt=salt)
    tables = [keys for _ in range(3) for keys in keys_at(event.play_round())]
    assert max(Counter(pair for keys in tables for pair in combinations(sorted(keys), 2)).values()) == 1


def test_winners_meet_winners():
    event = Event(64)
    event.play_round()
    points = {each.player.key: each.points for each in event.tournament.standings()}
    tables = [[points[key] for key in keys] for keys in keys_at(event.seat())]
    assert tables[0] == [24] * 4 and tables[-1] == [0] * 4


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_at_a_single_table_everyone_starts_once(players):
    event = Event(players, rounds=players)
    starters = [keys_at(event.play_round())[0][0] for _ in range(players)]
    assert sorted(starters) == sorted(event.tournament.players)


def test_each_event_has_its_own_draw():
    assert keys_at(Event(salt=1).seat()) == keys_at(Event(salt=1).seat()) != keys_at(Event(salt=2).seat())


def seat_by_the_manual(ranks, results, draw):
    """Written from docs/tournament-files.md, with no care for speed."""
    lot = {key: sha256(f"{draw} {key}".encode()).hexdigest() for key in ranks}
    line = sorted(ranks, key=lambda key: (ranks[key], lot[key]))
    table_at = [number for number, size in enumerate(table_sizes(len(line))) for _ in range(size)]
    met = Counter(frozenset(pair) for result in results for pair in combinations(result.keys, 2))

    def cut(line):
        return [[k for k, at in zip(line, table_at, strict=True) if at == n] for n in sorted(set(table_at))]

    def cost(line):
        return sum(met[frozenset(pair)] for table in cut(line) for pair in combinations(table, 2))

    def swap(one, other):
        return [other if key == one else one if key == other else key for key in line]

    lines, swapped = [line], []
    for here in [*reversed(range(len(line)))] * 20:
        options = [
            (cost(swap(line[here], other)), abs(there - here), there)
            for there, other in enumerate(line)
            if any(met[frozenset((line[here], mate))] for mate in cut(line)[table_at[here]])
            if table_at[there] != table_at[here] and abs(there - here) <= 24
            if {line[here], other} not in swapped
        ]
        if options:
            swapped.append({line[here], line[min(options)[2]]})
            lines.append(line := swap(*swapped[-1]))

    def order(key):
        seats = [result.keys.index(key) for result in results if key in result.keys]
        return seats.count(0), -sum(seats), lot[key]

    return [sorted(table, key=order) for table in cut(min(lines, key=cost))]


@pytest.mark.parametrize("players", [7, 14, 18])
def test_the_manual_is_enough_to_recompute_a_seating(players):
    event = Event(players, rounds=5)
    tournament = event.tournament
    for number in range(1, 6):
        ranks = {each.player.key: each.rank for each in tournament.standings()}
        expected = seat_by_the_manual(ranks, tournament.results(), f"{tournament.id} {number}")
        assert keys_at(event.play_round()) == expected


def test_the_method_never_changes():
    """Every folder that was ever published depends on it."""
    seatings = []
    for players in (8, 14, 16, 37, 120):
        keys, results = [f"key {number}" for number in range(players)], []
        for number in range(8):
            ranks = {key: sha256(f"{key} {number // 4}".encode()).digest()[0] % 9 for key in keys}
            seatings.append(seat_players(ranks, History(results), f"draw {number}"))
            results += [Result(tuple(table), (), ()) for table in seatings[-1]]
    assert sha256(repr(seatings).encode()).hexdigest()[:16] == "54d98457a8322335"
