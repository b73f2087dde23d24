"""A game as the decisions that stood."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from engine.actions import Action
from engine.events import Event
from engine.playout import advance
from engine.seeded_dealer import SeededDealer
from engine.state import State
from engine.view import View


class Moment(Struct, frozen=True):
    """One decision, as its seat saw it, and what came of it before the next."""

    before: View
    action: Action
    events: tuple[Event, ...]
    after: View


class History(Struct, frozen=True):
    """Whatever was undone is left out."""

    start: State
    end: State
    events: tuple[Event, ...]
    """All between the two."""
    moments: tuple[Moment, ...]
    """Of the seats whose cards can be shown."""

    def moments_of(self, seat: int) -> Iterator[Moment]:
        return (moment for moment in self.moments if moment.before.seat == seat)


def take_decision(view: View, action: Action, dealer: SeededDealer) -> Moment:
    state, log = advance(view.state, action, dealer)
    return Moment(view, action, tuple(log), dealer.view(state, view.seat))


def history_of(start: State, moments: Sequence[Moment]) -> History:
    """Of a game without a ledger, in which nothing happens but by a decision."""
    events = tuple(event for moment in moments for event in moment.events)
    return History(start, moments[-1].after.state if moments else start, events, tuple(moments))
