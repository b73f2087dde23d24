"""Other seas, and captains."""

import pytest

from engine.actions import Appoint
from engine.bots.levels import make_bot
from engine.content.loading import bundled_content, load_content
from engine.content.schema import HIGHEST_LOAD
from engine.events import Gained, Sank
from engine.facts import state_hash
from engine.game import apply, awaited_seat, choices, question
from engine.playout import advance, deal_game, play_out
from engine.refusals import Refusal
from engine.requests import Leave
from engine.rule_sets import known_rule_set, rule_set
from engine.variants import RANDOM_SEA, SEAS

USUAL = bundled_content().charts["voyage"]


def dealt(name, players=3, seed=1):
    rules = known_rule_set(name)
    return deal_game(rules, load_content(rules.content()), players, seed)


def assert_playable(chart):
    assert {harbor.name: harbor.region for harbor in chart.harbors} == {
        h.name: h.region for h in USUAL.harbors
    }
    assert chart.distances([chart.harbors[0].name]).keys() == chart.places.keys()
    assert all(chart.paths(place, HIGHEST_LOAD) for place in chart.places)
    assert all(place.x < 8 and place.y < 5 for place in chart.places.values())


@pytest.mark.parametrize(
    "name",
    [
        "voyage+",
        "voyage+voyage",
        "voyage+captains+strait",
        "voyage+strait+coast",
        "voyage+dire",
        "tempest+rough",
        "merchant+strait",
        "armada+strait",
    ],
)
def test_each_variant_has_one_name_and_only_options_that_fit(name):
    assert rule_set(name) is None


@pytest.mark.parametrize("sea", sorted(SEAS.keys() - {RANDOM_SEA}))
def test_m1_a_designed_sea_has_the_same_harbors_in_other_places(sea):
    chart = dealt(f"voyage+{sea}")[0].chart
    assert_playable(chart)
    assert [(h.x, h.y) for h in chart.harbors] != [(h.x, h.y) for h in USUAL.harbors]


def test_m2_a_random_sea_comes_from_the_dealer_and_is_part_of_the_hash():
    one, same, other = (dealt("voyage+random", seed=seed)[0] for seed in (1, 1, 2))
    assert one.chart.places == same.chart.places != other.chart.places
    moved = one.copy()
    moved.sea += 1
    assert state_hash(one) == state_hash(same) != state_hash(moved)


def test_c1_captains_are_picked_in_reverse_turn_order_and_each_only_once():
    (state, dealer), order = dealt("voyage+captains"), []
    while question(state) == "captain":
        order.append(awaited_seat(state))
        menu = choices(dealer.view(state, order[-1]))
        assert len(menu) == 9 - len(order)
        state, _ = advance(state, menu[0], dealer)
        with pytest.raises(Refusal):
            apply(state, menu[0])
    assert order == state.staying_from(state.first)[::-1]


def test_those_who_stay_still_pick_if_the_first_player_leaves():
    state, dealer = dealt("voyage+captains")
    state, _ = advance(state, Leave((state.first,)), dealer)
    for name in ("Courier", "Professor"):
        state, _ = advance(state, Appoint(name), dealer)
    assert (question(state), sorted(each.captain for each in state.players)) == (
        "trade",
        ["", "Courier", "Professor"],
    )


def test_c2_a_power_pays_its_captain_for_every_such_deed():
    state, dealer = dealt("voyage+captains", 2)
    holder = awaited_seat(state)
    state, _ = advance(state, Appoint("Privateer"), dealer)
    bots = [make_bot("hunter", 1, seat) for seat in range(2)]
    log = [event for *_, events in play_out(state, dealer, bots) for event in events]
    paid = [event.seat for event in log if isinstance(event, Gained) and event.cause == "Privateer"]
    sinkers = [event.seat for event in log if isinstance(event, Sank)]
    assert paid == [seat for seat in sinkers if seat == holder] != sinkers and len(paid) > 1
