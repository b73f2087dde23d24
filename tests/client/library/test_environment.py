"""The PettingZoo environment. These are all `long`, since only that run has the `rl` extra."""

import copy
import pickle
import random
from hashlib import sha256
from itertools import product
from typing import get_args

import pytest

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import api_test, seed_test

import saltledger
from client.library.learning import vectors
from client.library.learning.decision import Draft, menu_of
from engine.content.loading import load_content
from engine.rule_sets import RULE_SETS, rule_set
from engine.variants import SEAS, Variant
from saltledger import Game
from saltledger.pettingzoo import ACTIONS, OBSERVATION, as_bot, env

pytestmark = pytest.mark.long

_VARIANTS = product(RULE_SETS, ("", *SEAS), (False, True), (None, "calm", "dire"))
EVERY_RULE_SET = [name for parts in _VARIANTS if rule_set(name := Variant(*parts).name)]
PART_OF = [name for name, part in ACTIONS.items() for _ in range(part.start, part.stop)]


def allowed(seen):
    return np.flatnonzero(seen["action_mask"]).tolist()


def any_step(seen, rng):
    """Each part is as likely as another, so that rare ones come up."""
    steps = allowed(seen)
    part = rng.choice(sorted({PART_OF[step] for step in steps}))
    return rng.choice([step for step in steps if PART_OF[step] == part])


def started(rules="voyage", players=3, seed=1, **options):
    table = env(rules, players, **options)
    table.reset(seed=seed)
    return table


def part(table, name, agent=None):
    return table.observe(agent or table.agent_selection)["observation"][OBSERVATION[name]].tolist()


# PettingZoo 1.26 grumbles at any masked observation but its own.
@pytest.mark.filterwarnings(
    "error::UserWarning", "ignore:Observation is not a NumPy", "ignore:Observation space for each agent"
)
@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("rules", EVERY_RULE_SET)
def test_pettingzoos_own_tests_pass(rules, players):
    table, is_played_out = env(rules, players), rules in RULE_SETS
    for seat, agent in enumerate(table.possible_agents):
        table.action_space(agent).seed(seat)
    api_test(table, num_cycles=10_000 if is_played_out else 10)
    seed_test(lambda: env(rules, players), num_cycles=100 if is_played_out else 10)


@pytest.mark.parametrize("rules", EVERY_RULE_SET)
def test_all_content_fits_the_vectors(rules):
    content = load_content(rule_set(rules).content())
    ship, places = (
        content.ship,
        [place for chart in content.charts.values() for place in chart.places.values()],
    )
    assert all(place.x < vectors.COLUMNS and place.y < vectors.ROWS for place in places)
    assert ship.max_crew <= vectors.CREW
    assert ship.corsairs + 1 <= vectors.CORSAIRS
    assert len(content.captains) <= vectors.CAPTAINS
    assert max(ship.upgrades_on_display, ship.crew_on_display, ship.denizens_on_display) <= vectors.DISPLAY
    for kind in ("goods", "treasures", "upgrades", "passengers", "stories"):
        assert list(getattr(content, kind)) == list(getattr(vectors, kind.upper()))


def test_the_steps_reach_every_kind_of_action_and_only_legal_ones():
    rng, parts, kinds, trades = random.Random(1), set(), set(), set()

    def policy(seen):
        parts.add(PART_OF[step := any_step(seen, rng)])
        return step

    # Random steps alone seldom earn a Treasure or a Clue, so `steady` makes most of the moves.
    explorer, steady = as_bot(policy), saltledger.bot("steady")
    for seed, rules in enumerate(["voyage+captains", "tempest", "merchant"] * 10):
        game = Game(rules, 3, seed)
        while not game.over:
            view = game.view()
            action = explorer.choose(view)
            view.check(action)
            kinds.add(type(action))
            if isinstance(action, saltledger.Offer | saltledger.Counter):
                trades |= {("gives", len(action.gives)), ("wants", len(action.wants))}
                trades |= {("pays", np.sign(action.ducati)), ("to", getattr(action, "to", None))}
            game.play(action if rng.random() < 0.3 else steady.choose(view))
        if parts == set(ACTIONS) and len(trades) == 17:
            break
    assert kinds == set(get_args(saltledger.Action))
    assert parts == set(ACTIONS)
    assert trades == {
        *product(("gives", "wants"), range(5)),
        *product(["pays"], (-1, 0, 1)),
        *product(["to"], (None, 0, 1, 2)),
    }


