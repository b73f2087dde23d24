"""A real desk, and visitors or organisers who do what they should not."""

import shutil
from functools import partial

import pytest
import trio

from client.tournament.folder import read_folder
from protocol.desk.door import MAX_WAITING
from tests.client.desk.callers import callers
from tests.client.desk.evenings import by_hand, enter, last_line, open_desk
from tests.client.tournament.cups import give_identity
from tests.client.tournament.matches import ReservedTable
from tests.p2p.endpoints import until
from tests.processes import PATIENCE_SECONDS, run
from tests.protocol.tournament.events import NAMES, identity_of

pytestmark = pytest.mark.long


async def seen(process, *arguments, **fields):
    return await trio.to_thread.run_sync(partial(process.wait_for, *arguments, **fields))


async def test_only_a_tables_own_sound_file_is_taken_and_only_from_its_players(players):
    desk, invite = open_desk(players, "--rounds", 1, "--start-at", 8)
    async with callers(invite["code"]) as call:
        field = {name: await call(name) for name in NAMES[:8]}
        await seen(desk, "table", table=2)
        ours, theirs = read_folder(players.folder / "cup").tournament.open_tables
        own_file, their_file = (ReservedTable(t.reservation).resign_all_but(0).file() for t in (ours, theirs))
        first, second, third, fourth = (field[name] for name in ours.names)
        first.hold(theirs.place, their_file)
        for sender, data, fault in (
            (second, their_file, "match of another table"),
            (third, own_file[:300] + bytes(99), "fails verification"),
            (fourth, bytes(17 * 2**20), "over the limit of 16 MiB"),
        ):
            sender.hold(ours.place, data)
            await seen(desk, "warning", lambda line, fault=fault: fault in line["text"])
        await until(lambda: "match of another table" in second.reply.note)
        fourth.say(holding=None)
        second.hold(ours.place, own_file)
        await seen(desk, "table", table=1, status="settled")
    assert [table["files"] != [] for table in by_hand(players, "status", "--json")[:-1]] == [True, False]


async def test_a_flood_of_entries_is_refused_and_a_player_still_gets_back_in(players):
    desk, invite = open_desk(players)
    async with callers(invite["code"]) as call:
        await call("Ada")
        await seen(desk, "matter")
        desk.type("admit Ada")
        await seen(desk, "entrant", name="Ada")
    async with callers(invite["code"]) as call:
        flood = []
        for number in range(MAX_WAITING + 64):
            flood.append(await call(f"Flood {number}"))
            if number % 32 == 0:
                await until(lambda: all(each.reply or each.refusal for each in flood))
        await until(lambda: all(each.reply or each.refusal for each in flood))
        # Some may have been in the doorway together.
        assert sum("Too many" in each.refusal for each in flood) >= 32
        ada = await call("Ada")
        await until(lambda: len(ada.records) == 2)
        with trio.fail_after(PATIENCE_SECONDS):
            while not all(each.refusal for each in flood):  # On a busy machine, some are redialing.
                desk.type("refuse all")
                await trio.sleep(1)
        desk.type("withdraw Ada", "quit")
    assert last_line(desk)["players"] == 1
    assert desk.events("standing", name="Ada", withdrawn=True)


def test_a_name_is_taken_over_only_with_the_organisers_word(players):
    desk, invite = open_desk(players, "--start-at", 9)
    ada = enter(players, "Ada", invite)
    old = ada.wait_for("entrant")["key"]
    thief = enter(players, "ada", invite, home="thief")
    assert (thief.wait(), "--lost-key" in thief.stderr) == (1, True)
    moved = enter(players, "Ada", invite, "--lost-key", home="new computer")
    desk.wait_for("matter", lambda line: "has lost their key" in line["text"])
    desk.type("admit all")
    desk.wait_for("warning")
    desk.type("admit ada")
    assert moved.wait_for("entrant")["key"] != old
    assert (ada.wait(), "has been replaced" in ada.stderr) == (1, True)


def test_a_desk_that_tells_two_stories_is_caught_at_the_desk_and_in_its_folder(players):
    desk, invite = open_desk(players, "--start-at", 9)
    cup, backup = players.folder / "cup", players.folder / "backup"
    shutil.copytree(cup, backup)
    ada = enter(players, "Ada", invite)
    ada.wait_for("entrant")
    desk.kill()
    shutil.rmtree(cup)
    backup.rename(cup)
    open_desk(players, "--clock", "5+5")
    assert (ada.wait(), "tells two stories" in ada.stderr) == (1, True)
    assert len(list(ada.home.glob("tournaments/*/0002*.json"))) == 2
    done = run("tournament", "verify", cup, home=ada.home)
    assert (done.returncode, "gave you another in its place" in done.stderr) == (1, True)


def test_each_wrong_door_says_which_is_the_right_one(players):
    _, invite = open_desk(players, "--rounds", 2)
    reopening = ("tournament", "open", players.folder / "cup")
    for arguments, status, advice in (
        (("join", invite["code"]), 1, "saltledger enter"),
        (("enter", invite["watch"]), 2, "saltledger watch"),
        (reopening, 1, "open already"),
        ((*reopening, "--rounds", 5), 2, "Leave out --rounds"),
    ):
        done = run(*arguments, "--listen", "127.0.0.1:0", "--json", home=players.folder / "organiser")
        assert (done.returncode, advice in done.stderr) == (status, True), done.stderr


def test_a_reopened_desk_shows_a_claims_evidence_and_a_withdrawn_player_is_let_go(players):
    desk, invite = open_desk(players)
    give_identity(players.folder / "Cy", "Cy")
    for name in ("Ada", "Bo"):
        by_hand(players, "add", name, identity_of(name).key.hex())
    by_hand(players, "seat")
    cy = enter(players, "Cy", invite)
    desk.wait_for("matter", choices=["admit all", "refuse Cy"])
    desk.type("admit Cy")
    cy.wait_for("entrant")
    desk.type("withdraw Cy because it is late")
    assert (cy.wait(), "You are withdrawn" in cy.stderr) == (0, True)
    desk.kill()
    [table] = read_folder(players.folder / "cup").tournament.open_tables
    (claim := players.folder / "claim.salt").write_bytes(
        ReservedTable(table.reservation).claim_against(1).file()
    )
    by_hand(players, "submit", claim)
    desk, _ = open_desk(players)
    matter = desk.wait_for("matter", lambda line: f"claims that {table.names[1]} stopped" in line["text"])
    assert "not open all the while" in matter["text"]
    desk.type(matter["choices"][1] + " they were")
    assert desk.wait_for("table", status="settled")["places"] == [1, 2]
