"""Properties of whole games, on the bundled content, at every table size."""

from collections import deque
from functools import cache
from itertools import combinations, permutations, product
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields, replace

from engine import actions, events, game
from engine.actions import Action
from engine.facts import state_hash
from engine.outcome import places, winners
from engine.refusals import Refusal
from engine.requests import Answer, Give, Leave, Rebuild, Reveal, Roll
from engine.rule_sets import RULE_SETS, VOYAGE, known_rule_set
from engine.seed_stream import SeedStream
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.layout import BELOW, NODES, SLOTS
from engine.tempest.storm import is_lost, is_won
from engine.view import View
from tests.engine.cards import BUNDLED
from tests.engine.invariants import INVARIANTS
from tests.engine.random_games import random_game, someone_leaves

SIZES = range(2, 6)
TABLES = [*product(RULE_SETS, SIZES), ("voyage+random+captains", 3), ("tempest+dire+strait+captains", 4)]
POSTS = (*NODES, BELOW, *SLOTS, "1-2", "2-3", "3-4", "4-5", "5-6")
each_table = pytest.mark.parametrize(("rules", "players"), TABLES)


def leaves_at_random(state, stream):
    """Short waits get a greater chance, or hardly anyone would leave during one."""
    request = game.dealer_request(state)
    odds = (
        3 if isinstance(request, Rebuild) else 12 if isinstance(request, Give) else 300 if state.turn else 40
    )
    return someone_leaves(state, stream) if stream.below(odds) == 0 else None


@cache
def whole_game(rules, players):
    return list(random_game(known_rule_set(rules), players, seed=players))


@cache
def games_with_leavers(rules, players):
    return [
        list(random_game(known_rule_set(rules), players, seed, leaves=leaves_at_random)) for seed in range(4)
    ]


def decisions(transitions):
    seats = [game.awaited_seat(step.after) for step in transitions]
    waits = zip(transitions, seats, strict=True)
    return [View(step.after, seat, step.known[seat]) for step, seat in waits if seat is not None]


def is_legal(view, action):
    try:
        game.check(view, action)
    except Refusal:
        return False
    return True


@each_table
@pytest.mark.parametrize("invariant", INVARIANTS, ids=lambda invariant: invariant.__name__)
def test_invariant(rules, players, invariant):
    for transitions in (whole_game(rules, players), *games_with_leavers(rules, players)):
        invariant(transitions)


@each_table
def test_every_game_ends_with_a_winner_who_stayed(rules, players):
    for transitions in (whole_game(rules, players), *games_with_leavers(rules, players)):
        state = transitions[-1].after
        staying = state.staying_from(0)
        assert state.over
        if state.rules.is_cooperative:
            assert not state.deck or not staying or is_lost(state) or is_won(state)
            assert winners(state) in ([], staying)
        else:
            assert not state.deck or len(staying) == 1
            assert set() < set(winners(state)) <= set(staying)
        assert all(place > len(staying) for seat, place in enumerate(places(state)) if seat not in staying)


def test_the_games_reach_every_action_and_leave_at_every_kind_of_wait():
    played = {type(step.given) for table in TABLES for step in whole_game(*table)}
    steps = [step for table in TABLES for transitions in games_with_leavers(*table) for step in transitions]
    left_at = [step.before for step in steps if isinstance(step.given, Leave)]
    assert played | {type(step.given) for step in steps} >= set(get_args(Action))
    assert {type(game.dealer_request(state)) for state in left_at} >= {Give, Rebuild, type(None)}
    assert any(not state.turn for state in left_at)


def leaves_at_wait(wait):
    """One of three seats leaves at this wait, and the next seat ends the game by leaving in turn 6."""
    script = deque([None] * wait + [Leave((wait % 3,))])
    last = Leave(((wait + 1) % 3,))
    return lambda state, stream: script.popleft() if script else last if state.turn == 6 else None


@pytest.mark.parametrize("rules", ["voyage", "merchant", "voyage+captains"])
def test_a_seat_may_leave_at_any_wait_of_set_up_and_the_first_round(rules):
    for wait in range(sum(step.before.turn <= 3 for step in whole_game(rules, 3))):
        transitions = list(random_game(known_rule_set(rules), 3, seed=3, leaves=leaves_at_wait(wait)))
        assert winners(transitions[-1].after) == [(wait + 2) % 3]
        for invariant in INVARIANTS:
            invariant(transitions)


@each_table
def test_every_listed_choice_is_accepted_and_no_state_ever_changes(rules, players):
    transitions = whole_game(rules, players)
    for view in decisions(transitions):
        menu = game.choices(view)
        assert len(set(menu)) == len(menu) > 0
        assert [action for action in menu if not is_legal(view, action)] == []
        assert game.choices(View(view.state, (view.seat + 1) % players, {})) == []
    replayed = [state_hash(step.after) for step in random_game(known_rule_set(rules), players, seed=players)]
    assert [state_hash(step.after) for step in transitions] == replayed


