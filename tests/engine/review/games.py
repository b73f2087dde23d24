"""Recorded games, some with one blunder planted in them."""

from engine.bots.levels import make_bot
from engine.bots.steady.bot import options
from engine.content.loading import load_content
from engine.game import awaited_seat
from engine.playout import deal_game
from engine.review.findings import findings
from engine.review.history import history_of, take_decision
from engine.review.judging import judge
from engine.rule_sets import known_rule_set

BLUNDER = 10
"""What `steady`, whose prices the review's forecast does not share, thinks it at least throws away."""


def recorded(rules, levels, seed, blunder_from=None):
    """The history, and the blunder that seat 0 made at its first chance from that turn on."""
    state, dealer = deal_game(
        known_rule_set(rules), load_content(known_rule_set(rules).content()), len(levels), seed
    )
    bots = [make_bot(level, seed, seat) for seat, level in enumerate(levels)]
    start, moments, blunder = state, [], None
    while (seat := awaited_seat(state)) is not None:
        view = dealer.view(state, seat)
        is_due = blunder_from is not None and seat == 0 and not blunder and state.turn >= blunder_from
        worst = _blunder(view) if is_due else None
        moments.append(take_decision(view, worst or bots[seat].choose(view), dealer))
        state, blunder = moments[-1].after.state, moments[-1] if worst else blunder
    return history_of(start, moments), blunder


def _blunder(view):
    gains = {}
    for option in options(view):
        gains[option.action] = max(option.gain, gains.get(option.action, option.gain))
    worst = min(gains, key=gains.get)
    return worst if gains[worst] <= -BLUNDER else None


def mistakes(history, seat=0):
    moments = list(history.moments_of(seat))
    return findings(moments, dict(enumerate(map(judge, moments))))
