"""What the organiser is offered, and that each button does what it says to whom it says."""

from types import SimpleNamespace

import pytest

from client.desk.organising.matters import matters_for
from client.desk.organising.orders import Orders
from client.errors import BadInput
from client.tournament.folder import Folder
from client.tournament.organiser import Organiser
from protocol.exchange.desk_frames import Slip
from protocol.tournament.records import NewKey, NoShow, Return, Ruling
from tests.protocol.desk.test_clerk import PATIENCE, Desk, key_of
from tests.protocol.tournament.events import stopped

ODD_NAMES = ("Ada", "Ada because", "Lovelace, Ada", "all")


@pytest.fixture
def desk():
    desk = Desk(start_at=4)
    desk.come(*ODD_NAMES)
    desk.clerk.policy.is_automatic = False
    return desk


def order(desk, line):
    organiser = Organiser(Folder(SimpleNamespace(), desk.tournament, []), desk.organiser)
    return Orders(desk.clerk, organiser, print, print).acts_for(line)


def buttons(desk):
    desk.work(PATIENCE)
    return {choice.label: choice.line for matter in matters_for(desk.clerk, {}) for choice in matter.choices}


def test_a_no_show_and_a_claim_reach_the_player_named_however_odd_the_name(desk):
    desk.sit(table := desk.table(), 0, absent=(0, 1, 2, 3))
    offered = buttons(desk)
    for name in ODD_NAMES:
        assert order(desk, offered[f"No-show: {name}"]) == [NoShow(1, key_of(name), "")]
    number = desk.submit(table, stopped("claimed"))
    offered = buttons(desk)
    for name in ODD_NAMES:
        ruling = Ruling(1, 1, 1, "accept", number, (key_of(name),), "silent")
        assert order(desk, offered[f"Uphold against {name}"] + "silent") == [ruling]


def test_taking_a_player_back_gives_nothing_to_a_stranger_who_waits_under_their_name(desk):
    desk.withdraw(key_of("Ada"))
    desk.slips[key_of("a thief")] = Slip("Ada", has_lost_key=True)
    offered = buttons(desk)
    assert [type(act) for act in order(desk, offered["Take back"])] == [Return]
    assert [type(act) for act in order(desk, offered["Replace the key"])] == [NewKey]
    with pytest.raises(BadInput, match="Two who wait"):
        order(desk, "admit Ada")


def test_a_match_in_play_is_not_called_off_by_a_no_show_and_one_that_died_is_offered(desk):
    desk.sit(table := desk.table(), 0, has_begun=True)
    assert buttons(desk) == {}
    with pytest.raises(BadInput, match="has begun"):
        order(desk, "no-show Ada")
    desk.say(table.keys[0], sitting=None)
    assert buttons(desk).keys() == {"Replay", "Void"}
