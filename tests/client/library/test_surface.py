"""What `import saltledger` promises for ever. A name or parameter may be added here, and none changed."""

import inspect
import re
import sys
from collections.abc import Mapping

import pytest
from msgspec import Struct

import saltledger
from tests.manual.pages import page
from tests.processes import run

RECORDS = {
    "Accept": "handles", "Appoint": "captain", "Buy": "source", "Counter": "gives wants ducati",
    "Decline": "", "Discard": "handle", "Ferry": "sailor passenger berth", "Fire": "node target",
    "Hire": "sailor recruit",
    "Jump": "harbor", "Listen": "sailor story", "MoveSailor": "sailor post", "Offer": "to gives wants ducati",
    "Play": "handles", "Refit": "sailor upgrade slot", "Sail": "path", "Sell": "sailor treasures",
    "Stow": "cards", "Study": "sailor",
    "Card": "good power icons harbor",
    "Match": "rules names verdict decisions",
    "Place": "kind region marker neighbours",
    "Player": "score ducati hand_size cargo place",
    "Trade": "sender gives wants ducati",
    "Verdict": "status reason hash scores winners",
}  # fmt: skip
CLASSES = {
    "Bot": "choose(view)",
    "Game": "copy() hash imagine(view, seed=None) over play(action) scores seat seed view(seat=None) winners",
    "View": "card(number) check(action) choices facts hand places players question seat trade",
}
CALLS = {
    "Game": "(rules='voyage', players=3, seed=None)",
    "bot": "(level, seed=0, seat=0)",
    "read_match": "(path)",
    "verify": "(path)",
}


def public_names(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def parameters(function):
    found = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in found if each.name != "self"]
    return str(inspect.Signature(bare))


def test_the_names_are_these_and_no_others():
    promised = sorted({*RECORDS, *CLASSES, *CALLS, "Action", "MatchFileError", "Refusal"})
    assert saltledger.__all__ == promised
    assert [name for name in public_names(saltledger) if name != "pettingzoo"] == promised


def test_the_fields_members_and_parameters_are_these():
    assert {name: " ".join(getattr(saltledger, name).__struct_fields__) for name in RECORDS} == RECORDS
    assert {name: parameters(getattr(saltledger, name)) for name in CALLS} == CALLS
    for name, expected in CLASSES.items():
        kind = getattr(saltledger, name)
        members = {each: getattr(kind, each) for each in public_names(kind)}
        listed = [key + (parameters(each) if callable(each) else "") for key, each in members.items()]
        assert " ".join(listed) == expected
        assert all(each.__doc__ for each in (kind, *members.values()))


def test_the_manual_names_all_of_it():
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", page("library")))))
    members = [each for name in CLASSES for each in public_names(getattr(saltledger, name))]
    assert {*saltledger.__all__, *members, *" ".join(RECORDS.values()).split()} <= words


def reachable(thing):
    """All that a program can get from it with no underscore."""
    yield thing
    if isinstance(thing, Mapping):
        parts = [*thing, *thing.values()]
    elif isinstance(thing, tuple | list):
        parts = thing
    elif isinstance(thing, Struct | saltledger.View | saltledger.Game):
        parts = [part for name in public_names(thing) if not callable(part := getattr(thing, name))]
    else:
        parts = []
    for part in parts:
        yield from reachable(part)


def test_nothing_of_the_engine_can_be_reached():
    game, bot, kinds = saltledger.Game("tempest+captains", 2, 1), saltledger.bot("random"), set()
    for _ in range(40):
        kinds |= set(map(type, reachable([game, game.view()])))
        game.play(bot.choose(game.view()))
    allowed = {getattr(saltledger, name) for name in saltledger.__all__}
    assert {kind for kind in kinds if kind.__module__ != "builtins"} <= allowed
    assert {saltledger.Trade, saltledger.Card, saltledger.Place, saltledger.Sail} <= kinds


@pytest.mark.parametrize("own", ["engine.py", "client.py", "protocol.py", "p2p.py", "engine/__init__.py"])
def test_a_users_module_of_the_same_name_is_named_and_never_run(tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("raise SystemExit('it ran')")
    script = tmp_path / "script.py"
    script.write_text("try:\n    import saltledger\nexcept ImportError as error:\n    print(error)")
    said = run(script, command=[sys.executable]).stdout
    assert f"{own.partition('/')[0]} hides Saltledger's own package" in said
    assert "Rename it" in said
