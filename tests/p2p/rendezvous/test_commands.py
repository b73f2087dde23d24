"""Short codes as people use them, in real processes on loopback."""

import base64
import re

import pytest

from protocol.exchange.short_code import read_short_code
from tests.client.processes import needs_pty, on_terminal
from tests.processes import json_lines, run, same_result

GAME = ("--players", 2, "--rules", "merchant", "--deck", "seeded")
LOOPBACK = ("--listen", "127.0.0.1:0")
BOT = ("--autoplay", "steady")


@pytest.fixture
def public(servers, monkeypatch):
    """The test's own servers stand in for the public ones."""
    monkeypatch.setenv("SALTLEDGER_MAILBOXES", " ".join(line["mailboxes"][0] for line in servers))
    monkeypatch.setenv("SALTLEDGER_RELAYS", " ".join(line["addresses"][0] for line in servers))


def test_a_typo_is_caught_before_any_server_is_asked():
    done = run("join", "417-amber-gul-harbor", "--json")
    assert (done.returncode, done.stderr) == (
        2,
        'Error: No code has the word "gul". Did you mean 417-amber-gull-harbor?\n',
    )


@pytest.mark.parametrize("option", [("--mailbox", "https://a.example"), ("--relay", "wss://a.example/v1")])
def test_a_bad_server_is_refused_by_its_option(option):
    done = run("host", *LOOPBACK, *option, "--json")
    assert done.returncode == 2 and option[0] in done.stderr


@pytest.mark.long
def test_with_every_server_down_the_table_opens_and_says_so(players):
    host, invite = players.host("Ada", "--internet", *GAME, *BOT)
    host.wait_for("warning", lambda line: "No mailbox answers" in line["text"])
    host.wait_for("warning", lambda line: "No public relay answers" in line["text"])
    assert not [line for line in host.events("lobby") if "code works" in line["notes"][0]]
    assert same_result([host, players.join("Bo", invite, *BOT)])["left"] == []


def test_a_shell_completes_the_words():
    words = {
        "_SALTLEDGER_COMPLETE": "bash_complete",
        "COMP_WORDS": "saltledger join 417-amb",
        "COMP_CWORD": "2",
    }
    assert run(env=words).stdout == "plain,417-amber\n"


def test_doctor_checks_this_computer_and_asks_no_server_unbidden(private_home):
    done = run("doctor", *LOOPBACK, "--json")
    checks = {line["name"]: line for line in json_lines(done)}
    assert (done.returncode, list(checks)) == (0, ["terminal", "data folder", "port", "LAN", "router"])
    assert all(check["ok"] != bool(check["advice"]) for check in checks.values())
    (private_home / "identity.json").write_text("{")
    done = run("doctor", *LOOPBACK)
    assert done.returncode == 1 and "identity.json is damaged" in done.stdout


def test_doctor_names_each_server_that_fails():
    done = run("doctor", "--internet", *LOOPBACK, "--json")
    failed = [line["name"] for line in json_lines(done) if "nobody is listening" in line["found"]]
    assert (done.returncode, failed) == (1, ["mailbox ws://127.0.0.1:9/v1", "relay 127.0.0.2:9"])


@pytest.mark.long
def test_doctor_passes_servers_that_work(public):
    done = run("doctor", "--internet", *LOOPBACK, "--json")
    assert done.returncode == 0
    assert [line["ok"] for line in json_lines(done)[5:]] == [True] * 5


@pytest.mark.long
def test_codes_seat_a_guest_and_a_spectator_and_only_the_spectators_outlasts_the_lobby(public, players):
    host, invite = players.host("Ada", "--internet", *GAME)
    assert "They see your IP address" in host.wait_for("notice")["text"]
    refused = run("join", invite["short_watch"], "--json")
    assert refused.returncode == 2 and "cannot take a seat" in refused.stderr
    guest = players.start("Bo", "join", *invite["short"].upper().split("-"), "--name", "Bo", *BOT)
    host.wait_for("links", paths=["here", "direct"])
    watcher = players.start("Cy", "watch", invite["short_watch"])
    watcher.wait_for("start")
    late = run("join", invite["short"], "--wait", 0, "--json")
    assert late.returncode == 1 and "expired" in late.stderr
    for _ in range(3):
        run("watch", invite["short_watch"][:4] + "zebra-zebra-zebra", "--json")
    host.wait_for("warning", lambda line: invite["watch"] in line["text"])
    host.type("away")
    assert same_result([host, guest, watcher])["left"] == []
    assert guest.stderr.count("They see your IP address") == 1


@pytest.mark.long
def test_a_lobby_goes_on_the_internet_when_told_and_renews_its_code(public, players):
    host, invite = players.host("Ada", *GAME, *BOT)
    assert invite["short"] is None
    host.type("internet")
    first = host.wait_for("invite", lambda line: line["short"])["short"]
    number = read_short_code(first).number
    for _ in range(3):
        assert "other words" in run("join", f"{number}-zebra-zebra-zebra", "--json").stderr
    host.wait_for("warning", lambda line: "withdrawn" in line["text"])
    host.type("new code")
    second = host.wait_for("invite", lambda line: line["short"] not in (None, first))["short"]
    assert same_result([host, players.start("Bo", "join", second, "--name", "Bo", *BOT)])["left"] == []


@pytest.mark.long
def test_naming_a_mailbox_leaves_out_every_public_server(mailboxes, players):
    host, invite = players.host("Ada", "--internet", "--mailbox", mailboxes[0], *GAME, *BOT)
    guest = players.start("Bo", "join", invite["short"], "--mailbox", mailboxes[0], "--name", "Bo", *BOT)
    assert same_result([host, guest])["left"] == []
    assert not host.events("warning")


@needs_pty
@pytest.mark.long
def test_the_line_to_send_is_copied_and_a_newcomer_gets_in_from_the_menu(public, tmp_path, monkeypatch):
    with on_terminal("host", "--internet", "--name", "Ada", *LOOPBACK, *GAME, columns=80, rows=24) as host:
        host.wait_for("Send them the code")
        line = base64.b64decode(re.search(rb"\x1b\]52;c;(.*?)\x07", host.raw)[1]).decode()
        code = read_short_code(line)
        assert line.endswith(f"saltledger join {code}") and f"saltledger join {code}" in host.text
        monkeypatch.setenv("SALTLEDGER_HOME", str(tmp_path / "Bo"))
        with on_terminal() as guest:
            guest.wait_for("What is your name")
            guest.type("Bo\r")
            guest.click("Join")
            guest.wait_for("the host's code")
            guest.type(f"{code.number}-{code.words[0][:-1]}\t")
            guest.wait_for(f"{code.number}-{code.words[0]}")
            guest.type(f"-{code.words[1]}x-{code.words[2]}\r")
            guest.wait_for(f"Did you mean {code}?")
            guest.type("\r")
            guest.wait_for("Waiting for the host to start")
            host.wait_for("The table is full")
            host.type("start\r")
            host.wait_until(lambda: re.search(r"Bo direct \d+ ms", host.text))
