"""Release 1.0.0 itself, installed from the history, beside this code."""

import subprocess
import sys
import venv

import pytest

from protocol.files.match_file import MAGIC, Header, pack_records
from protocol.versions import RELEASE
from tests.client.tournament.cups import give_identity
from tests.golden.first_release import archive_first_release
from tests.processes import json_lines, run, same_result
from tests.protocol.tournament.events import identity_of

pytestmark = pytest.mark.long
LOOPBACK = ("--listen", "127.0.0.1:0")
BOT = ("--autoplay", "steady")
NEW = {}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The options that make `run` and `Players` start 1.0.0."""
    folder = tmp_path_factory.mktemp("first-release")
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([programs / "pip", "install", "-q", archive_first_release(folder)], check=True)
    options = {"command": [programs / "saltledger"], "env": {"PYTHONPATH": ""}}
    assert "1.0.0" in run("--version", home=folder, **options).stdout
    return options


@pytest.mark.parametrize("guest_upgrades", [True, False])
def test_its_sealed_match_is_resumed_by_this_code(old, players, guest_upgrades):
    host, invite = players.host("Ada", "--players", 2, "--rules", "merchant", *BOT, "--pace", 0.1, **old)
    guest = players.join("Bo", invite, *BOT, "--pace", 0.1, **old)
    guest.wait_for("turn", turn=3)
    players.close()
    host = players.start("Ada", "resume", *BOT)
    way_back = ("--invite", host.wait_for("invite")["code"])
    guest = players.start("Bo", "resume", *BOT, *way_back, **(NEW if guest_upgrades else old))
    assert same_outcome([host, guest])["left"] == []
    [verdict] = json_lines(run("verify", "--json", host.lines[-1]["file"]))
    assert (verdict["status"], verdict["deck"], verdict["audited"]) == ("finished", "sealed", True)


def same_outcome(processes):
    """As `same_result`, without the fields that 1.0.0 lacks."""
    results = [{field: each.result()[field] for field in ("hash", "scores", "left")} for each in processes]
    assert all(result == results[0] for result in results)
    return results[0]


@pytest.mark.parametrize("old_seat", ["host", "guest"])
def test_it_sits_at_one_table_with_this_code(old, players, old_seat):
    table = ("--players", 3, "--rules", "merchant", *BOT)
    host, invite = players.host("Ada", *table, **(old if old_seat == "host" else NEW))
    bo = players.join("Bo", invite, *BOT, **(old if old_seat == "guest" else NEW))
    assert same_outcome([host, bo, players.join("Cy", invite, *BOT)])["left"] == []


def test_its_tournament_is_played_to_the_end_by_this_code(old, players, tmp_path):
    names, cup, roster = ("Ada", "Bo", "Cy"), tmp_path / "cup", tmp_path / "roster.csv"
    roster.write_text("".join(f"{name},{identity_of(name).key.hex()}\n" for name in names))
    for name in names:
        give_identity(players.folder / name, name)

    def organise(release, verb, *arguments):
        done = run("tournament", verb, cup, *arguments, "--json", **release)
        assert done.returncode == 0, done.stderr
        return json_lines(done)

    organise(old, "new", "--roster", roster, "--rounds", 3, "--rules", "merchant", "--allow-assistance")
    for release in (old, NEW, NEW):
        [table] = organise(release, "seat")
        options = ("--seating", table["seating"], *BOT)
        host, invite = players.host(table["names"][0], *options, **release)
        guests = [players.join(name, invite, *options, *LOOPBACK, **release) for name in table["names"][1:]]
        same_result([host, *guests])
        organise(release, "submit", host.lines[-1]["file"])
    assert organise(NEW, "verify")[-1]["status"] == organise(old, "verify")[-1]["status"] == "finished"


@pytest.mark.parametrize("rules", ["voyage", "merchant"])
def test_it_plays_a_seed_alike_and_verifies_what_this_code_wrote(old, rules):
    game = ("play", "--rules", rules, "--seed", 5, "--name", "Ada", *BOT, "--json")
    ours, theirs = json_lines(run(*game))[-1], json_lines(run(*game, **old))[-1]
    [verdict] = json_lines(run("verify", "--json", ours["file"], **old))
    assert (verdict["status"], verdict["hash"], theirs["hash"]) == ("finished", ours["hash"], ours["hash"])


def test_it_names_both_versions_for_a_format_that_it_cannot_read(old, tmp_path):
    (tmp_path / "later.salt").write_bytes(MAGIC + pack_records([Header(2, RELEASE)]))
    complaint = run("verify", tmp_path / "later.salt", **old).stderr
    assert f"format 2, from Saltledger '{RELEASE}', but this is Saltledger 1.0.0" in complaint


def test_it_asks_for_an_upgrade_at_a_table_with_clocks_and_for_its_file(old, players):
    host, invite = players.host("Ada", "--players", 2, "--rules", "merchant", "--clock", "5+5", *BOT)
    turned_away = players.join("Bo", invite, *BOT, **old)
    assert (turned_away.wait(), "upgrade" in turned_away.stderr.lower()) == (1, True), turned_away.stderr
    result = same_result([host, players.join("Cy", invite, *BOT)])
    done = run("verify", host.lines[-1]["file"], **old)
    assert (result["left"], done.returncode, "format 2" in done.stderr) == ([], 2, True)


def test_it_plays_the_first_match_of_a_series_and_the_rest_go_on_without_it(old, players):
    host, invite = players.host("Ada", "--players", 3, "--rules", "merchant", "--series", 2, *BOT)
    bo, cy = players.join("Bo", invite, *BOT, **old), players.join("Cy", invite, *BOT)
    assert bo.result()["hash"] == host.wait_for("result")["hash"]
    assert len(same_result([host, cy])["scores"]) == 2


@pytest.mark.parametrize("options", ["--rules tempest", "--map strait", "--captains"])
def test_it_asks_for_an_upgrade_for_the_file_of_a_new_game(old, options):
    result = json_lines(run("play", *options.split(), "--autoplay", "random", "--bots", "random", "--json"))[
        -1
    ]
    done = run("verify", result["file"], **old)
    assert (done.returncode, RELEASE in done.stderr, "invalid" in done.stdout + done.stderr) == (
        2,
        True,
        False,
    )