def endings(view, draft=None):
    """Every action that the steps lead to, but for the countless trades."""
    menu = menu_of(view, draft)
    assert menu
    for outcome in menu.values():
        if not isinstance(outcome, Draft):
            yield outcome
        elif outcome.kind not in ("offer", "counter"):
            yield from endings(view, outcome)


def effect(view, action):
    """Actions that differ only in which of two like cards they name have the same one."""
    match action:
        case saltledger.Play(handles) | saltledger.Accept(handles):
            return type(action), *sorted(vectors.face_of(view.hand[handle]) for handle in handles)
        case saltledger.Discard(handle):
            return "discard", vectors.face_of(view.hand[handle])
        case saltledger.Stow(cards):
            return "stow", *(vectors.face_of(view.card(card)) for card in cards)
        case saltledger.Sell(sailor, treasures):
            return "sell", sailor, *sorted(treasures)
    return action


@pytest.mark.parametrize("rules", ["merchant", "voyage+random+captains", "tempest"])
def test_the_steps_lead_to_just_the_listed_choices(rules):
    game, bots = Game(rules, 3, 2), [saltledger.bot(level) for level in ("steady", "hunter", "random")]
    while not game.over:
        view = game.view()
        listed = [
            each for each in view.choices if not isinstance(each, saltledger.Offer | saltledger.Counter)
        ]
        assert {effect(view, each) for each in endings(view)} == {effect(view, each) for each in listed}
        game.play(bots[game.seat].choose(view))


def test_a_trade_is_built_unseen_and_then_made():
    table = started("merchant")
    while table.game.view().question != "trade":
        table.step(allowed(table.last()[0])[0])
    seat, before = table.game.seat, table.game.view().players
    partner = (seat + 2) % 3
    agent, other = f"player_{seat}", f"player_{partner}"
    good = next(iter(table.game.view(partner).hand.values())).good
    watched = table.observe(other)["observation"]
    table.step(ACTIONS["offer"].start + 2)
    table.step(ACTIONS["want"].start + vectors.GOODS[good])
    assert part(table, "draft.wants")[vectors.GOODS[good]] == 1
    assert np.array_equal(table.observe(other)["observation"], watched)
    assert not allowed(table.observe(other))
    table.step(ACTIONS["price"].start + 10 + 3)
    assert (table.agent_selection, part(table, "offer_ducati")) == (other, [3])
    assert part(table, "player1.offering") == [1]
    table.step(ACTIONS["accept"].start)
    table.step(allowed(table.last()[0])[0])
    assert part(table, "player0.ducati", other) == part(table, "player2.ducati", agent)
    assert part(table, "player0.ducati", other) == [before[partner].ducati + 3]
    assert sum(part(table, "hand", agent)) == before[seat].hand_size + 1


@pytest.mark.parametrize("rules", ["merchant", "voyage", "tempest+captains"])
def test_an_observation_is_the_same_whatever_the_unseen_cards_and_dice(rules):
    table, elsewhere, rng, worlds_differed = started(rules), started(rules), random.Random(1), 0
    for number in range(300):
        game, seat = table.game, number % 3
        if game.over:
            break
        if not any(part(table, "draft.kind")):
            elsewhere._game = Game.imagine(game.view(seat), number)
            elsewhere._ask(elsewhere._game)
            rival = (seat + 1) % 3
            worlds_differed += elsewhere.game.view(rival).hand != game.view(rival).hand
            here, there = (each.observe(f"player_{seat}") for each in (table, elsewhere))
            assert all(np.array_equal(here[key], there[key]) for key in here)
        table.step(any_step(table.last()[0], rng))
    assert worlds_differed > 50


