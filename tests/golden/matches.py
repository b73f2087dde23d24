"""The matches of this release's golden files: one for each rule set, option and format that it brings."""

from engine.actions import Fire, Refit
from engine.bots.levels import make_bot
from engine.bots.plain_moves import plain_move
from engine.content.loading import load_content
from engine.events import Plundered, Refitted
from engine.game import choices
from engine.outcome import winners
from engine.playout import deal_game, play_out
from engine.rule_sets import known_rule_set
from protocol.files.match_file import pack_tidily
from protocol.history.genesis import Clock
from protocol.history.messages import Grounds
from tests.protocol.tables import Table


def _table(rules, players=2, level="steady", **options):
    return Table(players, rules=rules, content=known_rule_set(rules).content(), level=level, **options)


def _finished(table):
    match = table.play().match
    assert match.is_finished
    return pack_tidily(match, match.page.position)


def _first_seed(rules, bots, is_wanted):
    """Of a game between those bots, whose last state and events are as wanted."""
    rule_set = known_rule_set(rules)
    content = load_content(rule_set.content())
    for seed in range(1, 200):
        steps = list(play_out(*deal_game(rule_set, content, len(bots), seed), bots))
        if is_wanted(steps[-1][1], [event for _, _, events in steps for event in events]):
            return seed
    raise AssertionError(f"no seed gives such a game of {rules}")


class _Privateer:
    """Fires on every rival and buys every Improvement, as no sensible bot does."""

    def choose(self, view):
        for action in choices(view):
            is_plunder = isinstance(action, Fire) and isinstance(action.target, int)
            if is_plunder or (
                isinstance(action, Refit) and action.upgrade in view.state.content.improvements
            ):
                return action
        return make_bot("steady", 0, view.seat).choose(view)


def _with_plunder_and_a_replaced_improvement():
    def has_both(state, events):
        replaced = {event.replaced for event in events if isinstance(event, Refitted)}
        return replaced & state.content.improvements.keys() and any(isinstance(e, Plundered) for e in events)

    bots = [_Privateer()] * 2
    table = _table("voyage+strait", seed=_first_seed("voyage+strait", bots, has_both))
    table.bots = bots
    return _finished(table)


def _a_tempest_won():
    bots = [make_bot("steady", 0, seat) for seat in range(2)]
    return _finished(_table("tempest", seed=_first_seed("tempest", bots, lambda state, _: winners(state))))


def _a_tempest_left_to_one():
    table = _table("tempest+dire", level="random").play(until=lambda match: match.state.turn == 3)
    table.peers[1].replica.resign(1)
    return _finished(table)


def _with_a_late_move_and_a_drop():
    table = _table("merchant", 3, clock=Clock(600_000, 15_000)).play(
        until=lambda match: match.state.turn == 2
    )
    late = table.match.state.active
    replica = table.peers[late].replica
    replica.act(late, plain_move(replica.view(late)), is_late=True)
    table.play(until=lambda match: match.state.turn == 3)
    table.offline = {table.match.state.active}
    for peer in table.online:
        peer.replica.grounds_against = lambda accused: Grounds(645_000, False)
        peer.replica.vote_to_drop(table.offline)
    return _finished(table)


def matches():
    return {
        "seeded-clock": _with_a_late_move_and_a_drop(),
        "seeded-tempest": _a_tempest_won(),
        "seeded-tempest-dire": _a_tempest_left_to_one(),
        "seeded-strait": _with_plunder_and_a_replaced_improvement(),
        "seeded-archipelago": _finished(_table("voyage+archipelago", level="explorer")),
        "seeded-random-sea": _finished(_table("voyage+random", seed=None)),
        "seeded-captains": _finished(_table("voyage+captains", 4, runners=[0, 1, 2, 0])),
        "sealed-coast": _finished(_table("voyage+coast", deck="sealed")),
        "sealed-tempest-calm": _finished(
            _table("tempest+calm+random+captains", 3, deck="sealed", clock=Clock(600_000, 15_000))
        ),
    }
