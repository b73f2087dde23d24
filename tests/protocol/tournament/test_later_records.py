"""The records and the scoring that tournament format 2 added."""

import json

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from protocol.errors import Forged, Malformed
from protocol.history.genesis import Clock
from protocol.tournament.documents import read_document
from protocol.tournament.draw import pledge_of, share_of
from protocol.tournament.records import (
    Closing,
    Draw,
    Entrant,
    Entry,
    Final,
    NewKey,
    Return,
    TimeControl,
    TournamentError,
)
from protocol.tournament.standings import Result, rank_players
from tests.protocol.tournament.events import NAMES, Event, entrants, finished, identity_of, made_up_hash

SPARE = identity_of("a spare").key.hex()


def names_at(seating):
    return [[player.name for player in table.players] for table in seating.tables]


def ranking(event):
    return [each.player.key for each in event.tournament.standings()]


def test_leavers_score_nothing_and_lend_nobody_a_margin_but_an_old_charter_is_kept_to():
    charter = Event(4).tournament.charter
    keys = tuple(player.key for player in charter.roster)
    results = {
        "one left": Result(keys[:3], (1, 2, 3), (62, 56, 0), frozenset({2})),
        "in debt": Result(keys[:3], (1, 2, 3), (28, -12, 0), frozenset({2})),
        "two left": Result(keys, (1, 2, 3, 3), (62, 56, 0, 0), frozenset({2, 3})),
    }

    def scored(charter, name):
        by_key = {each.player.key: each for each in rank_players(charter, [results[name]], [])}
        return [(by_key[key].points, by_key[key].margin) for key in results[name].keys]

    assert scored(charter, "one left") == [(24, 3), (12, -3), (0, -59)]
    assert scored(charter, "two left") == [(24, 3), (16, -3), (0, -59), (0, -59)]
    assert scored(charter, "in debt") == [(24, 20), (12, -20), (0, -20)]
    old = replace(charter, leavers=UNSET)
    assert scored(old, "one left") == [(24, 23), (12, 17), (0, -39)]
    assert [points for points, _ in scored(old, "two left")] == [24, 16, 4, 4]


def test_a_late_player_and_one_who_returns_are_seated_in_the_next_round():
    event = Event(6, rounds=3)
    event.withdraw(away := entrants(1)[0].key)
    event.seat()
    event.record(Entry((Entrant("Late", SPARE),)))
    event.record(Return(away, ""))
    assert not event.tournament.open_table_of(SPARE) and not event.tournament.open_table_of(away)
    event.finish_tables()
    assert sorted(name for table in names_at(event.play_round()) for name in table) == sorted(
        [*NAMES[:6], "Late"]
    )
    assert event.standing_of(SPARE).played == 1


@pytest.mark.parametrize(
    ("rounds_played", "act", "fault"),
    [
        (0, Entry((Entrant("ADA", SPARE),)), "called ADA already"),
        (0, Entry((Entrant("Other", entrants(1)[0].key),)), "was that of Ada"),
        (0, Entry((Entrant("One", SPARE), Entrant("Two", SPARE))), "two players have one key"),
        (2, Entry((Entrant("Late", SPARE),)), "last round is seated"),
        (2, Final(2), "last round is seated"),
        (0, Return(entrants(1)[0].key, ""), "has not withdrawn"),
        (0, NewKey(entrants(2)[0].key, entrants(2)[1].key, ""), "was that of Bo"),
        (0, NewKey(SPARE, made_up_hash(), ""), "not on the roster"),
        (1, Closing(()), "only a first round"),
        (0, Draw(()), "no draw is awaited"),
    ],
)
def test_a_record_that_does_not_fit_is_refused(rounds_played, act, fault):
    event = Event(4, rounds=2)
    for _ in range(rounds_played):
        event.finish_tables()
        event.seat()
    with pytest.raises(TournamentError, match=fault):
        event.record(act)


def test_a_new_key_keeps_the_results_and_the_old_one_can_never_come_back():
    event = Event(8)
    event.play_round()
    leader = event.tournament.standings()[0]
    event.record(NewKey(leader.player.key, SPARE, "Lost."))
    assert event.tournament.standings()[0] == replace(leader, player=Entrant(leader.player.name, SPARE))
    event.seat()
    assert bytes.fromhex(SPARE) in event.tournament.open_table_of(SPARE).reservation.keys
    with pytest.raises(TournamentError, match="is or was"):
        event.record(Entry((Entrant("Thief", leader.player.key),)))


def test_a_clock_holds_from_the_next_seating_and_only_then_needs_the_later_format():
    event = Event(4)
    event.play_round()
    before, plain = event.table(), event.documents[1]
    event.record(TimeControl(60_000, 5000))
    event.seat()
    assert (before.reservation.terms.clock, event.table().reservation.terms.clock) == (
        UNSET,
        Clock(60_000, 5000),
    )
    assert [json.loads(each)["format"] for each in (plain, event.documents[-1])] == [1, 2]
    with pytest.raises(Malformed, match="format 1 cannot hold it"):
        read_document(json.dumps(json.loads(event.documents[-1]) | {"format": 1}).encode())


def test_a_final_orders_the_leaders_who_stayed_and_moves_nobody_else():
    event = Event(11, rounds=2)
    event.record(Final(4))
    event.play_round()
    event.play_round()
    assert not event.tournament.is_finished
    first, *finalists = ranking(event)[:5]
    rest, points = ranking(event)[5:], {each.player.key: each.points for each in event.tournament.standings()}
    event.withdraw(first)
    event.seat()
    assert set(event.table().keys) == set(finalists)
    event.no_show(finalists[0])
    event.seat()
    event.submit(event.table(), finished(*(finalists.index(key) for key in event.table().keys)))
    assert event.tournament.is_finished
    assert ranking(event) == [*reversed(finalists), first, *rest]
    assert [each.final for each in event.tournament.standings()[:5]] == [1, 2, 3, 0, 0]
    assert {each.player.key: each.points for each in event.tournament.standings()} == points


def closed_event():
    event = Event(14)
    players, name = [identity_of(name) for name in NAMES], event.tournament.id
    event.record(Closing(tuple(pledge_of(player, name) for player in players)))
    return event, [share_of(player, name) for player in players]


def test_every_share_changes_the_draw_and_nothing_can_come_between_it_and_the_seating():
    seatings = [names_at(Event(14).seat())]
    for missing in (None, 0, 13):
        event, shares = closed_event()
        with pytest.raises(TournamentError, match="shares of the draw are awaited"):
            event.seat()
        event.record(Draw(tuple(None if at == missing else share for at, share in enumerate(shares))))
        for act in (Entry((Entrant("Late", SPARE),)), Closing(()), Draw(tuple(shares))):
            with pytest.raises(TournamentError):
                event.record(act)
        seatings.append(names_at(event.seat()))
    assert all(seatings.count(each) == 1 for each in seatings)


def test_the_organiser_can_make_up_neither_a_share_nor_a_pledge():
    event, shares = closed_event()
    with pytest.raises(TournamentError, match="not the one that was pledged"):
        event.record(Draw((made_up_hash(), *shares[1:])))
    event = Event(14)
    pledge = pledge_of(identity_of("Ada"), event.tournament.id)
    with pytest.raises(Forged):
        event.record(Closing((replace(pledge, commitment=made_up_hash()),)))
