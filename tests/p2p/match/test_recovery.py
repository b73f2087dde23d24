"""Real processes that are killed, frozen, starved of disk, or that leave."""

import shutil
import signal
import sys

import pytest

from tests.processes import json_lines, run, same_result, with_files_of_at_most

only_posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")
BOT = ("--autoplay", "steady", "--pace", 0.02)
long = pytest.mark.long
BOTH_DECKS = [pytest.param("seeded", marks=long), pytest.param("sealed", marks=long)]


def gather(players, names, deck, *options):
    host, invite = players.host(
        names[0], "--players", len(names), "--rules", "merchant", "--deck", deck, *options
    )
    table = [host]
    for name in names[1:]:
        table.append(players.join(name, invite, *options))
        host.wait_for("lobby", lambda line, name=name: name in line["names"])
    return table, invite


def resume(players, process, *options):
    return players.start(process.home.name, "resume", *options)


def file_of(process):
    (path,) = process.home.glob("matches/*.salt")
    return path


def verdict_on(process):
    return json_lines(run("verify", "--json", file_of(process)))[0]


@pytest.mark.parametrize("deck", BOTH_DECKS)
def test_each_peer_in_turn_and_then_all_are_killed_and_all_end_on_one_hash(players, deck):
    table, _ = gather(players, ["Ada", "Bo", "Cy"], deck, *BOT)
    seen = {}
    for seat in range(3):
        table[seat].wait_for("turn", turn=2 * seat + 1)
        table[seat].kill()
        seen |= table[seat].turn_hashes
        table[seat] = resume(players, table[seat], *BOT)
    table[0].wait_for("turn", turn=8)
    for process in table:
        process.popen.kill()
    for process in table:
        process.kill()
        seen |= process.turn_hashes
    table = [resume(players, process, *BOT) for process in table]
    assert same_result(table)["left"] == []
    assert seen.items() <= table[0].turn_hashes.items()
    assert all(verdict_on(process)["cheats"] == [] for process in table)


def test_a_killed_seat_returns_with_a_torn_journal_and_never_runs_twice(players):
    (host, guest), _ = gather(players, ["Ada", "Bo"], "seeded")
    guest.wait_for("start")
    twin = resume(players, guest)
    assert (twin.wait(), "already running" in twin.stderr) == (1, True)
    host.type("away")
    guest.wait_for("your_move")
    guest.kill()
    with file_of(guest).open("ab") as journal:
        journal.write(b"\0\0\1")
    assert same_result([host, resume(players, guest, "--autoplay", "steady")])["left"] == []


@long
def test_a_seat_killed_during_the_shuffle_sends_the_same_bytes_again(players):
    table, _ = gather(players, ["Ada", "Bo", "Cy"], "sealed", *BOT)
    for seat in (1, 0):
        table[seat].wait_for("shuffling", lambda line, seat=seat: line["done"] >= 1 - seat)
        table[seat].kill()
        assert not table[seat].events("turn_began") or seat == 0
        table[seat] = resume(players, table[seat], *BOT)
    same_result(table)
    assert (verdict_on(table[2])["cheats"], verdict_on(table[2])["audited"]) == ([], True)


@pytest.mark.parametrize("deck", BOTH_DECKS)
def test_with_the_host_dead_the_other_three_drop_it_and_finish(players, deck):
    (host, *guests), _ = gather(players, ["Ada", "Bo", "Cy", "Di"], deck, *BOT, "--drop-after", 6)
    guests[0].wait_for("turn", turn=3)
    host.kill()
    assert same_result(guests)["left"] == [0]
    verdict = verdict_on(guests[0])
    assert (verdict["status"], verdict["places"][0]) == ("finished", 4)
    assert "Ada was dropped" in verdict["reason"]


@long
def test_a_second_leaver_during_the_rebuild_starts_it_again(players):
    table, _ = gather(players, ["Ada", "Bo", "Cy", "Di", "Ed"], "sealed", *BOT, "--drop-after", 12)
    table[0].wait_for("turn", turn=2)
    table[4].kill()
    table[3].wait_for("left", seat=4)
    table[3].kill()
    assert same_result(table[:3])["left"] == [4, 3]
    lines = table[0].lines
    between = lines[lines.index({"event": "left", "seat": 4}) : lines.index({"event": "left", "seat": 3})]
    assert not {line["event"] for line in between} & {"drew", "played", "bought"}


@long
def test_people_drop_a_silent_seat_by_hand_and_it_learns_so_on_returning(players):
    (ada, bo, cy), _ = gather(players, ["Ada", "Bo", "Cy"], "seeded")
    for process in (ada, bo):
        process.type("away")
    cy.wait_for("your_move")
    cy.kill()
    ada.wait_for("links", offline=[2])
    for process in (ada, bo):
        process.type("drop cy")
    ada.wait_for("left", seat=2)
    assert ada.events("warning", text="Ada and Bo voted to drop Cy.")
    returned = resume(players, cy)
    assert (returned.wait(), "voted to drop you" in returned.stderr) == (1, True)
    for process in (ada, bo):
        process.type("away")
    assert same_result([ada, bo])["left"] == [2]


