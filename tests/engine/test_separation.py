"""Trading knows nothing of the Ship Board, and no card has code of its own."""

import ast
from pathlib import Path

import engine
from engine.rule_sets import MERCHANT
from engine.state import ShipBoard
from tests.engine.cards import BUNDLED
from tests.engine.random_games import random_game

ENGINE = Path(engine.__file__).parent


def nodes(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            yield path.name, node


def test_trading_code_names_nothing_of_the_ship_board():
    barred = {"board", "ship", "piles", "corsairs", "ShipBoard", "shipboard", "voyage"}
    barred |= set(ShipBoard.__struct_fields__)
    for name, node in nodes(ENGINE / "trading"):
        match node:
            case ast.Attribute(attr=word) | ast.alias(name=word) | ast.ImportFrom(module=word):
                assert barred.isdisjoint(word.split(".")), name


def test_a_merchant_game_leaves_the_ship_boards_empty():
    *_, last = random_game(MERCHANT, 3, seed=0)
    assert [player.board for player in last.after.players] == [ShipBoard()] * 3


def test_no_cards_name_appears_in_engine_code():
    """Comments and the wording of refusals may speak of Cabins, as the rules do. No value may be a name."""
    kinds = ("goods", "sailors", "upgrades", "treasures", "passengers", "stories", "corsairs", "expeditions")
    names = {name for kind in kinds for name in getattr(BUNDLED, kind)}
    names |= {place for chart in BUNDLED.charts.values() for place in (*chart.places, *chart.regions)}
    names |= {entry.name for entry in (*BUNDLED.markers.values(), *BUNDLED.discoveries)}
    found = [(name, node.value) for name, node in nodes(ENGINE) if isinstance(node, ast.Constant)]
    assert [(name, value) for name, value in found if value in names] == []
