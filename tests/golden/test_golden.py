"""What a release stored opens whole in this one."""

import json
import shutil
from typing import get_args

import pytest

from client.desk.organising.whereabouts import where_it_was
from client.storage.data_folder import DataFolder
from client.storage.entries import own_entries
from client.storage.friends import Friends
from client.storage.match_files import read_match
from client.tables.daily import seed_of
from engine.actions import Action
from engine.events import Event, Refitted
from engine.rule_sets import RULE_SETS
from engine.variants import SEAS
from protocol.exchange.invite import read_invite
from protocol.files.match_file import replay_records, restore_match
from protocol.history.match import Match
from protocol.peer.chat_log import ChatLog
from tests.golden.data_folder import DAY, TITLE, resumed, shown_of
from tests.golden.make import GOLDEN, verdicts
from tests.processes import json_lines, run

RELEASES = sorted(GOLDEN.glob("release-*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
since_1_1 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda path: path.name)


def expected(release):
    return json.loads((release / "expected.json").read_text())


@each_release
@pytest.mark.parametrize("hash_seed", ["1", pytest.param("2", marks=pytest.mark.long)])
def test_its_matches_get_the_same_verdicts(release, hash_seed):
    names = sorted(path.name for path in release.glob("*.salt"))
    found = verdicts(release, names, PYTHONHASHSEED=hash_seed)
    for now, then in zip(found, expected(release)["verdicts"], strict=True):
        assert now.items() >= then.items()


@each_release
@pytest.mark.long
def test_its_finished_matches_replay_to_the_same_results(release):
    for verdict in expected(release)["verdicts"]:
        if verdict["status"] == "finished":
            result = json_lines(run("replay", "--json", release / verdict["file"]))[-1]
            assert all(result[field] == verdict[field] for field in ("hash", "scores", "winners", "left"))


def check_identity_and_match(release, home):
    assert json_lines(run("whoami", "--json"))[0].items() >= expected(release)["identity"].items()
    result = resumed(home)
    assert result["event"] == "result" and result["file"].startswith(str(home))
    assert result.items() >= expected(release).get("resumed", {}).items()


@each_release
def test_its_data_folder_keeps_its_identity_and_resumes_its_match(release, private_home):
    check_identity_and_match(release, shutil.copytree(release / "home", private_home))


@since_1_1
@pytest.mark.long
def test_its_spare_stands_in_for_a_lost_match_file(release, private_home):
    shutil.rmtree(shutil.copytree(release / "home", private_home) / "matches")
    check_identity_and_match(release, private_home)


@since_1_1
@pytest.mark.long
def test_its_export_brings_the_identity_its_friends_and_its_match(release, private_home):
    assert run("whoami", "--import", release / "export.saltledger").returncode == 0
    assert [friend.name for friend in Friends(private_home).all] == ["Bo", "Cy"]
    assert Friends(private_home).all == Friends(release / "home").all
    check_identity_and_match(release, private_home)


@since_1_1
@pytest.mark.long
def test_its_logbook_and_medals_read_the_same(release, private_home):
    shown = shown_of(shutil.copytree(release / "home", private_home))
    for command, lines in expected(release)["shown"].items():
        for now, then in zip(shown[command], lines, strict=True):
            assert now.items() >= then.items()


@since_1_1
def test_its_secrets_its_chat_and_its_days_voyage_are_read_whole(release, private_home):
    shutil.copytree(release / "home", private_home)
    home, said, seeds = DataFolder(), [], {}
    for path in list(private_home.glob("secrets/*.json")):
        then, match_id = json.loads(path.read_text("utf-8")), bytes.fromhex(path.stem)
        saved = home.secrets_of(match_id)
        home.keep_secrets(match_id, saved)
        assert json.loads(path.read_text("utf-8")).items() >= then.items()
        match = restore_match(read_match(private_home / saved.file))
        seeds[saved.daily], chat = match.genesis.terms.seed, ChatLog(match)
        if home.chat_path(match_id).exists():
            chat.restore(home.chat_path(match_id).read_bytes())
        said += [line.body.text for line in chat.lines]
    assert ("Fair winds, Ada ⚓" in said, seeds[DAY]) == (True, seed_of(DAY))


@since_1_1
def test_its_entry_at_a_desk_and_the_desks_address_are_read_whole(release, private_home):
    shutil.copytree(release / "home", private_home)
    ((entry, stored),) = own_entries()
    assert (stored.title, stored.is_over) == (TITLE, True)
    assert read_invite(stored.invite).addresses == (where_it_was(entry.tournament).listen,)
    assert len(list(entry.records())) == len(list(entry.folder.glob("0*.json"))) > 3


def test_the_verdicts_cover_every_rule_set_sea_and_option():
    found = [verdict for release in RELEASES for verdict in expected(release)["verdicts"]]
    decks = {(verdict["rules"], verdict["deck"]) for verdict in found}
    assert decks == {(rules, deck) for rules in RULE_SETS for deck in ("sealed", "seeded")}
    options = {option for verdict in found for option in verdict.get("options", ())}
    assert options == {*SEAS, "captains", "calm", "dire"}


@pytest.mark.long
def test_the_matches_hold_every_kind_of_action_and_event_and_a_replaced_improvement():
    kinds, replaced = set(), set()
    for path in GOLDEN.glob("release-*/*.salt"):
        file = read_match(path)
        for applied in replay_records(Match(file.genesis), file.records):
            kinds |= {type(applied.action), *map(type, applied.events)}
            refits = {event.replaced for event in applied.events if isinstance(event, Refitted)}
            replaced |= refits & applied.state.content.improvements.keys()
    assert {*get_args(Action), *Event.__subclasses__()} <= kinds
    assert replaced
