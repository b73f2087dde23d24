"""The state hash covers everything on the table, and is the same in every process."""

import os
import re
import subprocess
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from msgspec import Struct
from msgspec.structs import replace

from engine.actions import Offer
from engine.facts import facts, state_hash
from engine.rule_sets import MERCHANT, VOYAGE
from engine.state import CorsairShip, CrewMember, OpenOffer, Pile, PileId, Player, ShipBoard, State, Storm
from tests.engine.random_games import random_game
from tests.engine.table import seat, voyage

FIXED_BY_GENESIS = {"content", "chart"}


def busy_state():
    """Every tuple holds something, so that `changes` reaches every record."""
    me = seat(
        pirates=[""],
        played=(1,),
        markers=("deal",),
        active_marker="deal",
        hold=("Beads",),
        stories=(("Saga", 0),),
        passengers=(("Monk", "1"),),
        explored=("Cay",),
    )
    piles = {pile.name.lower(): Pile(("a",), ("b",), ("c",)) for pile in PileId}
    table = voyage(me, deck=2, corsairs={"Moray": "Bay"}, piles=piles, out_of_play=(9,), venice_window=(2, 1))
    return table.do(Offer(1, ((0, "salt"),), ("silk",))).state


def changes(value, path="state"):
    """Every way to change one leaf of a value or to drop the last item of a tuple, with the way to it."""
    if path == "state.rules":
        yield path, MERCHANT
    elif path == "state.agenda":
        yield path, value[1:]
    elif isinstance(value, Struct):
        for name in set(value.__struct_fields__) - FIXED_BY_GENESIS:
            for way, changed in changes(getattr(value, name), f"{path}.{name}"):
                yield way, replace(value, **{name: changed})
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            for way, changed in changes(item, f"{path}[{index}]"):
                yield way, (*value[:index], changed, *value[index + 1 :])
        if value:
            yield path, value[:-1] if path != "state.offer.asked" else (*value, 0)
    else:
        yield path, value + 1 if isinstance(value, int) else f"not {value}"


def test_changing_any_field_gives_a_new_hash():
    state = replace(busy_state(), storm=Storm(30, 4, 2, (("Ash", "silk"),), (1,)))
    changed = list(changes(state))
    hashes = {state_hash(state): "nothing"}
    for way, other in changed:
        assert hashes.setdefault(state_hash(other), way) is way

    reached = {name for way, _ in changed for name in re.findall(r"\.(\w+)", way)}
    records = (State, Player, ShipBoard, CrewMember, OpenOffer, Pile, CorsairShip, Storm)
    names = {name for record in records for name in record.__struct_fields__}
    assert names - reached == FIXED_BY_GENESIS, "give the new field a value in busy_state"


def test_facts_are_sorted_and_leave_out_what_is_zero_or_empty():
    names, values = zip(*facts(busy_state()), strict=True)
    assert list(names) == sorted(set(names))
    assert all(values)
    assert "seat0.prestige" not in names


def test_a_copy_shares_nothing_that_can_change():
    state = busy_state()
    before = state_hash(state)
    copy = state.copy()
    for record in (*[player.board for player in copy.players], *copy.players, copy):
        for name in record.__struct_fields__:
            setattr(record, name, None)
    assert state_hash(state) == before


@cache
def digest_of_games():
    games = [random_game(rules, players, seed=7) for rules, players in ((MERCHANT, 5), (VOYAGE, 3))]
    return sha256(b"".join(state_hash(step.after) for game in games for step in game)).hexdigest()


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_same_seed_gives_the_same_hashes_in_another_process(hash_seed):
    child = subprocess.run(
        [sys.executable, "-c", f"from {__name__} import digest_of_games; print(digest_of_games())"],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    assert child.stdout.strip() == digest_of_games()
