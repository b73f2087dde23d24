import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from client.commands.looking_back.replay import command
from client.console.replay import ReplayConsole
from client.storage.match_files import read_match
from protocol.files.replay import replay
from tests.client.processes import run
from tests.client.terminal import DOWN, ENTER, LEFT, RIGHT, UP, full_screen
from tests.protocol.tables import Table


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SALTLEDGER_HOME", str(folder))
        played = run(
            "play", "--players", 2, "--seed", 2, "--autoplay", "steady", "--json", "--save", folder / "m.salt"
        )
    return SimpleNamespace(file=folder / "m.salt", lines=list(map(json.loads, played.stdout.splitlines())))


def test_json_repeats_the_checkpoints_and_the_result(match):
    def fixed(lines):
        return [line for line in lines if line["event"] in ("turn", "played", "result")]

    lines = list(map(json.loads, run("replay", match.file, "--json").stdout.splitlines()))
    assert fixed(lines) == fixed(match.lines)
    assert lines[-1]["event"] == "result"


def test_the_screen_steps_forward_and_back_by_move_and_by_turn(match):
    console = ReplayConsole(replay(read_match(match.file)))
    with full_screen(SimpleNamespace(console=console)) as terminal:
        first = terminal.text
        terminal.press(RIGHT * 2)
        assert "Move 2 of" in terminal.text
        terminal.press(LEFT * 5)
        assert terminal.text == first
        terminal.press(DOWN * 3 + UP)
        third_turn = terminal.text
        assert console.situation.state.turn == 3
        terminal.press("end" + ENTER)
        assert "Final score" in terminal.text
        terminal.press("turn 3" + ENTER)
        assert terminal.text == third_turn
        assert terminal.is_left_by_escape()


def test_plain_obeys_its_input_or_else_tells_the_whole_match(match):
    assert "Final score" in run("replay", match.file).stdout
    stepped = run("replay", match.file, lines=["next 2 turns", "back turn", "show map"]).stdout
    assert "Valencia" in stepped
    assert "turn 3." in stepped
    assert "Final score" not in stepped


def test_a_file_that_is_no_match_gets_one_sentence(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    result = run("replay", tmp_path / "notes.txt")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_with_no_file_it_is_the_latest_match(match, monkeypatch, tmp_path):
    monkeypatch.setenv("SALTLEDGER_HOME", str(tmp_path))
    assert "no saved matches" in CliRunner().invoke(command, ["--json"]).output
    monkeypatch.setenv("SALTLEDGER_HOME", str(match.file.parent))
    last = CliRunner().invoke(command, ["--json"]).output.splitlines()[-1]
    assert json.loads(last)["hash"] == match.lines[-1]["hash"]


def test_a_match_that_was_won_during_set_up_replays_to_its_result(tmp_path):
    table = Table(2, seed=None)
    table.offline = {1}
    table.broadcast(table.forge(1, "resign"))
    (tmp_path / "brief.salt").write_bytes(table.play().peers[0].disk)
    last = json.loads(run("replay", "--json", tmp_path / "brief.salt").stdout.splitlines()[-1])
    assert (last["event"], last["winners"]) == ("result", [0])
