"""Worked examples of part X, on the usual sea. They read the Storm's numbers, which may be rebalanced."""

import pytest
from msgspec.structs import replace

from client.study.positions import Position, lay_out
from engine import events as e
from engine.actions import Fire, MoveSailor, Play, Sail, Study
from engine.bots.plain_moves import plain_move
from engine.game import awaited_seat, choices
from engine.outcome import score_sheet, scores, winners
from engine.playout import advance
from engine.requests import Leave
from engine.state import CorsairShip, CrewMember
from engine.tempest.storm import numbers, peril
from engine.tempest.threats import flagship
from tests.engine.test_variants import dealt

SILK, SALT = "silk 3 ducati+ship", "salt 2 ducati+ship"


class Tempest:
    """Seat 0 is at Elba, and is to play one card."""

    def __init__(self, storm=(), **position):
        usual = {"cargo": ("wine 1 ducati+market",), "hand": (SILK, SALT), "place": "Elba"}
        self.state, self.dealer = lay_out(Position(rules="tempest", **usual | position))
        self.state.storm = replace(self.state.storm, **dict(storm))
        self.log = []

    def do(self, *inputs):
        for given in inputs:
            self.state, events = advance(self.state, given, self.dealer)
            self.log += events
        return self

    def play(self, *indexes):
        return self.do(Play(tuple(self.state.player.hand[index] for index in indexes)))

    def idle_until(self, is_reached):
        while not self.state.over and not is_reached(self.state):
            self.do(plain_move(self.dealer.view(self.state, awaited_seat(self.state))))
        return self

    def events(self, kind):
        return [event for event in self.log if isinstance(event, kind)]

    @property
    def storm(self):
        return self.state.storm


def under_fire(gunners=(), seat_1_leaves=False):
    """With the flagship at its last plank, and seven dice to throw at it."""
    table = Tempest(
        {"gunners": gunners}, crew=(CrewMember("Beppe", "port"),), guns=("Left Hook", "", ""), heading="north"
    )
    ship = peril(table.state).flagship
    table.state.corsairs = (CorsairShip(ship.name, "Lion", ship.hull - 1),)
    table.do(*[Leave((1,))] * seat_1_leaves).play(0)
    return table.do(Fire("port", ship.name))


def test_x1_nobody_fires_on_a_shipmate():
    table = Tempest(crew=(CrewMember("Beppe", "bow"),))
    table.state.players[1].place = "Balearic"
    table.play(0)
    assert not any(isinstance(each, Fire) for each in choices(table.dealer.view(table.state, 0)))


def test_x1_the_deck_is_not_cut():
    assert (len(dealt("tempest", 2)[0].deck), len(dealt("voyage", 2)[0].deck)) == (68, 56)


def test_x2_one_players_clues_move_the_tables_token():
    table = Tempest(crew=(CrewMember("Nico", "below"),), clues=4).play(0).do(Sail(("Naples",)), Study("Nico"))
    assert [(each.board.discovery, each.board.clues) for each in table.state.players] == [(1, 1), (1, 0)]


def test_x3_the_storm_advances_by_its_pace_and_each_threat_that_was_left():
    table = Tempest(floods=(("Oran", "wine"), ("Pera", "salt")), corsairs=(CorsairShip("Moray", "Nile"),))
    table.idle_until(lambda state: state.turn == 3)
    assert table.events(e.StormMoved) == [e.StormMoved(1 + 2 + 1, 4)]


def test_x4_threats_come_at_set_up_and_after_each_round_and_the_flagship_with_the_last_act():
    state, _ = dealt("tempest", 4)
    assert (len(state.storm.floods), len(state.corsairs)) == (peril(state).floods, 1)
    table = Tempest({"limit": 100}).idle_until(flagship)
    last = numbers(table.state).acts[-1].round
    assert (table.storm.round, [event.act for event in table.events(e.ActBegan)]) == (last, [2, 3])
    assert len(table.events(e.Flooded)) == last - 1 == len(table.events(e.CorsairAppeared))


@pytest.mark.parametrize(("card", "is_relieved"), [(0, True), (1, False)])
def test_x5_a_flood_is_relieved_by_a_stop_with_its_good_just_played(card, is_relieved):
    table = Tempest(floods=(("Naples", "silk"),)).play(card).do(Sail(("Naples",)))
    assert (not table.storm.floods, table.state.player.board.clues) == (is_relieved, 2 * is_relieved)


@pytest.mark.parametrize(("third", "clues"), [("silk 2 pirate+ship", 2), (SALT, 0)])
def test_x6_a_full_load_gives_clues(third, clues):
    table = Tempest(cargo=("wine 3 ducati+ship",), hand=(SILK, "silk 3 market+ship", third)).play(0, 1, 2)
    assert table.state.player.board.clues == clues


def test_x6_an_expedition_gives_a_sighting_before_its_own_clues():
    table = Tempest(crew=(CrewMember("Nico", "below"),)).play(0).do(MoveSailor("Nico", "4"))
    card = table.state.content.expeditions[table.events(e.Explored)[0].expedition]
    clues = [(event.cause, event.amount) for event in table.events(e.Gained) if event.resource == "clues"]
    assert clues[:2] == [("sighting", 2), (card.name, card.clues)]


@pytest.mark.parametrize(("marker", "token", "after"), [("fight", 5, 4), ("fight", 0, 0), ("compass", 5, 5)])
def test_x7_a_marker_holds_the_storm_back(marker, token, after):
    table = Tempest({"token": token}, markers={"Naples": marker}).play(0).do(Sail(("Naples",)))
    assert table.storm.token == after


def test_x8_the_flagship_sinks_only_once_two_ships_have_hit_it():
    alone, second = under_fire(), under_fire(gunners=(1,))
    assert alone.events(e.Fired)[0].hits and flagship(alone.state) and alone.storm.gunners == (0,)
    assert second.storm.is_flagship_sunk and not flagship(second.state)


def test_x9_all_win_with_the_goal_and_the_flagship_and_all_lose_at_the_end_of_the_storms_track():
    won, short = under_fire(gunners=(1,)), under_fire(gunners=(1,))
    for table, lack in ((won, 0), (short, 1)):
        for player in table.state.players:
            player.board.discovery = peril(table.state).goal - lack
        table.idle_until(lambda state: state.turn == 2)
    assert (won.state.over, winners(won.state), short.state.over) == (True, [0, 1], False)
    lost = Tempest({"limit": 1}).idle_until(lambda state: state.turn == 3)
    assert (lost.state.over, lost.state.turn, winners(lost.state)) == (True, 2, [])


def test_x10_the_table_has_one_score():
    state = Tempest().play(0).state
    assert score_sheet(state)["ducati"] == [11 + 1 + 11] * 2 and len(set(scores(state))) == 1


def test_x11_the_last_player_sails_on_and_can_sink_the_flagship_alone():
    table = under_fire(seat_1_leaves=True)
    assert table.storm.is_flagship_sunk
    assert table.idle_until(lambda state: state.turn == 3).state.turn == 3
