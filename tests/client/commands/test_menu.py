import signal
from datetime import datetime

import pytest

from client.home_screen.pages import Visit, code_command, page_named
from client.storage.achievements import achievements_in
from client.storage.saved_match import new_secrets
from client.tutorial.chapters import CHAPTERS
from tests.client.processes import needs_pty, on_terminal, run
from tests.client.terminal import ENTER


def test_off_a_terminal_it_prints_the_help():
    result = run()
    assert (result.returncode, result.stdout[:6]) == (0, "Usage:")


@needs_pty
def test_a_newcomer_gives_a_name_and_learns_plays_and_continues_by_clicks_coming_home_each_time():
    with on_terminal("--no-motion") as player:
        player.wait_for("What is your name")
        player.type("x" * 30 + ENTER)
        player.wait_for("at most")
        player.type("\x15Zoë" + ENTER)
        player.wait_for("Welcome aboard, Zoë")
        for text in ("Learn", "2. Trading", "quit", "Confirm", "Play  ", "merchant", "steady", "Set sail"):
            player.click(text)
        player.wait_for("Map  Cards  Rivals")
        for text in ("quit", "Confirm"):
            player.click(text)
        player.wait_for("merchant: Zoë,")
        player.type(ENTER)
        player.wait_for("Map  Cards  Rivals")
        player.type("\x03")
        for text in ("The rules", "Corsairs"):
            player.click(text)
        player.wait_for("Hits on a corsair stay")
        player.process.send_signal(signal.SIGTERM)
        assert player.exit_status() == 0
        assert player.raw.rindex(b"\x1b[?1000l") > player.raw.rindex(b"\x1b[?1000h")


@needs_pty
@pytest.mark.long
def test_the_days_voyage_tells_its_par_and_is_gone_on_with():
    run("whoami", "--name", "Zoë")
    with on_terminal("--no-motion") as player:
        for text in ("Challenges", "The day's voyage"):
            player.click(text)
        player.wait_for("Map  Cards")
        player.type("show log\r")
        player.wait_for("and par is")
        player.type("quit\r")
        player.wait_for("voyage of 2")
        player.click("Challenges")
        player.wait_for("go on with the one that you began")


def test_a_match_with_no_names_yet_is_listed_as_starting():
    listing = page_named("matches", Visit(matches=[(datetime(2027, 1, 5), new_secrets())]))
    assert listing.entries[1].note.endswith("unfinished: a match that was starting")


def test_a_chapter_that_is_finished_is_marked(private_home):
    lines = [step.line or "next" for step in CHAPTERS[0].steps[:-1]]
    assert "Chapter 1 of 6 is done" in run("learn", lines=lines).stdout
    learning = page_named("learn", Visit(chapters=achievements_in(private_home).chapters))
    assert [entry.note for entry in learning.entries[:2]] == ["done", ""]


@needs_pty
def test_a_bad_code_is_explained_on_the_home_screen():
    with on_terminal() as player:
        player.wait_for("What is your name")
        player.type(ENTER)
        player.click("Join")
        player.wait_for("the host's code")
        player.type("nonsense" + ENTER)
        player.wait_until(lambda: "Welcome aboard" in player.text and "invite" in player.text)


@needs_pty
def test_plain_asks_the_same_by_number():
    with on_terminal("--plain") as player:
        for question, answer in (
            ("name", "Zoë"),
            ("Choose", "play"),
            ("Rules", "merchant"),
            ("Players", "2"),
            ("People", ""),
            ("Bots", ""),
        ):
            player.wait_until(lambda question=question: question in player.text.rpartition("\n")[2])
            player.type(answer + ENTER)
        player.wait_for("Your hand")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (" 417 amber gull ", ("--", "417 amber gull")),
        (
            'Come and play! Type: saltledger join 4-a-b --mailbox "ws://h/v1"',
            ("--mailbox=ws://h/v1", "--", "4-a-b"),
        ),
        ("--save x", ("--", "--save x")),
        ("", ()),
    ],
)
def test_a_code_may_come_with_the_whole_message(typed, words):
    assert code_command("join", typed) == ("join", *words)


def test_a_desks_pasted_message_enters_its_tournament_whichever_page_it_is_pasted_on():
    message = "Come and play! Type: saltledger enter 12-amber-gull To watch: saltledger watch 13-oar-tide"
    assert (
        code_command("join", message)
        == code_command("enter", "12-amber-gull")
        == ("enter", "--", "12-amber-gull")
    )