def test_each_number_is_where_its_name_says():
    table, bot = started(players=4), saltledger.bot("steady")
    for _ in range(200):
        table.step(bot.choose(table.game.view()))
        view, seen = table.game.view(), table.last()[0]["observation"]
        facts = view.facts
        for name in ("turn", "purchases", "offers_made", "steps_to_sail", "in_port", "plunder"):
            assert seen[OBSERVATION[name]] == facts.get(name, 0)
        for offset in range(4):
            seat = (view.seat + offset) % 4
            expected = {"seated": 1, "deciding": offset == 0, "hit_flagship": 0}
            expected |= {name: seat == facts.get(name, 0) for name in ("active", "first")}
            for name in ("ducati", "prestige", "clues", "fresh_orders", "issued_orders", "discovery",
                         "has_traded", "trade_income"):  # fmt: skip
                expected[name] = facts.get(f"seat{seat}.{name}", 0)
            for name in ("hand", "pirates", "cargo", "markers", "hold", "explored", "passengers"):
                expected[name] = len(facts.get(f"seat{seat}.{name}", ()))
            assert {name: seen[OBSERVATION[f"player{offset}.{name}"]].sum() for name in expected} == expected
        assert not seen[OBSERVATION["player4.seated"].start :].any()


def test_version_0_never_changes():
    """Trained agents depend on every index."""
    digest = sha256(repr([list(OBSERVATION.items()), list(ACTIONS.items())]).encode())
    for rules in ("voyage", "merchant"):
        table, number = started(rules), 0
        while not table.terminations["player_0"]:
            seen, number = table.last()[0], number + 1
            digest.update(seen["observation"].astype("<f4").tobytes() + seen["action_mask"].tobytes())
            table.step(allowed(seen)[number**2 % 1009 % len(allowed(seen))])
    assert digest.hexdigest()[:16] == "3aa08839e5bbdfb6"
    assert table.metadata["name"] == "saltledger_v0"
    assert saltledger.pettingzoo.__all__ == ["ACTIONS", "OBSERVATION", "as_bot", "env"]


@pytest.mark.parametrize("rules", ["merchant", "tempest"])
def test_a_bot_of_a_policy_plays_as_the_policy_does_and_the_winners_are_rewarded(rules):
    table, rng, rewards, scores = started(rules, render_mode="ansi"), random.Random(3), {}, {}
    for agent in table.agent_iter():
        seen, reward, is_over, _, info = table.last()
        if is_over:
            rewards[agent], scores[agent] = reward, info["score"]
        else:
            assert reward == 0
        table.step(None if is_over else any_step(seen, rng))
    game, rng = Game(rules, 3, 1), random.Random(3)
    bot = as_bot(lambda seen: any_step(seen, rng))
    while not game.over:
        game.play(bot.choose(game.view()))
    assert table.game.hash == game.hash
    assert scores == {f"player_{seat}": score for seat, score in enumerate(game.scores)}
    assert rewards == {f"player_{seat}": 1 if seat in game.winners else -1 for seat in range(3)}
    assert f"player_2: {game.scores[2]} points" in table.render()


def test_one_seed_fixes_the_deals_that_follow():
    tables = started(), started()
    for table in tables:
        table.reset()
    assert tables[0].game.seed == tables[1].game.seed != 1


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_goes_its_own_way(copied):
    table = started()
    for each in (other := copied(table), table):
        rng = random.Random(1)
        assert each.game.hash == Game(seed=1).hash
        for _ in range(50):
            each.step(any_step(each.last()[0], rng))
    assert other.game.hash == table.game.hash


def test_mistakes_are_named_and_change_nothing():
    with pytest.raises(RuntimeError, match="reset"):
        env().step(0)
    with pytest.raises(ValueError, match="only version 0"):
        env(version=1)
    table = started()
    before = table.last()[0]
    table.last()[0]["observation"][:] = 7
    with pytest.raises(ValueError, match="not in the action mask"):
        table.step(ACTIONS["captain"].start)
    with pytest.raises(TypeError, match="not an action"):
        table.step(None)
    with pytest.raises(saltledger.Refusal):
        table.step(saltledger.Decline())
    assert all(np.array_equal(before[key], table.last()[0][key]) for key in before)
