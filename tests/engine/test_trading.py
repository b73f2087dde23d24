"""Rules T1 to T15: trading.

Handles count from 0 through each seat's hand and Pirate stack, then the deck.
"""

import pytest

from engine import game
from engine.actions import Accept, Buy, Counter, Decline, Discard, Fire, Offer, Play, Sail, Stow
from engine.events import DeckRanShort, Discarded, Drew, Gained, Played, Stopped, Stowed, VeniceCameUp
from engine.outcome import leavers, places, scores, winners
from engine.refusals import Refusal
from engine.requests import Leave
from engine.rule_sets import MERCHANT, VOYAGE
from engine.trading.hands import MAX_SELECTIONS
from tests.engine.cards import BUNDLED, CARDS, card
from tests.engine.table import merchant, seat, set_up, voyage

DECK, PIRATES = Buy("deck"), Buy("pirates")


def test_t1_set_up():
    table = set_up(MERCHANT, 3, dice=[2])
    state = table.state
    assert (state.first, table.awaited) == (1, 1)
    assert table.each("ducati") == [11 + 4, 11, 11 + 1]
    assert table.each("prestige") == [0, 0, 0]
    assert [len(hand) for hand in table.each("hand")] == [4, 4, 4]
    assert len(state.deck) == len(CARDS) - 3 - 12
    # Two cards name Ash, and every die picks the first card that it may.
    assert table.each("place") == ["Ash", "Elm", "Fir"]
    assert [[CARDS[number].harbor for number in cargo] for cargo in table.each("cargo")] == [
        ["Ash"],
        ["Elm"],
        ["Fir"],
    ]
    assert [name for name in state.chart.places if not state.marker_at(name)] == ["Ash", "Elm", "Fir"]
    assert table.each("markers") == [(), (), ()]


@pytest.mark.parametrize("rules", [MERCHANT, VOYAGE], ids=lambda rules: rules.name)
@pytest.mark.parametrize(("players", "has_grain"), [(2, False), (3, True)])
def test_t1_two_players_play_without_grain(rules, players, has_grain):
    faces = set_up(rules, players, content=BUNDLED).dealer.faces.values()
    assert any(BUNDLED.cards[number].good == "grain" for number in faces) == has_grain


def test_t2_a_turn_has_four_phases():
    table = merchant(seat(hand=["ducati ship"] * 6, cargo=["5"]))
    assert table.refusal(DECK) == "not_now"
    table.do(Discard(5), DECK).play(2)
    assert table.refusal(DECK) == table.refusal(Offer(1, ducati=1)) == "not_now"
    table.sail("Bay Cay").end_turn()
    assert [type(event) for event in table.events(Discarded, Played, Stowed)] == [Discarded, Played, Stowed]
    assert (table.awaited, table.state.turn) == (1, 2)


def test_t3_power_5_with_7_cards_discards_2_in_the_order_chosen():
    table = merchant(seat(hand=[""] * 7, cargo=["3", "5"]))
    table.do(Discard(4))
    assert table.refusal(Discard(4)) == "not_in_hand"
    table.do(Discard(1))
    assert (table.me.hand, table.me.pirates, table.question) == ((0, 2, 3, 5, 6), (4, 1), "trade")
    assert 4 in table.view(0).known
    assert 4 not in table.view(1).known


def test_t3_the_limit_applies_at_no_other_time():
    table = merchant(seat(hand=[""] * 6)).do(DECK, DECK).end_turn()
    assert (len(table.me.hand), table.me.pirates, table.awaited) == (8, (), 1)


def test_t4_cards_and_ducati_change_hands():
    table = merchant(seat(hand=["silk 3"]), seat(hand=["salt 4"]))
    table.do(Offer(1, ((0, "silk"),), ("salt",), ducati=3))
    assert table.view(1).known == {1: card("salt 4")}
    table.do(Accept((1,)))
    assert (table.each("hand"), table.each("ducati")) == ([(1,), (0,)], [7, 13])
    assert [table.view(index).known for index in (0, 1)] == [{1: card("salt 4")}, {0: card("silk 3")}]


