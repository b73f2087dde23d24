"""What one seat can see, as plain values that nothing can be changed through."""

import operator
from collections.abc import Mapping
from inspect import formatannotation
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec import Struct

from engine import game as engine
from engine.actions import Action
from engine.content.schema import Card
from engine.facts import facts
from engine.outcome import scores
from engine.steps import Question
from engine.view import View as EngineView

_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda x: str(x) if isinstance(x, str) else operator.index(x))
_DECODER = msgspec.msgpack.Decoder(Action)
_MISFITS = (TypeError, OverflowError, msgspec.ValidationError)


class Player(Struct, frozen=True):
    """What everyone can see of a seat."""

    score: int
    """If the game ended now."""
    ducati: int
    hand_size: int
    cargo: tuple[Card, ...]
    """The last is on top, and sets the seat's Power and Load."""
    place: str


class Place(Struct, frozen=True):
    """A place on the map."""

    kind: str
    """`harbor`, `sea` or `isle`."""
    region: str | None
    marker: str | None
    neighbours: tuple[str, ...]


class Trade(Struct, frozen=True):
    """An offer or a counter that waits for an answer, in its sender's words."""

    sender: int
    gives: tuple[str, ...]
    wants: tuple[str, ...]
    ducati: int
    """Paid by the sender or, if negative, asked for."""


class View:
    """One seat's sight of one moment. It never changes, and holds no card that the seat has not seen."""

    __slots__ = ("_choices", "_seen")

    def __init__(self, _seen: EngineView, /) -> None:
        self._seen = _seen
        self._choices: tuple[Action, ...] | None = None

    def __repr__(self) -> str:
        return f"<View of seat {self.seat} in turn {self._seen.state.turn}, asked {self.question!r}>"

    @property
    def seat(self) -> int:
        """Whose view this is, from 0."""
        return self._seen.seat

    @property
    def question(self) -> Question | None:
        """What this seat must decide, or None if the game is not waiting for it."""
        state = self._seen.state
        return engine.question(state) if engine.awaited_seat(state) == self.seat else None

    @property
    def choices(self) -> tuple[Action, ...]:
        """Legal actions. Offers and counters are a sample, and each place and heading has one course."""
        if self._choices is None:
            self._choices = tuple(engine.choices(self._seen))
        return self._choices

    @property
    def hand(self) -> Mapping[int, Card]:
        """The seat's cards, by the handles that actions name them by."""
        return MappingProxyType({handle: self._seen.card(handle) for handle in self._seen.me.hand})

    @property
    def players(self) -> tuple[Player, ...]:
        """By seat."""
        state = self._seen.state
        return tuple(
            Player(score, each.ducati, len(each.hand), tuple(map(self.card, each.cargo)), each.place)
            for each, score in zip(state.players, scores(state), strict=True)
        )

    @property
    def places(self) -> Mapping[str, Place]:
        """The map, by name."""
        state = self._seen.state
        return MappingProxyType(
            {
                name: Place(place.kind, place.region, state.marker_at(name), tuple(place.exits.values()))
                for name, place in state.chart.places.items()
            }
        )

    @property
    def trade(self) -> Trade | None:
        """The terms on the table, if any are."""
        if not (offer := self._seen.state.offer):
            return None
        return Trade(offer.sender, tuple(good for _, good in offer.gives), offer.wants, offer.ducati)

    @property
    def facts(self) -> Mapping[str, Any]:
        """All that is public, by the names that the state hash uses. Zero and empty values are left out."""
        return MappingProxyType(dict(facts(self._seen.state)))

    def card(self, number: int) -> Card:
        """A face-up card, by its number in `Stow`, a Cargo or those played. For a handle, use `hand`."""
        cards = self._seen.state.content.cards
        if number not in range(len(cards)):
            raise IndexError(f"No card has the number {number!r}: they are 0 to {len(cards) - 1}.")
        return cards[number]

    def check(self, action: Action) -> None:
        """Raise a `Refusal` unless this seat may take the action now, or a `TypeError` if it is none."""
        legal_action(self, action)


def engine_view(view: object) -> EngineView:
    if not isinstance(view, View):
        raise TypeError(f"This takes a View, such as game.view(), and not {view!r:.120}.")
    return view._seen


def legal_action(view: View, given: object) -> Action:
    """The action as the engine needs it, which trusts its types: a list or a NumPy integer is converted."""
    for listed in view._choices or ():
        if listed is given:
            return listed
    if not isinstance(given, Action):
        advice = "take one of view.choices, or make one such as saltledger.Decline()"
        raise TypeError(f"{given!r:.120} is not an action: {advice}")
    try:
        action: Action = _DECODER.decode(_ENCODER.encode(given))
    except _MISFITS as error:
        raise TypeError(f"{given!r:.120} is not an action: {_misfit_in(given) or error}") from None
    engine.check(view._seen, action)
    return action


def _misfit_in(action: Action) -> str | None:
    for field in msgspec.structs.fields(action):
        try:
            msgspec.msgpack.decode(_ENCODER.encode(getattr(action, field.name)), type=field.type)
        except _MISFITS:
            return f"its `{field.name}` must be of the type {formatannotation(field.type)}"
    return None
