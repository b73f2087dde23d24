import json

import pytest
from click.testing import CliRunner

import saltledger
from client.main import saltledger as command
from protocol.errors import FormatTooNew
from tests.golden.interface import GOLDEN

FILES = GOLDEN / "release-1.0.0"


@pytest.mark.parametrize("name", ["seeded-merchant", "halted"])
def test_a_verdict_is_the_commands(name):
    path = str(FILES / f"{name}.salt")
    printed = json.loads(CliRunner().invoke(command, ["verify", "--json", path]).stdout)
    verdict = saltledger.verify(path)
    assert all(getattr(verdict, field) == printed[field] for field in verdict.__struct_fields__)


@pytest.mark.parametrize("name", ["seeded-merchant", pytest.param("sealed-voyage", marks=pytest.mark.long)])
def test_a_match_is_read_as_the_decisions_of_every_seat(name):
    match = saltledger.read_match(FILES / f"{name}.salt")
    assert (match.rules, match.verdict.status) == (name.partition("-")[2], "finished")
    assert {view.seat for view, _ in match.decisions} == set(range(len(match.names)))
    turns = [view.facts["turn"] for view, _ in match.decisions]
    assert turns == sorted(turns)
    assert set(turns) == set(range(1, turns[-1] + 1))
    for view, action in match.decisions:
        view.check(action)
        assert len(view.hand) == view.players[view.seat].hand_size


def test_a_match_that_others_may_be_playing_keeps_its_hands_hidden(tmp_path):
    whole = (FILES / "seeded-merchant.salt").read_bytes()
    (tmp_path / "part.salt").write_bytes(whole[: len(whole) // 2])
    assert saltledger.verify(tmp_path / "part.salt").status == "unfinished"
    with pytest.raises(saltledger.MatchFileError, match="may still be playing"):
        saltledger.read_match(tmp_path / "part.salt")


def test_a_bad_file_is_invalid_and_a_missing_one_an_error(tmp_path):
    path = tmp_path / "notes.salt"
    with pytest.raises(FileNotFoundError):
        saltledger.verify(path)
    path.write_text("notes")
    assert saltledger.verify(path).status == "invalid"
    with pytest.raises(saltledger.MatchFileError, match=r"notes\.salt.*cannot be trusted"):
        saltledger.read_match(path)


def test_a_later_releases_file_asks_for_an_upgrade(monkeypatch):
    def too_new(data):
        raise FormatTooNew("This file", 99, "9.0.0", 2)

    monkeypatch.setattr("protocol.files.verification.scan_match_file", too_new)
    with pytest.raises(saltledger.MatchFileError, match="Upgrade"):
        saltledger.verify(FILES / "halted.salt")