@pytest.mark.parametrize(
    ("offer", "code"),
    [
        (Offer(1), "empty_trade"),
        (Offer(1, ducati=11), "cannot_pay"),
        (Offer(1, ducati=-11), "cannot_pay"),
        (Offer(0, ducati=1), "no_such_partner"),
        (Offer(-1, ducati=1), "no_such_partner"),
        (Offer(1, gives=((1, "salt"),)), "not_in_hand"),
        (Offer(1, gives=((0, "salt"), (0, "salt"))), "not_in_hand"),
        (Offer(1, wants=("gold",)), "unknown_good"),
        (Offer(1, wants=("salt", "salt")), "too_few_cards"),
    ],
)
def test_t4_what_is_no_trade(offer, code):
    assert merchant().refusal(offer) == code


def test_t4_a_player_in_debt_may_still_swap_cards():
    table = merchant(seat(ducati=-2)).do(Offer(1, ((0, "salt"),), ("salt",)), Accept((1,)))
    assert table.each("hand") == [(1,), (0,)]


def test_t4_goods_are_named_truthfully():
    table = merchant(seat(), seat(), seat())
    with pytest.raises(Refusal, match="not silk"):
        game.check(table.view(0), Offer(1, ((0, "silk"),)))
    table.do(Offer(1, wants=("silk",)))
    with pytest.raises(Refusal, match="not silk"):
        game.check(table.view(1), Accept((1,)))
    table.do(Accept((1,)))
    assert (leavers(table.state), table.me.hand, table.question) == ([1], (0,), "trade")


def test_t4_a_gift_passes_a_card_and_only_cards_in_hand_can_be_accepted_with():
    table = merchant(seat(hand=["silk"])).do(Offer(1, ((0, "silk"),)), Accept())
    assert (table.view(0).known, table.view(1).card(0).good) == ({}, "silk")
    table.do(Offer(1, wants=("salt", "salt")))
    assert table.refusal(Accept((1, 1))) == table.refusal(Accept((1, 2))) == "not_in_hand"


def test_t5_the_menu_samples_offers_and_counters_while_any_are_left():
    table = merchant(seat(hand=["silk"]))
    bid = Offer(None, wants=("salt",), ducati=2)
    assert table.menu(Offer) == [Offer(None, ((0, "silk"),), ("salt",)), bid]
    assert table.do(bid).menu(Counter) == [Counter(((1, "salt"),), ducati=-3)]
    assert table.do(Decline(), Offer(1, ducati=1)).menu(Counter) == []
    table.do(Decline(), *[bid, Decline()] * 27, bid)
    assert (table.menu(Counter), table.do(Decline()).menu(Offer)) == ([], [])


def test_t5_the_table_is_asked_in_turn_until_one_accepts():
    table = merchant(seat(), seat(), seat(), seat()).end_turn().do(Offer(None, ducati=2))
    assert table.awaited == 2
    with pytest.raises(Refusal, match="not your move"):
        game.check(table.view(3), Accept())
    assert table.do(Decline()).awaited == 3
    table.do(Accept())
    assert (table.each("ducati"), table.awaited, table.question) == ([11, 8, 10, 12], 1, "trade")


def test_t5_one_who_cannot_pay_cannot_accept_an_offer_to_the_table():
    table = merchant(seat(), seat(ducati=1), seat()).do(Offer(None, ducati=-2))
    assert (table.refusal(Accept()), table.menu(Accept)) == ("cannot_pay", [])
    assert table.do(Decline(), Accept()).each("ducati") == [12, 1, 8]


def test_t5_a_counter_goes_back_and_ends_the_asking():
    table = merchant(seat(), seat(), seat()).do(Offer(None, wants=("salt",)))
    assert table.refusal(Offer(2, ducati=1)) == "not_now"
    assert table.refusal(Accept()) == "wrong_card_count"
    assert table.do(Counter(((1, "salt"),), ducati=-4)).awaited == 0
    assert table.do(Counter(wants=("salt",), ducati=2)).awaited == 1
    assert (table.do(Decline()).awaited, table.question) == (0, "trade")
    table.do(Offer(1, wants=("salt",)), Counter(((1, "salt"),), ducati=-4), Accept())
    assert (table.each("ducati"), table.me.hand) == ([6, 14, 10], (0, 1))


