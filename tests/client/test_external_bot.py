import json
import re
import shlex
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from client.commands.simulate import command as simulate
from client.errors import Failure
from client.external_bot import ExternalBot, open_bot, request_line
from engine.actions import Offer
from engine.bots.expert.imagine import imagine
from engine.bots.steady.bot import SteadyBot
from engine.content.loading import bundled_content
from engine.playout import deal_game
from engine.rule_sets import VOYAGE
from engine.seed_stream import SeedStream
from tests.processes import command_line, is_gone

PYTHON = sys._base_executable
"""On Windows a virtual environment's Python is a launcher, which would keep the pipes open."""
MANUAL = Path(__file__).parents[2] / "docs" / "players" / "bots.md"


@pytest.fixture(scope="module")
def view():
    state, dealer = deal_game(VOYAGE, bundled_content(), 2, seed=1)
    return dealer.view(state, state.active)


def python(code):
    return command_line(PYTHON, "-ISuc", code)


def wait_for(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_manuals_example_plays_whole_games(tmp_path, monkeypatch):
    code, shell = re.search(r"```python\n(.*?)```\s*```sh\n(.*?)\n", MANUAL.read_text("utf-8"), re.S).groups()
    (tmp_path / "thrifty.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    words = [word.replace("python3", command_line(PYTHON)) for word in shlex.split(shell)]
    result = CliRunner().invoke(simulate, [*words[2:], "--json"])
    assert result.exit_code == 0, result.output
    assert [json.loads(line)["seed"] for line in result.stdout.splitlines()] == [1, 2]


def test_a_built_in_level_needs_no_program():
    with open_bot("steady", 1, 0) as bot:
        assert isinstance(bot, SteadyBot)


def test_a_request_shows_the_bots_own_cards_and_no_other_hidden_one(view):
    seen = json.loads(request_line(view, 0))["view"]
    assert [int(handle) for handle in seen["known"]] == sorted(view.me.hand)
    in_sight = [*view.known.values(), *(player.cargo[0] for player in view.state.players)]
    assert [int(number) for number in seen["cards"]] == sorted(in_sight)
    elsewhere = imagine(view, SeedStream.numbered(5)).view(view.state, view.seat)
    assert request_line(elsewhere, 0) == request_line(view, 0)


def test_a_legal_action_need_not_be_listed(view):
    with open_bot("exec:" + python("""input(); print('["offer", null, [], ["silk"], 4]')"""), 1, 0) as bot:
        assert bot.choose(view) == Offer(None, (), ("silk",), 4)


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("input(); 1 / 0", "ended with status 1 before it answered, saying `ZeroDivisionError"),
        ("pass", "ended with status 0 before it answered"),
        ("import os, time; os.close(1); time.sleep(60)", "closed its output"),
        ("input(); print('hello')", "answered `hello`, which is not an action"),
        ("input(); print()", "answered ``, which is not an action"),
        ("input(); print('[' * 4000)", "which is not an action"),
        ("""import os; input(); os.write(1, b'["jump", "\\xff"]\\n')""", "which is not an action"),
        ("input(); print(chr(27) + '[2J')", "answered `\ufffd[2J`"),
        ("""input(); print('["sail", []]')""", "which is illegal: That cannot be done at this point"),
        ("""input(); print('["play", [999, 999]]')""", "which is illegal"),
        ("while True: print('x' * 999, end='')", "wrote a line of more than 4096 bytes"),
    ],
)
def test_a_broken_bot_gets_one_clear_line(view, code, complaint):
    with open_bot("exec:" + python(code), 1, 0) as bot, pytest.raises(Failure) as caught:
        bot.choose(view)
    assert complaint in caught.value.message
    assert caught.value.message.isprintable()


def test_a_flood_of_legal_answers_is_refused(view):
    flood = python("""while True: print('["buy", "deck"]')""")
    with open_bot(f"exec: {flood}", 1, 0) as bot, pytest.raises(Failure, match="more than one line"):
        wait_for(lambda: not bot.choose(view))


def test_a_bot_that_hangs_runs_out_of_time(view):
    bot = ExternalBot(python("import time; time.sleep(60)"), 0, seconds=0.1)
    with closing(bot), pytest.raises(Failure, match=r"no answer within 0\.1 seconds"):
        bot.choose(view)


def test_long_notes_on_standard_error_block_nothing(view):
    code = """import sys; input(); sys.stderr.write('x' * 500000); print('["buy", "deck"]')"""
    with open_bot("exec:" + python(code), 1, 0) as bot:
        assert bot.choose(view).source == "deck"


@pytest.mark.parametrize(
    ("command", "cause"),
    [("./no-such-bot", "No such file|not found|cannot find"), ("'open", "quotation|not found|cannot find")],
)
def test_a_command_that_cannot_start_is_named(command, cause):
    with pytest.raises(Failure, match=f"`{command}` could not be started.*({cause})"):
        ExternalBot(command, 0)


def test_no_shell_reads_the_command(view, tmp_path):
    command = python("import sys; sys.exit(sys.argv[1])") + f" $HOME; touch {tmp_path / 'made'}"
    with open_bot(f"exec:{command}", 1, 0) as bot, pytest.raises(Failure, match=r"saying `\$HOME;`"):
        bot.choose(view)
    assert not (tmp_path / "made").exists()


def test_closing_from_another_thread_ends_the_program_and_the_wait(view, tmp_path):
    note, failures = tmp_path / "pid", []
    code = f"import os, time; input(); open({str(note)!r}, 'w').write(str(os.getpid())); time.sleep(60)"

    def think():
        with pytest.raises(Failure) as caught:
            bot.choose(view)
        failures.append(caught.value.message)

    with open_bot("exec:" + python(code), 1, 0) as bot:
        thinker = threading.Thread(target=think)
        thinker.start()
        wait_for(lambda: note.exists() and note.read_text())
        program = psutil.Process(int(note.read_text()))
    thinker.join()
    assert "before it answered" in failures[0]
    wait_for(lambda: is_gone(program))
