"""A view as a vector of numbers, of one length for every rule set and table.

It is made from the view alone, so it cannot hold a card that the seat has not seen. Seats are counted from
the observer. The vector is a row of sections, and those that seldom change are cached.
"""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from client.library.learning import vectors as v
from client.library.learning.decision import Draft
from engine.content.catalogue import Content
from engine.content.chart import Chart
from engine.content.schema import Card, MarkerKind
from engine.game import awaited_seat, question
from engine.state import CrewMember, PileId, Player, State
from engine.tempest.storm import peril
from engine.trading.scoring import cargo_value, runs
from engine.view import View

LIMIT = 10_000
"""No number is further from zero."""

_Section: TypeAlias = "array[float]"
_QUESTIONS = v.numbered(("discard", "trade", "answer", "sail", "compass", "stow", "captain"))
_DRAFTS = v.numbered(("play", "stow", "offer", "counter", "accept", "sell"))
_KINDS = v.numbered(("harbor", "sea", "isle"))
_CARD = len(v.GOODS) + 1 + len(v.ICONS)
_CORSAIR = 4
_RECRUIT = 1 + len(v.TRAITS)
_DENIZEN = len(v.PASSENGERS) + len(v.STORIES)
_SAILOR = len(v.POSTS) + 2 + len(v.TRAITS)

_DRAFT = v.Layout(
    kind=len(_DRAFTS), who=v.SEATS, cards=len(v.FACES), last=_CARD, wants=len(v.GOODS),
    treasures=len(v.TREASURES),
)  # fmt: skip
_TABLE = v.Layout(
    question=len(_QUESTIONS), hand=len(v.FACES), ransom=_CARD, played=len(v.FACES),
    turn=1, deck=1, venice=2, purchases=1, offers_made=1, steps_to_sail=1, in_port=1, plunder=1,
    offer_gives=len(v.GOODS), offer_wants=len(v.GOODS), offer_ducati=1,
    corsairs=v.CORSAIRS * _CORSAIR, storm=5, floods=v.SPOTS,
)  # fmt: skip
_SEA = v.Layout(
    kinds=v.SPOTS * len(_KINDS), routes=v.SPOTS * 2, regions=v.SPOTS * len(v.REGIONS),
    markers=v.SPOTS * len(v.MARKERS),
)  # fmt: skip
_PORT = v.Layout(
    upgrades=v.DISPLAY * len(v.UPGRADES), recruits=v.DISPLAY * _RECRUIT, denizens=v.DISPLAY * _DENIZEN
)
_PLAYER = v.Layout(
    seated=1, deciding=1, active=1, first=1, offering=1, ducati=1, prestige=1, hand=1, pirates=1,
    has_traded=1, trade_income=1, clues=1, fresh_orders=1, issued_orders=1, discovery=1, hit_flagship=1,
    place=v.SPOTS, heading=len(v.HEADINGS), active_marker=len(v.MARKERS), markers=len(v.MARKERS),
    captain=v.CAPTAINS,
)  # fmt: skip
_CARGO = v.Layout(top=_CARD, run=1, cargo=len(v.GOODS), cargo_value=1)
_CREW = v.Layout(crew=v.CREW * _SAILOR)
_SHIP = v.Layout(
    fittings=len(v.FITTINGS) * len(v.UPGRADES), hold=len(v.TREASURES), stories=len(v.STORIES),
    passengers=len(v.PASSENGERS), berths=len(v.POSTS), explored=v.SPOTS,
)  # fmt: skip
_SEAT = (_PLAYER, _CARGO, _CREW, _SHIP)

_WHOLE = v.Layout(
    **{
        prefix + name: part.stop - part.start
        for prefix, layout in (
            ("draft.", _DRAFT),
            ("", _TABLE),
            ("sea.", _SEA),
            ("port.", _PORT),
            *[(f"player{offset}.", layout) for offset in range(v.SEATS) for layout in _SEAT],
        )
        for name, part in layout.slices.items()
    }
)
SIZE = _WHOLE.size
OBSERVATION: Mapping[str, slice] = MappingProxyType(_WHOLE.slices)

_ZERO = array("f", [0])
_EMPTY_SEAT = _ZERO * sum(layout.size for layout in _SEAT)


