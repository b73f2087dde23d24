"""Seeded games of random moves, one input at a time."""

from itertools import groupby
from typing import NamedTuple

from engine import game
from engine.actions import Counter, Offer
from engine.content.loading import load_content
from engine.refusals import Refusal
from engine.requests import Leave
from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.state import State

MAX_INPUTS = 20_000
"""Many times what the longest random game takes."""


class Transition(NamedTuple):
    before: State
    given: game.Input
    after: State
    events: list
    known: list
    """By seat, after the input."""
    faces: dict


def pick(stream, items):
    return items[stream.below(len(items))]


def random_game(rules, players, seed, *, content=None, leaves=lambda state, stream: None):
    """Every transition of a game. At each wait, `leaves` may put a `Leave` in place of the awaited input."""
    stream, content = SeedStream.numbered(seed, "moves"), content or load_content(rules.content())
    dealer = SeededDealer(content, players, SeedStream.numbered(seed))
    state = game.new_game(rules, content, players)
    for _ in range(MAX_INPUTS):
        if state.over:
            return
        given = leaves(state, stream)
        if given is None and (request := game.dealer_request(state)) is not None:
            given = dealer.answer(request)
        elif given is None:
            given = _random_action(dealer.view(state, game.awaited_seat(state)), stream)
        after, events = game.apply(state, given)
        yield Transition(state, given, after, events, list(dealer.known), dealer.faces)
        state = after
    raise AssertionError("the game did not end")


def someone_leaves(state, stream):
    return Leave((pick(stream, state.staying_from(0)),))


def _random_action(view, stream):
    """Each kind of action is as likely as any other, so that the many Moves do not crowd out the rest."""
    question = game.question(view.state)
    if question in ("trade", "answer") and stream.below(4) == 0:
        offer = _unlisted_offer(view, stream, question)
        try:
            game.check(view, offer)
        except Refusal:
            pass
        else:
            return offer
    return pick(stream, pick(stream, [list(actions) for _, actions in groupby(game.choices(view), type)]))


def _unlisted_offer(view, stream, question):
    gives = tuple((handle, view.card(handle).good) for handle in view.me.hand[: stream.below(3)])
    wants = tuple(pick(stream, list(view.state.content.goods)) for _ in range(stream.below(2)))
    ducati = stream.below(13) - 6
    if question == "answer":
        return Counter(gives, wants, ducati)
    return Offer(pick(stream, [None, *range(len(view.state.players))]), gives, wants, ducati)
