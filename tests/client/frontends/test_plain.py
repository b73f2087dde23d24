import io
import re

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output.plain_text import PlainTextOutput

from client.frontends.plain import PlainFrontEnd
from tests.client.processes import needs_pty, on_terminal, run
from tests.client.tabletop import Tabletop

PLAY = ("play", "--players", 2, "--seed", 1, "--pace", 0, "--name", "山田", "--plain")


@needs_pty
@pytest.mark.long
def test_a_whole_game_is_played_through_the_real_prompt(tmp_path):
    """By asking for a hint at every question, and typing what it says."""
    with on_terminal(*PLAY, "--rules", "merchant", "--save", tmp_path / "match.salt") as player:

        def hints():
            return re.findall(
                r"Hint: ([^.]+)\.", re.sub(r"\x1b\[[0-9;?]*\w", "", player.raw.decode(errors="ignore"))
            )

        def is_asked():
            return re.search(r"\n  \w.*\n(.*\n)?>\Z", player.text) or player.process.poll() is not None

        while player.wait_until(is_asked) or player.process.poll() is None:
            given = len(hints())
            player.type("hint\r")
            player.wait_until(lambda given=given: len(hints()) > given)
            player.type(f"{hints()[-1]}\r")
        assert player.exit_status() == 0
        assert b"Final score" in player.raw
        assert len(hints()) > 10
    assert run("verify", tmp_path / "match.salt").returncode == 0


@pytest.mark.parametrize("typed", [[], [Keys.Enter], [Keys.ControlC]], ids=["nothing", "enter", "ctrl-c"])
async def test_a_game_that_ends_as_the_prompt_opens_shows_its_score_once(monkeypatch, typed):
    table = Tabletop("merchant").play_until(lambda situation: situation.has_ended)
    front_end, paper = PlainFrontEnd(ascii_only=False), io.StringIO()
    monkeypatch.setattr("client.frontends.plain.is_console", lambda stream: True)
    monkeypatch.setattr("sys.stdout", paper)
    front_end.show(table.scene(), [])
    with create_pipe_input() as keyboard, create_app_session(keyboard, PlainTextOutput(paper)):
        store_typeahead(keyboard, [KeyPress(key) for key in typed])
        await front_end.run(table.obey)
    assert paper.getvalue().count("Final score") == 1


@needs_pty
def test_the_prompt_completes_and_previews():
    with on_terminal(*PLAY) as player:
        player.wait_for("a card for")
        player.type("bu\t")
        player.wait_for("> buy")
        player.wait_for("Buy 1 card for")
        player.type("\x03")
        assert player.exit_status() == 0


def test_piped_lines_wait_for_their_turn_and_the_end_of_input_leaves_the_match_resumable():
    result = run(*PLAY, lines=["help fire", "decline all", "buy", "plya", "show ship", "score"])
    assert result.returncode == 0
    for expected in ("fire [NODE]", "You pay", "Did you mean `play`?", "Lookout", "Valencia", "ended now"):
        assert expected in result.stdout
    assert "saltledger resume" in result.stderr
    assert not re.search("[\x00-\x09\x0b-\x1f]", result.stdout)


def test_with_a_bot_in_the_seat_it_runs_to_the_score_sheet_in_ascii():
    result = run(*PLAY, "--name", "Anna", "--autoplay", "steady", "--ascii")
    assert result.returncode == 0
    assert "Final score" in result.stdout
    assert result.stdout.isascii()


def test_resigning_through_a_pipe():
    result = run(*PLAY, lines=["resign", "yes"])
    assert result.returncode == 0
    assert "You leave the game" in result.stdout
    assert "wins" in result.stdout