def conceivable_actions(view):
    """Every action but offers that names things on the table, whether legal or not."""
    state, me, board = view.state, view.me, view.me.board
    crew = [member.name for member in board.crew]
    shown = [name for pile in state.piles for name in pile.display]
    picks = [cards for size in range(5) for cards in combinations(me.hand, size)]
    lots = [lot for size in range(len(board.hold) + 1) for lot in combinations(board.hold, size)]
    targets = [*range(len(state.players)), *(corsair.name for corsair in state.corsairs)]
    wanted = len(state.offer.wants) if state.offer else 0
    arguments = {
        actions.Discard: [me.hand + me.pirates],
        actions.Buy: [("deck", "pirates")],
        actions.Accept: [permutations(me.hand, wanted)],
        actions.Decline: [],
        actions.Play: [picks],
        actions.Sail: [[path for length in range(6) for path in state.chart.paths(me.place, length)]],
        actions.Jump: [state.chart.places],
        actions.Stow: [permutations(me.played)],
        actions.MoveSailor: [crew, POSTS],
        actions.Fire: [NODES, targets],
        actions.Study: [crew],
        actions.Refit: [crew, shown, SLOTS + GUN_SLOTS],
        actions.Hire: [crew, shown],
        actions.Sell: [crew, lots],
        actions.Ferry: [crew, shown, POSTS[len(NODES) :]],
        actions.Listen: [crew, shown],
        actions.Appoint: [state.content.captains],
    }
    return [kind(*values) for kind, options in arguments.items() for values in product(*options)]


def gist(view, action):
    """What the menu promises to list: it has one order of a set of cards, and one path to each mooring."""
    match action:
        case actions.Sail(path):
            return path[-1:], view.state.chart.heading_after(view.me.place, path)
        case actions.Accept(handles):
            return actions.Accept(tuple(sorted(handles)))
        case actions.Sell(sailor, treasures):
            return actions.Sell(sailor, tuple(sorted(treasures)))
    return action


@each_table
def test_the_menu_is_complete_and_a_refusal_changes_nothing(rules, players):
    for view in SeedStream.numbered(0).shuffled(decisions(whole_game(rules, players)))[:30]:
        before = state_hash(view.state), view.state.agenda
        legal = {gist(view, action) for action in conceivable_actions(view) if is_legal(view, action)}
        listed = [a for a in game.choices(view) if not isinstance(a, actions.Offer | actions.Counter)]
        assert legal == {gist(view, action) for action in listed}
        assert (state_hash(view.state), view.state.agenda) == before


def arbitrary(kind):
    names = [*POSTS, *GUN_SLOTS, *BUNDLED.goods, *BUNDLED.sailors, *BUNDLED.charts["voyage"].places]
    words, numbers = st.sampled_from(names) | st.text(max_size=3), st.integers(-2, 120) | st.integers()
    by_type = {
        str: words,
        int: numbers,
        int | str: numbers | words,
        int | None: st.none() | st.integers(-6, 6),
        tuple[int, ...]: st.lists(numbers, max_size=5).map(tuple),
        tuple[str, ...]: st.lists(words, max_size=5).map(tuple),
        tuple[actions.NamedCard, ...]: st.lists(st.tuples(numbers, words), max_size=3).map(tuple),
    }
    return st.builds(kind, *[by_type.get(field.type, st.from_type(field.type)) for field in fields(kind)])


@settings(max_examples=50)
@given(st.tuples(*map(arbitrary, get_args(Action))))
def test_arbitrary_actions_are_only_ever_refused(wild_actions):
    for view in one_view_of_each_wait():
        for action in wild_actions:
            if is_legal(view, action):
                assert state_hash(game.apply(view.state, action)[0]) != state_hash(view.state)


@cache
def one_view_of_each_wait():
    steps = [step for rules in RULE_SETS for step in whole_game(rules, 5)]
    states = {(s.after.rules.name, game.question(s.after), s.after.in_port): s for s in steps}
    seats = [(step, game.awaited_seat(step.after) or 0) for step in states.values()]
    return [View(step.after, seat, step.known[seat]) for step, seat in seats]


@each_table
def test_a_listed_action_with_one_wild_field_is_only_ever_refused(rules, players):
    """Such near misses pass the first checks, which wholly arbitrary actions seldom do."""
    wild = {str: ["", "0", "{0}", "-"], int: [-1, 2**70], tuple: [()], type(None): [-1, 5]}
    for view in decisions(whole_game(rules, players)):
        for action in {type(action): action for action in game.choices(view)}.values():
            for field in fields(action):
                for value in wild[type(getattr(action, field.name))]:
                    near_miss = replace(action, **{field.name: value})
                    assert not is_legal(view, near_miss) or value in ((), -1), near_miss


@each_table
def test_events_and_states_name_no_hidden_face(rules, players):
    """Card numbers reach the engine only when a card is played, and only playing and stowing show them."""
    transitions = whole_game(rules, players)
    shown = set()
    for step in transitions:
        request = game.dealer_request(step.before)
        if isinstance(request, Reveal):
            assert set(request.handles) <= set(step.before.player.hand)
            shown |= set(step.given.values)
        elif request and not isinstance(request, Roll):
            assert step.given == Answer()
        for event in step.events:
            assert set(getattr(event, "cards", ())) <= shown
            if isinstance(event, events.Drew):
                holder = step.after.players[event.seat]
                assert set(event.handles) <= set(holder.hand if event.zone == "hand" else holder.pirates)


@pytest.mark.long
@pytest.mark.parametrize("players", SIZES)
def test_2000_random_voyages_all_end(players):
    for seed in range(2000):
        (last,) = deque(random_game(VOYAGE, players, seed), maxlen=1)
        assert (last.after.over, last.after.deck) == (True, ()), seed


@pytest.mark.long
@each_table
def test_the_invariants_hold_over_many_games(rules, players):
    for seed in range(10, 40):
        leaves = {"leaves": leaves_at_random} if seed % 3 else {}
        transitions = list(random_game(known_rule_set(rules), players, seed, **leaves))
        for invariant in INVARIANTS:
            invariant(transitions)
