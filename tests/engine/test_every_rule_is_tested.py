"""Tests are named for what they show, and nothing that the rules name may go without one."""

import re
from pathlib import Path
from typing import get_args

from engine.content.schema import Effect, Goal, Trait

RULES_IN_PART = {"t": 15, "h": 11, "s": 15, "v": 20, "m": 2, "c": 2, "x": 11}


def test_every_rule_effect_trait_and_goal_has_a_test():
    subjects = {f"{part}{number + 1}" for part, rules in RULES_IN_PART.items() for number in range(rules)}
    for kind, names in {"effect": Effect, "trait": Trait, "goal": Goal}.items():
        subjects |= {f"{kind}_{name}" for name in get_args(names)}
    source = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert {name for name in subjects if not re.search(rf"^def test_{name}[_(]", source, re.M)} == set()