def test_t5_a_turn_holds_30_offers_and_counters():
    table = merchant().do(Offer(1, ducati=1), *[Counter(ducati=1)] * 29)
    assert table.refusal(Counter(ducati=1)) == "offers_spent"
    assert table.do(Decline()).refusal(Offer(1, ducati=1)) == "offers_spent"
    assert table.end_turn().do(Offer(0, ducati=1)).question == "answer"


def test_t5_a_vast_hand_has_a_bounded_menu():
    table = merchant(seat(cargo=["3"], hand=[]), seat(hand=[""] * 60)).do(Offer(1, wants=("salt",) * 30))
    assert len(table.menu(Accept)) == MAX_SELECTIONS
    assert len(table.do(Accept(tuple(range(30, 60)))).menu(Play)) == MAX_SELECTIONS


def test_t6_each_partner_gains_1_prestige_a_turn():
    table = merchant(seat(), seat(), seat(), seat())
    table.do(Offer(1, ducati=1), Accept(), Offer(1, ducati=1), Accept())
    table.do(Offer(2, ducati=1), Counter(ducati=1), Accept(), Offer(3, ducati=1), Decline())
    assert table.each("prestige") == [0, 1, 1, 0]
    assert table.end_turn().do(Offer(2, ducati=1), Accept()).each("prestige") == [0, 1, 2, 0]


def test_t7_four_cards_cost_3_each_or_4_without_ducati():
    table = merchant(seat(ducati=6))
    assert [table.do(DECK).me.ducati for _ in range(4)] == [3, 0, -4, -8]
    assert table.me.hand == (0, 2, 3, 4, 5)
    assert table.refusal(DECK) == "purchases_spent"
    assert merchant(seat(ducati=1)).do(DECK).me.ducati == -2


def test_t7_the_top_of_ones_own_pirate_stack_can_be_bought():
    table = merchant(seat(pirates=["", "silk"]), seat(pirates=[""])).do(PIRATES)
    assert (table.me.hand, table.me.pirates, table.me.ducati) == ((0, 2), (1,), 7)
    assert table.view().card(2).good == "silk"
    assert table.do(PIRATES).refusal(PIRATES) == "nothing_to_buy"


@pytest.mark.parametrize(("power", "load"), [(3, 4), (4, 3), (5, 2), (6, 1)])
def test_t8_exactly_the_load_is_played(power, load):
    table = merchant(seat(hand=[""] * 3, cargo=[str(power)])).do(DECK, DECK)
    for wrong in (load - 1, load + 1):
        assert table.refusal(Play(table.me.hand[:wrong])) == "wrong_load"
    assert len(table.play(load).events(Played)[0].cards) == load


def test_t8_only_the_load_is_played_from_the_hand_even_with_nothing_to_buy():
    table = merchant(seat(hand=[""] * 3, cargo=["5"]), deck=0)
    assert table.refusal(Play((0, 0))) == table.refusal(Play((0, 3))) == "not_in_hand"
    assert table.menu(Play) == [Play((0, 1)), Play((0, 2)), Play((1, 2))]


def test_t8_too_few_cards_must_be_made_up_while_a_purchase_is_possible():
    table = merchant(seat(cargo=["3"], pirates=[""]), deck=0)
    assert table.refusal(Play((0,))) == "must_buy"
    assert table.do(PIRATES).refusal(Play((0,))) == "play_all"
    assert table.menu(Play) == [Play((0, 1))]


def test_t8_with_no_card_and_no_purchase_none_is_played():
    table = merchant(seat(hand=[]), deck=0).do(Play(()))
    assert (table.state.over, len(table.me.cargo)) == (True, 1)


@pytest.mark.parametrize(("icons", "worth"), [(1, 1), (2, 3), (3, 6), (4, 6)])
def test_t9_icons_are_worth_1_3_and_6(icons, worth):
    def played(pair):
        table = merchant(seat(hand=[pair] * min(icons, 3), cargo=[str(7 - icons)], pirates=[pair]))
        me = table.do(*[PIRATES] * (icons == 4)).me
        after = table.play(icons).me
        return after.ducati - me.ducati, len(after.pirates) - len(me.pirates), len(after.hand)

    assert played("ducati ship") == (worth, 0, 0)
    assert played("pirate ship") == (0, worth, 0)
    assert played("market ship") == (0, 0, worth)


