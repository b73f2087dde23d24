import json
import os
import shutil
from hashlib import sha256

import pytest
from msgspec.structs import replace

from client.tournament.organiser import organising
from protocol.files.verification import verify
from tests.client.tournament.cups import Cup


def hold_small_event(cup):
    cup.found(7, 1).run("seat")
    cup.run("no-show", cup.table().names[0])
    cup.run("seat")
    cup.finish_tables()
    cup.run("rule", "1.2", "void", "--reason", "Agreed beforehand.")
    return cup


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    """Two events with one organiser and the same file names."""
    return [hold_small_event(Cup(tmp_path_factory.mktemp("event"))) for _ in range(2)]


@pytest.fixture
def held(cup, events):
    shutil.copytree(events[0].path, cup.path)
    return cup


def faults_in(cup):
    [line] = cup.lines("verify", status=1)
    assert line["status"] == "invalid"
    return {fault["file"]: fault["reason"] for fault in line["faults"]}


def test_each_file_that_is_removed_cut_or_swapped_is_caught_by_name(held, events):
    files, foreign = held.contents(), events[1].contents()
    assert len(files) == 10
    for name, data in files.items():
        (held.path / name).unlink()
        assert faults_in(held) == {name: "it is missing"}
        for other in (data[:-10], foreign[name], *(files[each] for each in files if each != name)):
            (held.path / name).write_bytes(other)
            assert any(name in file + reason for file, reason in faults_in(held).items())
        (held.path / name).write_bytes(data)
    held.run("verify")


def test_an_edited_result_is_caught_by_every_command(held):
    path = next(held.path.glob("records/*submission*"))
    fields = json.loads(path.read_text())
    fields["record"]["outcome"]["places"].reverse()
    path.write_text(json.dumps(fields))
    for verb in ("verify", "standings", "status", "seat"):
        assert f"{path.name}: it was changed after the organiser signed" in held.run(verb, status=1).stderr


def test_a_last_ruling_cannot_be_hidden_behind_an_older_index(held):
    older = (held.path / "index.json").read_bytes()
    held.run("rule", "1.1", "void", "--reason", "Collusion.")
    (held.path / "index.json").write_bytes(older)
    assert list(faults_in(held)) == ["records/0008-ruling-round-1-table-1.json"]


def test_a_match_slipped_in_is_a_fault_and_other_files_are_only_noted(held):
    for name in ("standings.html", "matches/.DS_Store"):
        (held.path / name).touch()
    assert "not checked: standings.html." in held.run("verify").stdout
    shutil.copy(next(held.path.glob("matches/*.salt")), held.path / "matches" / "again.salt")
    assert list(faults_in(held)) == ["matches/again.salt"]


def test_what_systems_and_sync_services_leave_is_ignored(held):
    litter = [
        "desktop.ini",
        "Thumbs.db",
        ".sync",
        "~syncthing~x.tmp",
        *(["Icon\r"] if os.name != "nt" else []),
    ]
    for inside in ("", "records", "matches"):
        (held.path / inside / "@eaDir").mkdir()
        for name in litter:
            (held.path / inside / name).touch()
    record = next(held.path.glob("records/0002*"))
    copy = shutil.copy(record, record.with_stem(f"{record.stem} (conflicted copy)"))
    assert "not checked" not in held.run("verify").stdout

    (held.path / "records" / "unheard-of.cache").touch()
    assert "not checked: records/unheard-of.cache." in held.run("verify").stdout
    copy.write_bytes(b"another story")
    (held.path / "matches" / "~hidden.SALT").touch()
    assert list(faults_in(held)) == [f"records/{copy.name}"]
    copy.unlink()
    assert list(faults_in(held)) == ["matches/~hidden.SALT"]


@pytest.mark.parametrize(
    ("lie", "fault"),
    [
        (
            lambda true: replace(true, outcome=replace(true.outcome, places=(2, 2, 1))),
            "not the one that it shows",
        ),
        (lambda true: replace(true, table=2), "played for round 1, table 1"),
    ],
)
def test_an_organiser_cannot_sign_a_result_that_the_match_does_not_show(cup, monkeypatch, lie, fault):
    cup.found(6, 1).run("seat")
    data = cup.match().resign_all_but(0).file()
    monkeypatch.setenv("SALTLEDGER_HOME", str(cup.home))
    with organising(cup.path) as organiser:
        true = organiser.tournament.submission_of(verify(data), sha256(data).hexdigest())
        organiser.record(lie(true), match_file=data)
    [(name, reason)] = faults_in(cup).items()
    assert name.startswith("matches/0003") and fault in reason


def test_a_folder_that_cannot_be_read_is_not_called_false(held):
    index = held.path / "index.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"format": 3, "release": "2.0.0"}))
    assert "format 3, from Saltledger '2.0.0'" in held.run("verify", status=2).stderr
    shutil.rmtree(held.path)
    assert "holds no tournament" in held.run("verify", status=2).stderr
