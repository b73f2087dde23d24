"""Whatever has happened, `resume` gets a player back or says what to do. With real processes."""

import json
import shutil
import socket
import sys

import pytest

from tests.golden.interface import GOLDEN
from tests.p2p.match.test_recovery import BOT, file_of, gather, long, only_posix, resume, verdict_on
from tests.processes import json_lines, run, same_result, with_files_of_at_most

RANDOM = ("--autoplay", "random", "--pace", 0.02)


def flip_a_bit(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 4
    path.write_bytes(data)


def lose_spare(process):
    for path in process.home.glob("secrets/*.spare"):
        path.unlink()


def secrets_of(process):
    (path,) = process.home.glob("secrets/*.json")
    return path


@pytest.mark.parametrize("harm", ["missing", "stale", "flipped early", "flipped late", "another match"])
def test_an_offline_match_comes_back_whole_from_any_harm_to_its_file(players, harm):
    game = players.start("Ada", "play", "--seed", 3)
    game.wait_for("your_move")
    path, old = file_of(game), file_of(game).read_bytes()
    game.type("buy")
    game.wait_for("bought", seat=0)
    game.kill()
    if harm.startswith("flipped"):
        flip_a_bit(path, 100 if "early" in harm else -20)
    elif harm == "missing":
        path.unlink()
    else:
        path.write_bytes(old if harm == "stale" else (GOLDEN / "release-1.0.0" / "halted.salt").read_bytes())
    harmed = path.read_bytes() if path.exists() else None
    resumed = resume(players, game)
    assert resumed.wait_for("your_move") == game.events("your_move")[-1]
    if harm in ("flipped early", "another match"):
        assert harmed in [each.read_bytes() for each in path.parent.iterdir()]


@long
@pytest.mark.parametrize(
    "loss", ["an old folder", "no file", "a flipped bit", "a flipped genesis", "a friend's copy"]
)
def test_with_no_spare_a_seat_takes_its_moves_from_its_peers_before_it_signs(players, loss):
    (host, guest), _ = gather(players, ["Ada", "Bo"], "seeded", *RANDOM)
    guest.wait_for("turn", turn=1)
    old = file_of(guest).read_bytes()
    guest.wait_for("turn", turn=5)
    guest.kill()
    lose_spare(guest)
    path, extra = file_of(guest), ()
    if loss == "an old folder":
        path.write_bytes(old)
    elif loss == "a flipped bit":
        flip_a_bit(path, len(old))
    elif loss == "a friend's copy":
        path.unlink()
        extra = (shutil.copy(file_of(host), players.folder / "sent.salt"),)
    else:
        path.unlink() if loss == "no file" else flip_a_bit(path, 100)
        unasked = resume(players, guest)
        assert (unasked.wait(), "--lost-file" in unasked.stderr) == (1, True)
        extra = ("--lost-file",)
    same_result([host, resume(players, guest, *extra, *BOT)])
    assert verdict_on(host)["cheats"] == []


@long
def test_an_old_backup_waits_for_a_peer_that_cannot_be_dialed(players):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (host, guest), _ = gather(players, ["Ada", "Bo"], "seeded", *RANDOM)
        host.wait_for("turn", turn=1)
        old = file_of(host).read_bytes()
        host.wait_for("turn", turn=5)
        host.kill()
        lose_spare(host)
        file_of(host).write_bytes(old)
        saved = json.loads(secrets_of(host).read_text())
        saved["addresses"]["1"] = [["127.0.0.1", closed.getsockname()[1], False]]
        secrets_of(host).write_text(json.dumps(saved))
        same_result([resume(players, host, "--autoplay", "steady"), guest])
    assert verdict_on(guest)["cheats"] == []


@long
def test_one_who_returns_after_the_end_is_told_whom_to_ask_and_takes_their_file(players):
    (ada, bo, cy), _ = gather(players, ["Ada", "Bo", "Cy"], "seeded", *BOT, "--drop-after", 4)
    cy.wait_for("turn", turn=2)
    cy.kill()
    result = same_result([ada, bo])
    waiting = resume(players, cy, *BOT)
    waiting.wait_for("notice", lambda line: "ask Ada or Bo for their match file" in line["text"])
    waiting.kill()
    told = resume(players, cy, file_of(ada))
    assert (told.wait(), "voted to drop you" in told.stderr) == (1, True)
    assert verdict_on(cy)["hash"] == result["hash"]


@long
@only_posix
def test_a_guest_whose_disk_fills_as_the_match_starts_can_resume(players):
    host, invite = players.host("Ada", "--players", 2, "--rules", "merchant", "--seed", 1, *BOT)
    guest = players.join("Bo", invite, **with_files_of_at_most(4000))
    assert (guest.wait(), list(guest.home.glob("matches/*.salt"))) == (1, [])
    same_result([host, resume(players, guest, *BOT)])


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("intruder", ["an equal copy", "something else"])
def test_a_file_that_is_replaced_during_play_loses_nothing(players, intruder):
    game = players.start("Ada", "play", "--seed", 3)
    game.wait_for("your_move")
    path, incoming = file_of(game), players.folder / "incoming"
    incoming.write_bytes(path.read_bytes() if intruder == "an equal copy" else b"notes")
    incoming.replace(path)
    game.type("buy")
    game.wait_for("bought", seat=0)
    game.kill()
    assert {"event": "bought", "seat": 0, "source": "deck", "price": 3} in json_lines(
        run("replay", path, "--json")
    )
    assert [each.read_bytes() for each in path.parent.glob("*.aside-*")] == [b"notes"] * (
        intruder == "something else"
    )


@long
def test_a_resignation_outlasts_a_crash_and_the_table_is_told(players):
    (ada, bo), _ = gather(players, ["Ada", "Bo"], "seeded")
    ada.wait_for("turn_began")
    mover, leaver = (ada, bo) if ada.events("turn_began")[0]["seat"] == 0 else (bo, ada)
    leaver.wait_for("turn_began")
    leaver.type("resign", "yes")
    mover.wait_for("notice", text=f"{leaver.home.name} resigns.")
    leaver.kill()
    mover.type("away")
    assert len(same_result([mover, resume(players, leaver)])["left"]) == 1


@long
def test_chat_arrives_in_order_after_an_outage_and_is_there_on_resume(players):
    (ada, bo), _ = gather(players, ["Ada", "Bo"], "seeded")
    for process in (ada, bo):
        process.wait_for("start")
    bo.type("say one")
    ada.wait_for("chat", text="one")
    bo.kill()
    ada.type("say two", "say three")
    ada.wait_for("chat", text="three")
    ada.kill()
    ada, bo = resume(players, ada), resume(players, bo)
    bo.wait_for("chat", text="three")
    bo.type("say four")
    for process in (ada, bo):
        process.wait_for("chat", text="four")
        assert [line["text"] for line in process.events("chat")] == ["one", "two", "three", "four"]


@pytest.mark.parametrize(
    ("contents", "cause"), [("{", "is damaged"), ('{"format": 9, "release": "9.0"}', "Upgrade")]
)
def test_secrets_that_cannot_be_read_are_named(private_home, contents, cause):
    path = private_home / "secrets" / f"{'ab' * 32}.json"
    path.parent.mkdir(parents=True)
    path.write_text(contents)
    for command in ("matches", "resume"):
        done = run(command)
        assert path.name in done.stderr and cause in done.stderr
        assert "no saved" not in done.stdout and "no unfinished" not in done.stderr
