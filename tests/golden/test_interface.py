"""A program that was written against a release keeps working."""

import json
import re
import shutil
from importlib import import_module

import pytest

from client.storage.data_folder import DataFolder
from engine.events import Event
from protocol.exchange.invite import read_invite
from tests.golden.interface import GOLDEN, describe, games, sample_lines
from tests.processes import ROOT, same_result

RELEASES = sorted(GOLDEN.glob("interface-*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
QUICK_TABLES = ("voyage 3", "merchant 3", "tempest+dire+random+captains 3")


def pinned(release, name):
    return json.loads((release / f"{name}.json").read_text())


def check_still_offered(now, then, where):
    """It may have gained members, and parameters or fields that come last and have defaults."""
    assert now.get("tag") == then.get("tag"), where
    assert now.get("fields", [])[: len(then.get("fields", []))] == then.get("fields", []), where
    if "parameters" in then:
        kept, added = (
            now["parameters"][: len(then["parameters"])],
            now["parameters"][len(then["parameters"]) :],
        )
        assert all(new in (old, f"{old}=") for new, old in zip(kept, then["parameters"], strict=True)), where
        assert all(name.endswith("=") for name in added), where
    for name, member in then.get("members", {}).items():
        assert name in now["members"], f"{where}.{name}"
        check_still_offered(now["members"][name], member, f"{where}.{name}")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@each_release
def test_its_names_import_with_the_same_parameters_tags_and_fields(release):
    for module, names in pinned(release, "names").items():
        imported = import_module(module)
        for name, then in names.items():
            thing = getattr(imported, name)
            if then:
                check_still_offered(describe(thing), then, f"{module}.{name}")


def as_released(now, then):
    """`now`, without the fields that it has gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_released(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


@each_release
def test_its_json_lines_keep_their_fields_and_values(release):
    then = pinned(release, "lines")
    assert as_released(sample_lines(), then) == then


@pytest.mark.parametrize(
    ("table", "then"),
    [
        pytest.param(table, then, id=table, marks=() if table in QUICK_TABLES else pytest.mark.long)
        for release in RELEASES
        for table, then in pinned(release, "games").items()
    ],
)
def test_seeds_deal_and_score_as_when_their_rules_were_released(table, then):
    rules, players = table.split()
    assert games(rules, int(players)) == then


@each_release
def test_its_invite_reads_and_is_written_the_same(release):
    line = pinned(release, "invite")
    invite = read_invite(line["code"])
    assert [address.is_relay for address in invite.addresses] == [False, True, False]
    assert (invite.code(), invite.for_spectators().code()) == (line["code"], line["watch"])


@each_release
def test_its_networked_secrets_are_stored_again_with_nothing_lost(release, private_home):
    shutil.copytree(release / "homes" / "Ada", private_home)
    (path,) = private_home.glob("secrets/*.json")
    then, home, match_id = json.loads(path.read_text()), DataFolder(), bytes.fromhex(path.stem)
    saved = home.secrets_of(match_id)
    saved.network = saved.network
    home.keep_secrets(match_id, saved)
    assert as_released(json.loads(path.read_text()), then) | {"release": then["release"]} == then


@pytest.mark.long
@each_release
def test_its_networked_match_resumes_to_the_end(release, players):
    shutil.copytree(release / "homes", players.folder, dirs_exist_ok=True)
    host = players.start("Ada", "resume", "--autoplay", "steady", "--listen", "127.0.0.1:0")
    invite = ("--invite", host.wait_for("invite")["code"])
    assert same_result([host, players.start("Bo", "resume", "--autoplay", "steady", *invite)])["left"] == []


def test_only_the_two_stopped_lines_share_a_name_and_the_closing_one_is_marked():
    lines = [line for source in sample_lines().values() for line in source if "event" in line]
    game_events = {kind.__struct_config__.tag for kind in Event.__subclasses__()}
    assert len(game_events) == len(Event.__subclasses__())
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "client").rglob("*.py"))
    assert game_events & set(re.findall(r'"event": "(\w+)"', sources)) == {"stopped"}
    for line in lines:
        assert line.get("closing", False) == (line["event"] == "result" or "why" in line)
