"""What a desk decides, with slips and time made by hand."""

import pytest
from msgspec.structs import replace

from protocol.address import Address
from protocol.desk.clerk import AWAY_SECONDS, DRAW_SECONDS, FETCH_PAUSES_SECONDS, MAX_RETURNS, Clerk, Policy
from protocol.desk.door import MAX_WAITING, NEWCOMER_RATE
from protocol.desk.floor import REOPENING_SECONDS
from protocol.desk.record_copy import RecordCopy, TwoStories
from protocol.errors import ProtocolError
from protocol.exchange.desk_frames import Glimpse, Holding, Sitting, Slip
from protocol.exchange.invite import Invite, pin_of, read_invite
from protocol.tournament.documents import write_document
from protocol.tournament.draw import pledge_of, share_of
from protocol.tournament.records import (
    Closing,
    Draw,
    Entry,
    NewKey,
    NoShow,
    Return,
    Ruling,
    Seating,
    Withdrawal,
)
from tests.protocol.tournament.events import NAMES, Event, finished, identity_of

PATIENCE = 60


def key_of(name):
    return identity_of(name).key.hex()


def invite_of(key, secret=bytes(16)):
    return Invite("player", pin_of(bytes.fromhex(key)), secret, (Address("127.0.0.1", 1),)).code()


class Desk(Event):
    def __init__(self, roster=0, rounds=2, start_at=8):
        super().__init__(roster, rounds)
        self.slips, self.now = {}, 0
        self.clerk = Clerk(self.tournament, Policy(PATIENCE, start_at, is_automatic=True), 0)

    def come(self, *names, **more):
        self.slips |= {key_of(name): Slip(name, **more) for name in names}
        return self.work()

    def say(self, key, **changes):
        self.slips[key] = replace(self.slips[key], **changes)

    def sit(self, table, seat, *, has_begun=False, absent=(), secret=bytes(16)):
        key = table.keys[seat]
        self.say(key, sitting=Sitting(Glimpse(table.place, has_begun, absent), invite_of(key, secret)))

    def work(self, seconds=0):
        """The kinds of the records that it signs."""
        self.now += seconds
        signed = []
        while not self.clerk.look(self.tournament, self.slips, self.now) and (acts := self.clerk.due()):
            for act in acts:
                self.record(act)
            signed += map(type, acts)
        return signed

    def call_for(self, key):
        return self.clerk.reply_to(key, self.slips[key]).call


@pytest.fixture
def desk():
    """With round 1 seated, at two tables of four."""
    desk = Desk()
    assert desk.come(*NAMES[:7]) == [Entry]
    assert desk.come(NAMES[7]) == [Entry, Seating]
    return desk


def test_the_draw_waits_for_each_true_share_but_not_for_ever():
    desk = Desk(start_at=3)
    for name in NAMES[:3]:
        pledge = pledge_of(identity_of(name), desk.tournament.id)
        signed = desk.come(name, pledge=(bytes.fromhex(pledge.commitment), bytes.fromhex(pledge.signature)))
    assert signed == [Entry, Closing]
    for name in NAMES[:2]:
        desk.say(key_of(name), share=bytes.fromhex(share_of(identity_of(name), desk.tournament.id)))
    desk.say(key_of(NAMES[2]), share=bytes(32))
    assert desk.work(DRAW_SECONDS - 1) == []
    assert desk.work(1) == [Draw, Seating]
    assert desk.tournament.shares.keys() == {key_of(name) for name in NAMES[:2]}


@pytest.mark.parametrize("name", ["Ada", "ADA", "\N{CYRILLIC CAPITAL LETTER A}da", " Ada\u200d"])
def test_nobody_enters_under_anothers_name(desk, name):
    desk.slips[thief := key_of("a thief")] = Slip(name)
    assert desk.work() == [] and "called Ada already" in desk.clerk.unwelcome[thief]
    desk.say(thief, has_lost_key=True)
    assert desk.work() == []
    assert desk.clerk.admission_of(desk.clerk.door.applicants)[0].old == key_of("Ada")


