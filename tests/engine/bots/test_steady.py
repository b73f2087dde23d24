from collections import Counter
from typing import get_args

import pytest

from engine import actions, events
from engine.bots.steady.bot import SteadyBot, options
from engine.bots.steady.card_play import hand_of
from engine.bots.steady.cargo import goods_of, loadings, stowings, top_run
from engine.bots.steady.outlook import CARD, Outlook
from engine.bots.steady.ship_work import ShipWork
from engine.content.loading import bundled_content
from engine.game import check, choices, question
from engine.outcome import scores, winners
from engine.playout import deal_game, play_out
from engine.rule_sets import VOYAGE
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at
from engine.state import Pile
from engine.trading.icons import icon_yield
from engine.tuples import without
from engine.voyage.firing import plunder_left, ships_in_line
from tests.engine.bots.games import played, steady_decisions
from tests.engine.table import in_port, merchant, seat, voyage


def move(table):
    return SteadyBot().choose(table.view(table.awaited))


@pytest.mark.parametrize("rules", ["voyage", "merchant"])
def test_every_option_is_legal(rules):
    for view, _, _ in steady_decisions(rules, games=1):
        for option in options(view):
            check(view, option.action)


def test_it_takes_every_kind_of_action_and_uses_the_whole_ship():
    decisions = steady_decisions()
    assert {type(action) for _, action, _ in decisions} == set(get_args(actions.Action)) - {actions.Appoint}
    happened = [event for _, _, log in decisions for event in log]
    wanted = {events.Traded, events.Explored, events.Delivered, events.Sank, events.ChapterEnded}
    assert wanted <= set(map(type, happened))
    assert any(isinstance(event, events.Strained) and event.amount < 0 for event in happened)


def test_a_turn_holds_one_offer_and_one_counter_at_most():
    asked = Counter(
        (seed, view.state.turn, type(action))
        for seed in range(3)
        for view, action, _ in played("voyage", ("steady",) * 4, seed)[0]
        if isinstance(action, actions.Offer | actions.Counter)
    )
    assert set(asked.values()) == {1}


@pytest.mark.parametrize("rules", ["voyage", "merchant"])
def test_it_beats_random_from_either_seat(rules):
    assert winners(played(rules, ("steady", "random"), 1)[1]) == [0]
    assert winners(played(rules, ("random", "steady"), 2)[1]) == [1]


class Landlubber(SteadyBot):
    """Trades and sails as steady does, but gives no Order to its crew and sends none ashore."""

    def choose(self, view):
        plain = [option for option in options(view) if isinstance(option.action, actions.TradingAction)]
        return max(plain, key=lambda option: option.gain).action


@pytest.mark.parametrize("seed", range(3))
def test_a_bot_that_ignores_its_ship_loses(seed):
    game = deal_game(VOYAGE, bundled_content(), 2, seed)
    *_, (_, end, _) = play_out(*game, [SteadyBot(), Landlubber()])
    assert scores(end)[0] > scores(end)[1]


def test_it_finishes_a_run():
    table = merchant(seat(hand=("salt", "silk", "grain"), cargo=("silk", "silk")), deck=1)
    assert move(table) == actions.Play((table.me.hand[1],))


def test_it_discards_the_card_that_fits_no_run():
    table = merchant(seat(hand=("silk", "salt", "silk 5", "silk 4"), cargo=("salt 3", "grain 3")))
    assert move(table) == actions.Discard(table.me.hand[1])


def test_it_rests_a_strained_sailor_before_the_game_ends():
    table = voyage(seat(crew={"Ann": ("below", 2)}), ships=0, deck=0).sail()
    assert move(table) == actions.MoveSailor("Ann", "1")


def test_it_takes_no_passenger_on_its_last_turn():
    piles = {"denizens": Pile(display=("Monk",))}
    assert isinstance(move(in_port(piles)), actions.Ferry)
    assert isinstance(move(voyage(seat(), ships=1, piles=piles, deck=0).sail("Fir")), actions.Stow)


def test_it_answers_for_a_vast_hand():
    table = merchant(seat(cargo=("salt 3",), hand=("salt",) * 3))
    faces = {100 + number: number for number in range(60)}
    table.me.hand = tuple(faces)
    table.dealer.known[0] = faces
    assert question(table.state) == "trade"
    assert len(options(table.view())) < 200 < len(choices(table.view()))
    check(table.view(), move(table))


def test_leaving_out_the_unlikely_options_changes_no_choice():
    for view, action, _ in steady_decisions(games=1):
        assert max(options(view), key=lambda option: option.gain).action == action


def test_a_play_is_stowed_in_thought_as_it_would_be_in_fact():
    for view, _, _ in steady_decisions(games=1)[::5]:
        content, hand = view.state.content, hand_of(view)
        run, load = top_run(content, view.me.cargo), min(len(hand), 3)
        # The icons bring the same with a later turn and without, so they drop out of the difference.
        plays = zip(*(loadings(content, hand, load, run, None, again) for again in (1.0, 0.0)), strict=True)
        for early, last in plays if load else ():
            kept = goods_of(content, without(hand, early.cards))
            draws = icon_yield(content, early.cards, None).draws
            stowed = [max(stowings(content, run, early.cards, kept, again, draws))[0] for again in (1.0, 0.0)]
            assert early.worth - last.worth == pytest.approx(stowed[0] - stowed[1] + CARD * draws)


def test_it_aims_at_just_what_the_rules_let_it_fire_on():
    aimed = 0
    for view, _, _ in steady_decisions(games=1):
        state, me = view.state, view.state.player
        aims = ShipWork(Outlook(state, state.active)).aims.get((me.place, me.heading), ())
        assert [(node, target) for node, _, target in aims] == [
            (node, target)
            for node in ARTILLERY_NODES
            if (gun := gun_at(state.content, me.board, node))
            for target in ships_in_line(state, node, gun)
            if isinstance(target, str) or plunder_left(state, target)
        ]
        aimed += len(aims)
    assert aimed
