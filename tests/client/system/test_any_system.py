"""What must hold on Windows, macOS and Linux alike, tried on whichever this is."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from client.storage.location import beyond_the_store
from client.system.shell import shell_word
from client.system.workers import worker_pool
from tests.p2p.networks.rig import wait_until
from tests.processes import COMMAND, environment, is_gone, json_lines, run

only_posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such paths or descriptors")
NAME = "Łucja 李"


def test_any_script_goes_in_and_out_through_pipes():
    done = run("play", "--seed", 3, "--name", NAME, text=f"\ufeffsay {NAME}\r\nquit\n")
    assert f"{NAME}: {NAME}" in done.stdout
    assert NAME in run("whoami").stdout


def test_piped_input_is_in_the_encoding_of_the_streams(private_home):
    env = environment(private_home, PYTHONIOENCODING="cp1250")
    done = subprocess.run(
        [*COMMAND, "play", "--seed", "3"], input="say Łódź\n".encode("cp1250"), capture_output=True, env=env
    )
    assert ": Łódź" in done.stdout.decode("cp1250")


@pytest.mark.parametrize("name", ["~", "*", "%OS%", "$HOME"])
def test_a_name_is_left_as_typed(name):
    assert json_lines(run("whoami", "--name", name, "--json"))[0]["name"] == name


def test_the_null_device_is_no_terminal(private_home):
    null = subprocess.DEVNULL
    done = subprocess.run(COMMAND, stdin=null, stdout=null, env=environment(private_home), timeout=60)
    assert done.returncode == 0  # It printed its help, and did not wait at the menu.


@pytest.mark.parametrize("word", ["cup", "Spring Cup (2)", "R&D's", "a;b,c", "Ünï"])
def test_a_suggested_word_survives_this_systems_shell(word, tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = " ".join(map(shell_word, (sys.executable, tmp_path / "show.py", word)))
    assert json.loads(subprocess.run(line, shell=True, capture_output=True).stdout) == [word]


def test_more_workers_than_windows_allows_are_capped():
    with worker_pool(500) as pool:
        assert pool.submit(abs, -1).result() == 1


def test_no_worker_outlives_a_killed_parent(private_home):
    program = (
        "import os, time; from client.system.workers import worker_pool\n"
        "with worker_pool(1) as pool:\n"
        "    print(os.getpid(), pool.submit(os.getpid).result(), flush=True); time.sleep(240)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment(private_home)
    ) as parent:
        own, worker = (psutil.Process(int(pid)) for pid in parent.stdout.readline().split())
        own.kill()
    wait_until(lambda: is_gone(worker))
    assert parent.returncode


def test_a_store_pythons_data_folder_moves_to_where_every_python_finds_it(tmp_path, monkeypatch):
    usual, lasting = tmp_path / "AppData" / "saltledger", tmp_path / ".saltledger"
    (usual / "secrets").mkdir(parents=True)
    (usual / "identity.json").write_text("mine")
    assert beyond_the_store(usual, lasting) == usual
    with monkeypatch.context() as store:
        store.setattr(
            sys, "base_prefix", r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13"
        )
        assert beyond_the_store(usual, lasting) == lasting
    assert beyond_the_store(usual, lasting) == lasting
    assert (lasting / "identity.json").read_text() == "mine" and not usual.exists()


@only_posix
def test_a_path_that_is_not_text_is_refused_before_the_game(tmp_path):
    done = run("play", "--save", tmp_path / os.fsdecode(b"caf\xe9.salt"), "--json")
    assert done.returncode == 1 and "is not valid text" in done.stderr


@only_posix
def test_a_home_of_no_user_is_named():
    done = run("whoami", home="~no-such-user/x")
    assert done.returncode == 2 and "SALTLEDGER_HOME" in done.stderr


@only_posix
@pytest.mark.parametrize("closed", [pytest.param(">&-", marks=pytest.mark.long), "<&- >&- 2>&-"])
@pytest.mark.parametrize("display", ["--json", "--plain"])
def test_a_game_is_played_and_kept_whole_with_its_streams_closed(closed, display, tmp_path, private_home):
    game = ["play", "--rules", "merchant", "--autoplay", "random", "--bots", "random", display]
    command = ["sh", "-c", f'exec "$@" {closed}', "sh", *COMMAND, *game, "--save", tmp_path / "m.salt"]
    assert subprocess.run(command, env=environment(private_home), stdin=subprocess.DEVNULL).returncode == 0
    assert run("verify", tmp_path / "m.salt").returncode == 0