def test_a_replaced_key_is_turned_away(desk):
    desk.record(NewKey(key_of("Ada"), key_of("a spare"), ""))
    desk.work()
    assert "has been replaced" in desk.clerk.unwelcome[key_of("Ada")]


def test_a_flood_of_keys_is_refused_and_keeps_no_player_out(desk):
    door, burst = desk.clerk.door, NEWCOMER_RATE[0]
    answers = [door.objection(desk.tournament, f"{number:064}", 0, 0) for number in range(2 * burst)]
    assert answers.count(None) == burst
    assert door.objection(desk.tournament, key_of("Late"), MAX_WAITING, 10**6)
    assert door.objection(desk.tournament, key_of("Ada"), MAX_WAITING, 0) is None


def test_a_table_has_one_host_and_only_its_players_get_its_invite(desk):
    table, other = desk.table(1), desk.table(2)
    assert [(call := desk.call_for(key)) and call.invite for key in table.keys] == ["", None, None, None]
    desk.sit(table, 1, secret=b"1" * 16)
    desk.sit(table, 2, secret=b"2" * 16)
    desk.say(other.keys[0], sitting=Sitting(Glimpse(table.place, True, ()), invite_of(table.keys[0])))
    desk.say(table.keys[0], sitting=Sitting(Glimpse(table.place, True, ()), invite_of(other.keys[0])))
    desk.work()
    assert {read_invite(desk.call_for(key).invite).secret for key in table.keys} == {b"1" * 16}
    desk.sit(table, 3, has_begun=True, secret=b"3" * 16)
    desk.say(stranger := other.keys[1], watches=table.place)
    desk.work()
    assert read_invite(desk.call_for(table.keys[1]).invite).secret == b"3" * 16
    reply = desk.clerk.reply_to(stranger, desk.slips[stranger])
    assert (reply.call, read_invite(reply.view.invite).role) == (None, "spectator")


def test_a_file_is_asked_of_its_own_players_only_and_only_so_often(desk):
    table = desk.table(1)
    desk.say(desk.table(2).keys[0], holding=Holding(table.place, bytes(32), 0))
    desk.work()
    assert desk.clerk.wanted_files() == {}
    desk.say(key := table.keys[0], holding=(held := Holding(table.place, bytes(32), 0)))
    desk.work()
    for pause in (*FETCH_PAUSES_SECONDS, FETCH_PAUSES_SECONDS[-1]):
        assert desk.clerk.wanted_files() == {table.place: (key, held)}
        desk.clerk.note_fetched(key, held)
        desk.work(pause - 1)
        assert desk.clerk.wanted_files() == {}
        desk.work(1)


@pytest.mark.parametrize("absent", [(3,), (2, 3), (1, 2, 3)])
def test_no_shows_are_left_out_until_they_come_back(desk, absent):
    table = desk.table(1)
    desk.sit(table, 0, absent=(*absent, absent[0], 4))
    desk.sit(desk.table(2), 0, has_begun=True)
    for seat in absent:
        del desk.slips[table.keys[seat]]
    assert desk.work(PATIENCE - 1) == []
    assert desk.work(1) == [NoShow] * len(absent) + [Withdrawal] * len(absent) + [Seating]
    assert desk.come(table.names[3]) == [Return]


def test_one_who_was_sent_away_needs_the_organisers_leave_to_return(desk):
    desk.withdraw(key_of("Ada"))
    assert desk.work() == []
    assert [each.asks_for for each in desk.clerk.door.applicants] == ["return"]


def test_a_table_does_not_wait_for_one_who_withdraws(desk):
    table = desk.table(1)
    desk.sit(table, 0, absent=(3,))
    desk.say(table.keys[3], is_leaving=True)
    assert desk.work() == [Withdrawal, NoShow, Seating]


