"""`play`, `verify`, `matches` and `whoami`, as a script would use them."""

import json
import re
import stat
import sys
from base64 import b64decode

import pytest
from click.testing import CliRunner

from client.main import COMMANDS, load_command, saltledger
from client.storage.data_folder import DataFolder
from protocol.files.match_file import MAGIC, Header, pack_opening, pack_records
from protocol.history.genesis import Terms
from protocol.versions import MATCH_FORMAT, RELEASE
from tests.processes import json_lines, run
from tests.protocol.tables import credentials_for, signed_genesis

GAME = ("--rules", "merchant", "--players", 2, "--seed", 5)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("played")
    lines = json_lines(run("play", *GAME, "--name", "Ольга", "--autoplay", "steady", "--json", home=home))
    return home, lines


def test_play_gives_the_same_game_as_simulate(played):
    result = played[1][-1]
    (game,) = (
        line for line in json_lines(run("simulate", "--games", 1, *GAME, "--json")) if line["event"] == "game"
    )
    assert result["event"] == "result"
    assert all(result[field] == game[field] for field in ("hash", "scores", "winners"))
    assert [line["turn"] for line in played[1] if line["event"] == "turn"] == list(
        range(1, game["turns"] + 1)
    )


def test_matches_and_whoami_remember(played):
    home, lines = played
    (saved,) = json_lines(run("matches", "--json", home=home))
    assert (saved["file"], saved["status"], saved["names"][0]) == (lines[-1]["file"], "finished", "Ольга")
    (me,) = json_lines(run("whoami", "--json", home=home))
    assert (me["name"], me["key"]) == (
        "Ольга",
        json_lines(run("verify", "--json", saved["file"]))[0]["keys"][0],
    )


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are POSIX")
def test_secrets_are_private_and_not_in_the_match_file(played):
    home, lines = played
    match_file = (home / lines[-1]["file"]).read_bytes()
    for path, field in (
        (home / "identity.json", "secret"),
        (next(home.glob("secrets/*.json")), "match_secret"),
    ):
        secret = json.loads(path.read_text())[field]
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert b64decode(secret) not in match_file


def test_verify_gives_a_line_for_each_file_and_the_worst_status(played, tmp_path):
    whole = played[0] / played[1][-1]["file"]
    data = whole.read_bytes()
    (tmp_path / "cut").write_bytes(data[:-1])
    (tmp_path / "changed").write_bytes(data[:-2000] + bytes([data[-2000] ^ 1]) + data[-1999:])
    for names, statuses, exit_status in (
        (["cut"], ["unfinished"], 3),
        (["cut", "missing"], ["unfinished", "invalid"], 2),
        (["changed", "cut"], ["invalid", "unfinished"], 1),
    ):
        done = run("verify", "--json", whole, *names, cwd=tmp_path)
        assert (done.returncode, [line["status"] for line in json_lines(done)]) == (
            exit_status,
            ["finished", *statuses],
        )


def test_a_file_in_a_later_format_is_named(tmp_path):
    later = tmp_path / "later.salt"
    later.write_bytes(MAGIC + pack_records([Header(MATCH_FORMAT + 1, "4.0")]))
    for command in ("verify", "resume"):
        done = CliRunner().invoke(saltledger, [command, str(later)])
        assert done.exit_code == 2
        assert re.search(f"later.salt.*'4.0'.*{RELEASE}", done.stderr)


def test_a_file_under_later_rules_is_named_and_not_called_invalid(tmp_path, monkeypatch):
    later, seats = tmp_path / "later.salt", credentials_for(2)
    with monkeypatch.context() as future:
        future.setattr("protocol.history.genesis.RELEASE", "4.0")
        later.write_bytes(pack_opening(signed_genesis(seats, Terms("armada", "seeded"))))
    for command in ("verify", "replay"):
        done = CliRunner().invoke(saltledger, [command, str(later)])
        assert done.exit_code == 2
        assert re.search(f"later.salt.*'armada'.*'4.0'.*{RELEASE}", done.stderr)


def test_a_save_that_is_refused_leaves_no_match_behind(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert "already exists" in run("play", *GAME, "--save", notes, "--json").stderr
    assert (notes.read_text(), DataFolder().saved_matches()) == ("mine", [])


@pytest.mark.long
def test_a_moved_match_is_not_mistaken_for_the_one_that_took_its_name(tmp_path):
    name, moved = tmp_path / "game.salt", tmp_path / "moved.salt"
    run("play", *GAME, "--save", name, "--json", text="quit\n")
    name.rename(moved)
    run("play", *GAME, "--save", name, "--json", text="quit\n")
    assert len(DataFolder().saved_matches()) == 1
    assert run("resume", moved, "--json", text="quit\n").returncode == 0
    assert {kept.file for _, kept in DataFolder().saved_matches()} == {str(name), str(moved)}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("play", "--players", 6), "not in the range"),
        (("play", "--bots", "wizard"), "is no bot"),
        (("play", "--pace", "nan"), "not a number of seconds"),
        (("play", "--name", "a\x1b[2J"), "control characters"),
        (("host", "--players", 2, "--fill", 2, "--listen", "127.0.0.1:0"), "Lower --fill"),
        (("host", "--deck", "sealed", "--seed", 1, "--listen", "127.0.0.1:0"), "no seed"),
        (("host", "--listen", "127.0.0.1"), "not HOST:PORT"),
        (("join", "hello"), "not an invite"),
        (("resume",), "no unfinished match"),
        (("resume", "nothing.salt"), "Cannot read nothing.salt"),
    ],
)
def test_wrong_usage_names_its_cause(arguments, cause):
    done = CliRunner().invoke(saltledger, list(map(str, arguments)))
    assert (done.exit_code, cause in done.stderr) == (2, True), done.output


@pytest.mark.parametrize(
    ("stored", "cause"), [("{", "is damaged"), ('{"format": 2, "release": "4.0"}', f"'4.0'.*{RELEASE}")]
)
def test_an_identity_that_cannot_be_read_is_reported_and_never_replaced(private_home, stored, cause):
    private_home.mkdir()
    (private_home / "identity.json").write_text(stored)
    done = CliRunner().invoke(saltledger, ["whoami"])
    assert (done.exit_code, (private_home / "identity.json").read_text()) == (2, stored)
    assert re.search(cause, done.stderr)


def test_every_listed_command_loads():
    assert all(load_command(name).help for name in COMMANDS)
