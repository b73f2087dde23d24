"""The state as a list of named facts, and its hash.

The list is written by hand so that no class's layout can change a hash. Names are frozen. Zero and
empty values are left out, so that a new fact leaves the hashes of old games alone.
"""

from hashlib import sha256

import msgspec

from engine.state import Player, State
from engine.steps import Decision, Request

Fact = tuple[str, object]
"""A name, and a value made of integers, booleans, text, None and sequences."""

_PILE_NAMES = ("upgrades", "recruits", "denizens", "treasures", "expeditions", "corsairs")
"""In the order of `PileId`."""


def facts(state: State) -> list[Fact]:
    found = [fact for fact in _table_facts(state) if fact[1]]
    for seat, player in enumerate(state.players):
        prefix = f"seat{seat}."
        found += [(prefix + name, value) for name, value in _player_facts(player) if value]
    found.sort()
    return found


def state_hash(state: State) -> bytes:
    """SHA-256 of the facts, as msgpack."""
    return sha256(msgspec.msgpack.encode(facts(state))).digest()


def _awaited(state: State) -> object:
    step = state.agenda[0] if state.agenda else None
    if isinstance(step, Decision):
        return step.question, step.seat(state)
    return ("dealer", None) if isinstance(step, Request) else None


def _table_facts(state: State) -> list[Fact]:
    offer, storm = state.offer, state.storm
    found: list[Fact] = [
        ("rules", state.rules.name),
        ("players", len(state.players)),
        ("awaited", _awaited(state)),
        ("first", state.first),
        ("active", state.active),
        ("turn", state.turn),
        ("deck", state.deck),
        ("out_of_play", state.out_of_play),
        ("next_handle", state.next_handle),
        ("venice_window", state.venice_window),
        ("harbor_markers", state.harbor_markers),
        ("corsairs", [(ship.name, ship.place, ship.hits) for ship in state.corsairs]),
        ("purchases", state.purchases),
        ("offers_made", state.offers_made),
        ("offer", offer and (offer.sender, offer.asked, offer.gives, offer.wants, offer.ducati)),
        ("steps_to_sail", state.steps_to_sail),
        ("steps_sailed", state.steps_sailed),
        ("in_port", state.in_port),
        ("plunder", state.plunder),
        ("sea", state.sea),
        (
            "storm",
            storm
            and (storm.token, storm.limit, storm.round, storm.floods, storm.gunners, storm.is_flagship_sunk),
        ),
    ]
    for name, pile in zip(_PILE_NAMES, state.piles, strict=False):
        found += (
            (name + ".stock", pile.stock),
            (name + ".discards", pile.discards),
            (name + ".display", pile.display),
        )
    return found


def _player_facts(player: Player) -> tuple[Fact, ...]:
    board = player.board
    return (
        ("active_marker", player.active_marker),
        ("captain", player.captain),
        ("cargo", player.cargo),
        ("clues", board.clues),
        ("crew", [(member.name, member.post, member.strain, member.fatigued) for member in board.crew]),
        ("discovery", board.discovery),
        ("ducati", player.ducati),
        ("explored", board.explored),
        ("fresh_orders", board.fresh_orders),
        ("guns", board.guns),
        ("hand", player.hand),
        ("has_traded", player.has_traded),
        ("heading", player.heading),
        ("hold", board.hold),
        ("issued_orders", board.issued_orders),
        ("left", player.left),
        ("markers", player.markers),
        ("passengers", board.passengers),
        ("pirates", player.pirates),
        ("place", player.place),
        ("played", player.played),
        ("prestige", player.prestige),
        ("slots", board.slots),
        ("stories", board.stories),
        ("trade_income", player.trade_income),
    )