def sight(view: View) -> bytes:
    """All of the observation but the draft, so it serves every step of one decision."""
    state = view.state
    displays = tuple([pile.display for pile in state.piles[: PileId.DENIZENS + 1]])
    sections = [_table(view), _sea(state.chart, state.harbor_markers), _port(state.content, displays)]
    count, deciding = len(state.players), awaited_seat(state)
    for seat in (*range(view.seat, count), *range(view.seat)):
        player = state.players[seat]
        board = player.board
        sections += (
            _player(state, seat, player, deciding),
            _cargo(state.content, player.cargo),
            _crew(state.content, board.crew),
            _ship(
                state.chart, board.slots + board.guns, board.hold, board.stories, board.passengers,
                board.explored,
            ),
        )  # fmt: skip
    return b"".join(sections + [_EMPTY_SEAT] * (v.SEATS - count))


def observation(view: View, seen: bytes, draft: Draft | None) -> NDArray[np.float32]:
    """A fresh array. `seen` is the view's `sight`."""
    return np.frombuffer(bytearray().join((_draft(view, draft), seen)), np.float32)


def _draft(view: View, draft: Draft | None) -> _Section:
    out, at = _ZERO * _DRAFT.size, _DRAFT
    if not draft:
        return out
    out[at["kind"] + _DRAFTS[draft.kind]] = out[at["who"] + draft.who] = 1
    numbers = draft.cards if draft.kind == "stow" else [view.known[handle] for handle in draft.cards]
    cards = view.state.content.cards
    for number in numbers:
        out[at["cards"] + v.face_of(cards[number])] += 1
    if numbers:
        _put_card(out, at["last"], cards[numbers[-1]])
    for name in draft.names:
        out[at["treasures"] + v.TREASURES[name] if draft.kind == "sell" else at["wants"] + v.GOODS[name]] += 1
    return out


def _put_card(out: _Section, start: int, card: Card) -> None:
    out[start + v.GOODS[card.good]] = 1
    out[start + len(v.GOODS)] = card.power
    for icon in card.icons:
        out[start + len(v.GOODS) + 1 + v.ICONS[icon]] = 1


def _table(view: View) -> _Section:
    out, at, state, me = _ZERO * _TABLE.size, _TABLE, view.state, view.me
    cards, places = state.content.cards, state.chart.places
    if asked := question(state):
        out[at["question"] + _QUESTIONS[asked]] = 1
    for handle in me.hand:
        out[at["hand"] + v.face_of(cards[view.known[handle]])] += 1
    if me.pirates and me.pirates[-1] in view.known:
        _put_card(out, at["ransom"], view.card(me.pirates[-1]))
    for number in state.player.played:
        out[at["played"] + v.face_of(cards[number])] += 1
    out[at["turn"]] = state.turn
    out[at["deck"]] = len(state.deck)
    out[at["venice"]], out[at["venice"] + 1] = state.venice_window or (0, 0)
    out[at["purchases"]] = state.purchases
    out[at["offers_made"]] = state.offers_made
    out[at["steps_to_sail"]] = state.steps_to_sail
    out[at["in_port"]] = state.in_port
    out[at["plunder"]] = state.plunder
    if offer := state.offer:
        for _, good in offer.gives:
            out[at["offer_gives"] + v.GOODS[good]] += 1
        for good in offer.wants:
            out[at["offer_wants"] + v.GOODS[good]] += 1
        out[at["offer_ducati"]] = offer.ducati
    for index, ship in enumerate(state.corsairs):
        start, place = at["corsairs"] + index * _CORSAIR, places[ship.place]
        out[start], out[start + 1] = place.x, place.y
        out[start + 2], out[start + 3] = state.content.corsairs[ship.name].hull, ship.hits
    if storm := state.storm:
        numbers = (storm.token, storm.limit, storm.round, peril(state).goal, storm.is_flagship_sunk)
        out[at.slices["storm"]] = array("f", numbers)
        for harbor, good in storm.floods:
            out[at["floods"] + v.spot_of(places[harbor])] = v.GOODS[good] + 1
    return out


@lru_cache(maxsize=256)
def _sea(chart: Chart, markers: tuple[MarkerKind | None, ...]) -> _Section:
    out, at = _ZERO * _SEA.size, _SEA
    for place in chart.places.values():
        spot = v.spot_of(place)
        out[at["kinds"] + spot * len(_KINDS) + _KINDS[place.kind]] = 1
        out[at["routes"] + spot * 2] = "east" in place.exits
        out[at["routes"] + spot * 2 + 1] = "south" in place.exits
        if place.region:
            out[at["regions"] + spot * len(v.REGIONS) + v.REGIONS[place.region]] = 1
        if marker := markers[place.index]:
            out[at["markers"] + spot * len(v.MARKERS) + v.MARKERS[marker]] = 1
    return out