def test_t9_ducati_come_first_then_pirates_unseen_then_the_market():
    table = merchant(seat(hand=["pirate market", "ducati pirate"], cargo=["5"])).play(2)
    assert table.events(Gained, Drew) == [
        Gained(0, "ducati", 1, "icons"),
        Drew(0, (3, 4, 5), "pirates"),
        Drew(0, (6,), "hand"),
    ]
    assert list(table.view().known) == [6]


def test_t10_one_route_for_each_ship_icon_and_none_twice():
    table = merchant(seat(hand=["ducati ship"] * 2, cargo=["5"]), seat(place="Gulf")).play(2)
    assert table.refusal(Sail(("Bay",))) == table.refusal(Sail(("Bay", "Cay", "Deep"))) == "wrong_distance"
    assert table.refusal(Sail(("Bay", "Ash"))) == "route_repeated"
    assert table.refusal(Sail(("Bay", "Fir"))) == table.refusal(Sail(("Atlantis", "Ash"))) == "no_route"
    assert table.sail("Bay Gulf").each("place") == ["Gulf", "Gulf"]


def test_t10_lying_still_is_no_stop_but_sailing_back_is():
    assert merchant(seat(active_marker="deal"), ships=0).me.active_marker == "deal"
    table = merchant(seat(active_marker="deal"), ships=4).sail("Bay Gulf Fir Ash")
    assert (table.me.active_marker, table.events(Stopped)) == (None, [Stopped(0, "Ash")])


def test_t11_cargo_goes_on_in_the_order_chosen_and_ends_the_turn():
    table = merchant(seat(hand=["silk 3", "salt 4"], cargo=["5"])).play(2)
    assert table.refusal(Stow((card("silk 3"),) * 2)) == "wrong_cargo"
    table.do(Stow((card("salt 4"), card("silk 3"))))
    assert (table.me.cargo, table.awaited) == ((card("5"), card("salt 4"), card("silk 3")), 1)


def test_t11_one_card_is_stowed_without_asking():
    assert merchant().play().awaited == 1


def test_t12_venice_lies_in_the_middle_fifth():
    state = set_up(MERCHANT, 3).state
    assert len(state.deck) == 63
    assert state.venice_window == (63 - 25, 63 - 37)


@pytest.mark.parametrize("icon", ["pirate", "market"])
def test_t12_venice_ranks_prestige_and_the_draw_goes_on(icon):
    me = seat(hand=[f"{icon} ship"] * 2, cargo=["5"], prestige=1)
    table = merchant(me, seat(prestige=4), seat(), deck=10, venice_window=(9, 7)).play(2, dice=[3, 1])
    assert table.rolls == [(3,), (2,)]
    assert table.events(VeniceCameUp) == [VeniceCameUp((3, 6, 0))]
    assert (table.each("ducati"), table.each("prestige")) == ([13, 16, 10], [0, 0, 0])
    assert (len(table.state.deck), table.state.venice_window) == (7, None)


@pytest.mark.parametrize(
    ("counts", "paid"),
    [
        ([4, 3, 2, 1], [6, 3, 1, 0]),
        ([4, 4, 2, 1], [6, 6, 1, 0]),
        ([4, 2, 2, 1], [6, 3, 3, 0]),
        ([4, 4, 4, 1], [6, 6, 6, 0]),
        ([4, 3, 1, 1], [6, 3, 1, 1]),
        ([0, 2, 0, 0], [0, 6, 0, 0]),
    ],
)
def test_t13_ranking(counts, paid):
    assert merchant(*[seat(prestige=count) for count in counts]).points("prestige") == paid


def test_t14_the_turn_that_empties_the_deck_is_the_last():
    table = merchant(seat(hand=["market ship"] * 2, cargo=["5"]), deck=1).play(2)
    assert (len(table.me.hand), table.events(DeckRanShort)) == (1, [DeckRanShort(0, 2, "hand")])
    assert table.sail("Bay Cay").end_turn().state.over
    assert table.refusal(DECK) == "game_over"