def test_a_match_that_may_be_in_play_out_of_sight_is_never_called_off(desk):
    desk.slips = {}
    assert desk.work(10 * PATIENCE) == []
    desk.clerk = Clerk(desk.tournament, desk.clerk.policy, desk.now)
    desk.come((table := desk.table(1)).names[0])
    desk.sit(table, 0, absent=(1, 2, 3))
    assert desk.work(REOPENING_SECONDS) == []
    assert desk.work(PATIENCE).count(NoShow) == 3 and desk.table(2).status == "playing"


def test_a_reopened_desk_calls_nobody_missing_until_they_have_had_time_to_return(desk):
    desk.slips, desk.clerk = {}, Clerk(desk.tournament, desk.clerk.policy, desk.now)
    desk.work(1)
    assert desk.clerk.board().glimpses == ()
    desk.work(REOPENING_SECONDS)
    assert [glimpse.absent for glimpse in desk.clerk.board().glimpses] == [(0, 1, 2, 3)] * 2


@pytest.mark.parametrize("was_away", [True, False])
def test_a_drop_is_accepted_unasked_only_if_the_desk_lost_the_player_too(desk, was_away):
    table = desk.table(1)
    desk.sit(table, 0, has_begun=True, absent=(3,))
    if was_away:
        del desk.slips[table.keys[3]]
    desk.work(AWAY_SECONDS)
    desk.submit(table, finished(5, 4, 3, 0, left=(3,), dropped=(3,)))
    assert desk.work() == [Ruling] * was_away
    desk.slips.pop(table.keys[3], None)
    assert desk.work(10 * AWAY_SECONDS) == []


def test_it_begins_when_enough_have_come_and_not_for_names_on_a_roster():
    desk = Desk(roster=4, start_at=3)
    assert desk.work(10 * PATIENCE) == desk.come(*NAMES[:2]) == []
    assert desk.come(NAMES[2]) == [Seating]


def test_no_absence_ends_a_tournament():
    desk = Desk(start_at=2, rounds=3)
    desk.come(*NAMES[:2])
    desk.sit(table := desk.table(), 0, absent=(1,))
    del desk.slips[table.keys[1]]
    assert desk.work(PATIENCE) == [NoShow, Seating, Seating]
    assert len(desk.tournament.active) == 2


def test_a_match_that_all_have_left_is_overdue_and_left_to_the_organiser(desk):
    desk.sit(table := desk.table(1), 0, has_begun=True)
    desk.work(2 * PATIENCE)
    survey = desk.clerk.floor.surveys[table.place]
    desk.say(table.keys[0], sitting=None)
    assert (desk.work(PATIENCE - 1), desk.clerk.is_overdue(survey)) == ([], False)
    assert (desk.work(1), desk.clerk.is_overdue(survey)) == ([], True)


def test_nobody_fills_the_records_by_coming_and_going(desk):
    for _ in range(2 * MAX_RETURNS):
        desk.come("Ada", is_leaving=True)
        desk.come("Ada")
    assert sum(isinstance(act, Return) for act in desk.tournament.acts.values()) == MAX_RETURNS


def test_an_invite_is_passed_on_without_the_text_around_it(desk):
    key = (table := desk.table(1)).keys[0]
    desk.say(
        key, sitting=Sitting(Glimpse(table.place, False, ()), f"; rm x; saltledger join {invite_of(key)}")
    )
    desk.work()
    assert desk.call_for(table.keys[1]).invite == invite_of(key)


def test_a_copy_catches_a_second_story_a_false_seating_and_another_signer():
    event = Event(8)
    copy, head, seating = RecordCopy(pin_of(event.organiser.key)), event.tournament.head, event.seat()
    assert copy.hear(1, event.documents[0])
    with pytest.raises(ProtocolError, match="not the seating"):
        copy.hear(2, write_document(event.organiser, head, replace(seating, tables=seating.tables[::-1])))
    with pytest.raises(ProtocolError, match="desk's own key"):
        copy.hear(2, write_document(identity_of("Ada"), head, seating))
    assert [copy.hear(2, event.documents[1]) for _ in range(2)] == [True, False]
    with pytest.raises(TwoStories):
        copy.hear(2, write_document(event.organiser, head, Withdrawal(key_of("Ada"), "")))