@lru_cache(maxsize=256)
def _port(content: Content, displays: tuple[tuple[str, ...], ...]) -> _Section:
    out, at = _ZERO * _PORT.size, _PORT
    upgrades, recruits, denizens = displays or ((), (), ())
    for index, name in enumerate(upgrades):
        out[at["upgrades"] + index * len(v.UPGRADES) + v.UPGRADES[name]] = 1
    for index, name in enumerate(recruits):
        start = at["recruits"] + index * _RECRUIT
        out[start] = content.recruits[name].price
        for trait in content.recruits[name].traits:
            out[start + 1 + v.TRAITS[trait]] = 1
    for index, name in enumerate(denizens):
        number = v.PASSENGERS[name] if name in v.PASSENGERS else len(v.PASSENGERS) + v.STORIES[name]
        out[at["denizens"] + index * _DENIZEN + number] = 1
    return out


def _player(state: State, seat: int, player: Player, deciding: int | None) -> _Section:
    at, board = _PLAYER, player.board
    # In the order of the layout's single numbers.
    out = array("f", (
        not player.left, seat == deciding, seat == state.active, seat == state.first,
        state.offer is not None and seat == state.offer.sender, player.ducati, player.prestige,
        len(player.hand), len(player.pirates), player.has_traded, player.trade_income, board.clues,
        board.fresh_orders, board.issued_orders, board.discovery,
        state.storm is not None and seat in state.storm.gunners,
    )) + _ZERO * (at.size - at["place"])  # fmt: skip
    out[at["place"] + v.spot_of(state.chart.places[player.place])] = 1
    out[at["heading"] + v.HEADINGS[player.heading]] = 1
    if player.active_marker:
        out[at["active_marker"] + v.MARKERS[player.active_marker]] = 1
    for marker in player.markers:
        out[at["markers"] + v.MARKERS[marker]] += 1
    if player.captain:
        out[at["captain"] + list(state.content.captains).index(player.captain)] = 1
    return out


@lru_cache(maxsize=1024)
def _cargo(content: Content, cargo: tuple[int, ...]) -> _Section:
    out, at = _ZERO * _CARGO.size, _CARGO
    _put_card(out, at["top"], content.cards[cargo[-1]])
    out[at["run"]] = runs(content, cargo)[-1][1]
    out[at["cargo_value"]] = cargo_value(content, cargo)
    for number in cargo:
        out[at["cargo"] + v.GOODS[content.cards[number].good]] += 1
    return out


@lru_cache(maxsize=1024)
def _crew(content: Content, crew: tuple[CrewMember, ...]) -> _Section:
    out = _ZERO * _CREW.size
    for index, member in enumerate(crew):
        start = index * _SAILOR + len(v.POSTS)
        out[index * _SAILOR + v.POSTS[member.post]] = 1
        out[start], out[start + 1] = member.strain, member.fatigued
        for trait in content.sailors[member.name].traits:
            out[start + 2 + v.TRAITS[trait]] = 1
    return out


@lru_cache(maxsize=1024)
def _ship(
    chart: Chart,
    fittings: tuple[str | None, ...],
    hold: tuple[str, ...],
    stories: tuple[tuple[str, int], ...],
    passengers: tuple[tuple[str, str], ...],
    explored: tuple[str, ...],
) -> _Section:
    out, at = _ZERO * _SHIP.size, _SHIP
    for index, upgrade in enumerate(fittings):
        if upgrade:
            out[at["fittings"] + index * len(v.UPGRADES) + v.UPGRADES[upgrade]] = 1
    for name in hold:
        out[at["hold"] + v.TREASURES[name]] += 1
    for name, chapter in stories:
        out[at["stories"] + v.STORIES[name]] = chapter + 1
    for name, berth in passengers:
        out[at["passengers"] + v.PASSENGERS[name]] = out[at["berths"] + v.POSTS[berth]] = 1
    for name in explored:
        out[at["explored"] + v.spot_of(chart.places[name])] = 1
    return out
