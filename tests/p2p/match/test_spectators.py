"""Spectators come at any time, check everything, and can do nothing."""

import signal
import time

import pytest
import trio
from msgspec.structs import replace

from engine.content.loading import bundled_files
from p2p.links.link import SILENCE_SECONDS
from protocol.exchange.frames import Join, LobbyChat, Roster, Watch
from protocol.exchange.invite import read_invite
from protocol.files.released_content import content_digest
from protocol.versions import RELEASE
from tests.p2p.endpoints import connect, endpoint, frames_of, until
from tests.processes import json_lines, run, same_result

GAME = ("--players", 2, "--rules", "merchant")
BOT = ("--autoplay", "steady")


@pytest.mark.parametrize("deck", ["seeded", "sealed"])
@pytest.mark.long
def test_spectators_early_and_late_see_every_turn_and_keep_a_file_that_verifies(players, deck):
    ann, invite = players.host("Ann", *GAME, "--deck", deck, *BOT)
    early = players.start("Early", "watch", invite["watch"], "--listen", "127.0.0.1:0")
    early.wait_for("lobby")
    bo = players.join("Bo", invite)
    bo.wait_for("your_move")

    # While Bo thinks, a latecomer arrives through the first spectator.
    early.type("resign", "say hello")
    late = players.start("Late", "watch", early.wait_for("invite")["code"])
    late.wait_for("turn_began")
    bo.type("away")

    result = same_result([ann, bo, early, late])
    assert result["left"] == [] and not ann.events("chat")
    assert ann.turn_hashes == early.turn_hashes == late.turn_hashes
    [verdict] = json_lines(run("verify", late.result()["file"], "--json"))
    assert (verdict["status"], verdict["hash"]) == ("finished", result["hash"])


@pytest.mark.long
def test_a_spectator_who_was_cut_off_returns_and_catches_up(players):
    ann, invite = players.host("Ann", *GAME, *BOT)
    eve = players.start("Eve", "watch", invite["watch"])
    eve.wait_for("lobby")
    bo = players.join("Bo", invite)
    eve.wait_for("start")

    eve.popen.send_signal(signal.SIGSTOP)
    time.sleep(SILENCE_SECONDS + 2)
    bo.type("say are you there")
    ann.wait_for("chat")
    eve.popen.send_signal(signal.SIGCONT)
    eve.wait_for("turn_began")
    eve.wait_for("chat", text="are you there")
    bo.type("away")

    same_result([ann, bo, eve])
    assert eve.turn_hashes == ann.turn_hashes


def test_a_spectators_code_cannot_take_a_seat(players):
    ann, invite = players.host("Ann", *GAME)
    code = read_invite(invite["watch"])

    as_given = run("join", invite["watch"], "--json")
    assert as_given.returncode == 2 and "cannot take a seat" in as_given.stderr
    relabelled = run("join", replace(code, role="player").code(), "--json")
    assert relabelled.returncode == 1 and "That invite is not for the table" in relabelled.stderr

    async def ask_from_the_gallery():
        async with endpoint("Eve", "spectator", code.secret) as eve:
            link = await connect(eve, code)
            link.send(Join("Eve", bytes(32), RELEASE, content_digest(bundled_files()), ()))
            link.send(LobbyChat("Eve", "hello"))
            link.send(Watch())
            await until(lambda: frames_of(eve)[1:])
            return frames_of(eve)[1]

    roster = trio.run(ask_from_the_gallery)
    assert isinstance(roster, Roster) and [seated.name for seated in roster.seated] == ["Ann"]
    assert all(line["names"] == ["Ann"] for line in ann.events("lobby")) and not ann.events("chat")