@long
@only_posix
def test_a_peer_frozen_with_its_sockets_open_comes_back(players):
    (ada, bo, cy), _ = gather(players, ["Ada", "Bo", "Cy"], "seeded", *BOT)
    bo.wait_for("turn", turn=2)
    bo.popen.send_signal(signal.SIGSTOP)
    frozen_at = len(ada.lines)
    ada.wait_for("links", lambda line: any(line is later for later in ada.lines[frozen_at:]), offline=[1])
    bo.popen.send_signal(signal.SIGCONT)
    assert same_result([ada, bo, cy])["left"] == []


@long
def test_when_every_address_has_changed_one_fresh_invite_brings_all_back(players):
    table, _ = gather(players, ["Ada", "Bo", "Cy"], "seeded", *BOT)
    table[0].wait_for("turn", turn=2)
    for process in table:
        process.kill()
    elsewhere = ("--listen", "127.0.0.1:0", *BOT)
    first = resume(players, table[1], *elsewhere)
    invite = first.wait_for("invite")["code"]
    others = [resume(players, table[seat], "--invite", invite, *elsewhere) for seat in (0, 2)]
    assert same_result([first, *others])["left"] == []


@long
def test_a_seat_that_has_revealed_its_seed_never_plays_that_match_again(players):
    (host, guest), invite = gather(players, ["Ada", "Bo"], "sealed", *BOT)
    host.wait_for("turn", turn=1)
    old_home, old_file = players.folder / "old", file_of(host).read_bytes()
    shutil.copytree(host.home, old_home, ignore=shutil.ignore_patterns("matches", "*.spare"))
    same_result([host, guest])
    file_of(host).write_bytes(old_file)
    done = run("resume", file_of(host), "--json", home=host.home)
    assert (done.returncode, "cannot be played again" in done.stderr) == (1, True)

    file_of(guest).unlink()
    players.start("old", "resume", file_of(host)).wait_for("start")
    lured = players.join("Bo", invite, "--lost-file", *BOT)
    assert (lured.wait(), "cannot be played again" in lured.stderr) == (1, True)


@long
def test_one_who_resigns_goes_and_the_others_finish(players):
    (ada, bo, cy), _ = gather(players, ["Ada", "Bo", "Cy"], "seeded")
    bo.wait_for("start")
    bo.type("resign", "yes")
    for process in (ada, cy):
        process.type("away")
    assert (bo.wait(), bo.lines[-1]["event"]) in ((0, "stopped"), (0, "result"))
    assert same_result([ada, cy])["left"] == [1]
    assert "Bo resigned" in verdict_on(ada)["reason"]


@long
def test_without_a_majority_a_player_can_claim_and_the_match_can_still_go_on(players):
    host, invite = players.host("Ada", "--players", 2, "--rules", "merchant", "--deck", "seeded", *BOT)
    guest = players.join("Bo", invite)
    guest.wait_for("your_move")
    guest.kill()
    host.wait_for("links", lambda line: line is host.events("links")[-1], offline=[1])
    host.type("drop bo", "claim")
    assert (host.wait(), host.lines[-1]["why"]) == (0, "claimed")
    done = run("verify", "--json", file_of(host))
    assert (done.returncode, json_lines(done)[0]["status"]) == (3, "claimed")
    assert same_result([resume(players, host, *BOT), resume(players, guest, *BOT)])["left"] == []


@only_posix
@pytest.mark.long
def test_a_full_disk_stops_a_peer_before_it_sends_what_it_could_not_record(players):
    host, invite = players.host(
        "Ada", "--players", 2, "--rules", "merchant", "--seed", 1, "--autoplay", "steady"
    )
    guest = players.join("Bo", invite, "--autoplay", "random", **with_files_of_at_most(48_000))
    assert guest.wait() == 1
    assert guest.events("turn")
    assert f"Cannot write {file_of(guest)}: file too large" in guest.stderr
    # Another bot chooses other moves, so anything that was sent and not recorded would be signed twice.
    same_result([host, resume(players, guest, "--autoplay", "steady")])
    assert verdict_on(host)["cheats"] == []


def test_an_unwritable_folder_is_found_before_any_invite_is_given(players):
    (players.folder / "file").touch()
    host = players.start(
        "Ada", "host", "--listen", "127.0.0.1:0", "--save", players.folder / "file" / "match.salt"
    )
    assert (host.wait(), host.lines) == (1, [])
    assert host.stderr.startswith("Error: Cannot write")


@pytest.mark.parametrize(
    "stop", ["SIGINT", pytest.param("SIGTERM", marks=long), pytest.param("SIGHUP", marks=long)]
)
@only_posix
@pytest.mark.long
def test_a_signal_leaves_an_offline_match_resumable(players, stop):
    game = players.start("Ada", "play", "--rules", "merchant", "--seed", 2)
    game.wait_for("your_move")
    game.popen.send_signal(getattr(signal, stop))
    assert (game.wait(), "saltledger resume" in game.stderr) == (1, True)
    resumed = resume(players, game, "--autoplay", "steady")
    assert resumed.result()["left"] == []
    assert game.turn_hashes.items() <= resumed.turn_hashes.items()