def test_t14_cargo_a_a_b_a_a_is_three_runs_and_a_long_run_scores_the_last_entry():
    table = merchant(seat(cargo=["salt", "salt", "silk", "salt", "salt"]), seat(cargo=["silk"] * 5))
    assert table.points("cargo") == [3 + 1 + 3, 10]


def test_t14_markers_are_ranked_by_number_then_by_kinds():
    held = [("deal", "deal"), ("deal", "fight"), ("terms",) * 3, ()]
    assert merchant(*[seat(markers=markers) for markers in held]).points("markers") == [1, 3, 6, 0]


def test_t14_the_final_score_and_a_shared_win():
    me = seat(hand=["silk"] * 3, cargo=["silk"], pirates=["", ""], markers=("deal",), prestige=1)
    table = merchant(me, seat(ducati=17, prestige=2), seat(), deck=1).end_turn()
    assert scores(table.state) == [11 + 5 + 6 + 3 - 2, 17 + 6, 10]
    assert (table.state.over, winners(table.state), places(table.state)) == (True, [0, 1], [1, 1, 3])


def test_t15_a_leaver_ranks_below_all_who_stay_longer():
    table = merchant(seat(ducati=90), seat(ducati=50), seat(ducati=-5)).do(Leave((0,)))
    assert (table.awaited, table.state.over) == (1, False)
    state = table.do(Leave((1,))).state
    assert (state.over, places(state), winners(state), leavers(state)) == (True, [3, 2, 1], [2], [0, 1])


def test_t15_a_leavers_cards_leave_play_and_the_rest_keep_their_hands():
    leaver = seat(hand=["", ""], pirates=[""], prestige=9, markers=("deal",))
    table = merchant(seat(hand=["silk"], pirates=[""], prestige=1), leaver, seat()).do(Leave((1,)))
    assert (len(table.state.out_of_play), len(table.state.deck), len(table.me.pirates)) == (3, 30, 1)
    assert table.view().known == {0: card("silk")}
    assert (table[1].hand, table[1].pirates, table.state.turn) == ((), (), 1)
    assert (table.points("prestige"), table.points("markers")) == ([6, 0, 0], [0, 0, 0])
    assert table.refusal(Offer(1, ducati=1)) == "no_such_partner"
    assert table.end_turn().awaited == 2


def test_t15_if_all_leave_together_nobody_wins():
    state = merchant().do(DECK, Leave((0, 1))).state
    assert (state.over, winners(state), places(state), state.purchases) == (True, [], [1, 1], 0)


def test_t15_a_leavers_ship_is_no_target():
    table = voyage(seat(place="Gulf", crew={"Ann": "bow"}), seat(place="Bay"), seat(), ships=0)
    assert table.do(Leave((1,))).refusal(Fire("bow", 1)) == "not_in_line"


def test_t15_leaving_voids_the_trade_under_way():
    table = merchant(seat(), seat(), seat()).do(Offer(1, ducati=1), Leave((2,)))
    assert (table.question, table.state.offer, table.each("ducati")) == ("trade", None, [10, 10, 10])


def test_t15_leaving_twice_changes_nothing():
    state = merchant(seat(), seat(), seat()).do(Leave((2,)), Offer(1, ducati=1)).state
    assert game.apply(state, Leave((2,))) == (state, [])


def test_t15_a_leavers_ship_draws_no_corsair():
    table = voyage(seat(), seat(), seat(place="Gulf"), corsairs={"Moray": "Tide"}).do(Leave((2,)))
    assert (table.end_round().state.turn, table.state.corsairs[0].place) == (3, "Tide")


def test_t15_after_the_last_move_leaving_changes_nothing():
    state = merchant(deck=1).end_turn().state
    assert game.apply(state, Leave((0,))) == (state, [])
    assert winners(state) == [0]


def test_t15_leaving_before_the_shuffle_needs_no_rebuild():
    state = game.new_game(MERCHANT, BUNDLED, 3)
    assert game.dealer_request(game.apply(state, Leave((1,)))[0]) == game.dealer_request(state)
