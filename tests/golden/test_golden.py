"""What a release stored opens whole in this one. Each check is a process of its own."""

import json
import shutil
from typing import get_args

import msgpack
import pytest

from engine.actions import Action
from protocol.files.match_file import EntryRecord, read_match_file
from protocol.versions import RELEASE
from tests.golden.make import GOLDEN, verdicts
from tests.processes import json_lines, run

RELEASES = sorted(GOLDEN.glob("release-*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def expected(release):
    return json.loads((release / "expected.json").read_text())


@each_release
@pytest.mark.parametrize("hash_seed", ["1", pytest.param("2", marks=pytest.mark.long)])
def test_its_matches_get_the_same_verdicts(release, hash_seed):
    for now, then in zip(
        verdicts(release, PYTHONHASHSEED=hash_seed), expected(release)["verdicts"], strict=True
    ):
        assert now.items() >= then.items()


@each_release
@pytest.mark.long
def test_its_finished_matches_replay_to_the_same_results(release):
    for verdict in expected(release)["verdicts"]:
        if verdict["status"] == "finished":
            result = json_lines(run("replay", "--json", release / verdict["file"]))[-1]
            assert all(result[field] == verdict[field] for field in ("hash", "scores", "winners", "left"))


@each_release
def test_its_data_folder_keeps_its_identity_and_resumes_its_match(release, private_home):
    shutil.copytree(release / "home", private_home)
    assert json_lines(run("whoami", "--json"))[0].items() >= expected(release)["identity"].items()
    lines = json_lines(run("resume", "--autoplay", "random", "--bots", "random", "--json"))
    assert lines[-1]["event"] == "result"
    assert lines[-1]["file"].startswith(str(private_home))


def test_the_latest_releases_matches_hold_every_kind_of_action():
    files = [read_match_file(path.read_bytes()) for path in RELEASES[-1].glob("*.salt")]
    entries = [record for file in files for record in file.records if isinstance(record, EntryRecord)]
    bodies = [msgpack.unpackb(entry.messages[0].body) for entry in entries]
    tags = {msgpack.unpackb(body[-1])[0] for body in bodies if body[-2] == "action"}
    unreleased = {"captain"} if ".dev" in RELEASE else set()
    assert tags == {kind.__struct_config__.tag for kind in get_args(Action)} - unreleased
