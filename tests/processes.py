"""Real `saltledger` processes, each with a data folder of its own."""

import json
import os
import shlex
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
COMMAND = (sys.executable, "-m", "client")
PATIENCE_SECONDS = 240
"""Only against a hang: no test depends on how long anything takes."""


def environment(home, **more):
    packages = os.pathsep.join(map(str, (ROOT, ROOT / "client" / "library" / "public")))
    return os.environ | {"SALTLEDGER_HOME": str(home), "PYTHONPATH": packages} | more


def with_files_of_at_most(size):
    """Options for a process whose disk seems to fill. It writes no bytecode, which would be cut short."""
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": {"PYTHONDONTWRITEBYTECODE": "1"},
    }


def run(*arguments, home=None, text="", **options):
    """Run a command to its end."""
    env = environment(home or os.environ["SALTLEDGER_HOME"], **options.pop("env", {}))
    command = [*options.pop("command", COMMAND), *map(str, arguments)]
    done = subprocess.run(
        command,
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=env,
        timeout=PATIENCE_SECONDS,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


class Process:
    """A running `--json` command, whose lines are gathered as they come."""

    def __init__(self, home, arguments, *, env=None, prefix=(), command=COMMAND, **options):
        self.home = home
        self.lines = []
        self.stderr = ""
        self._changed = threading.Condition()
        self._is_silent = False
        pipe = subprocess.PIPE
        self.popen = subprocess.Popen(
            [*prefix, *command, *map(str, arguments), "--json"],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            env=environment(home, **(env or {})),
            **options,
        )
        self._reader = threading.Thread(target=self._gather, daemon=True)
        self._reader.start()

    def _gather(self):
        for text in self.popen.stdout:
            with self._changed:
                self.lines += [json.loads(text)] if text.endswith("\n") else []
                self._changed.notify_all()
        self.stderr = self.popen.stderr.read()
        with self._changed:
            self._is_silent = True
            self._changed.notify_all()

    def events(self, event, **fields):
        return [line for line in self.lines if line["event"] == event and fields.items() <= line.items()]

    def wait_for(self, event, where=lambda line: True, **fields):
        """The first such line, past or to come."""

        def found():
            return [line for line in self.events(event, **fields) if where(line)]

        with self._changed:
            self._changed.wait_for(lambda: found() or self._is_silent, PATIENCE_SECONDS)
            assert found(), f"no {event} {fields} from {self.home.name}: {self.lines[-4:]} {self.stderr}"
            return found()[0]

    def type(self, *lines):
        self.popen.stdin.write("".join(f"{line}\n" for line in lines))
        self.popen.stdin.flush()

    def wait(self):
        """Its exit status."""
        status = self.popen.wait(PATIENCE_SECONDS)
        self._reader.join()
        assert "Traceback" not in self.stderr and "fault of its own" not in self.stderr, self.stderr
        return status

    def result(self):
        self.wait_for("result")
        assert self.wait() == 0, self.stderr
        assert self.lines[-1]["event"] == "result"
        return self.lines[-1]

    @property
    def turn_hashes(self):
        return {line["turn"]: line["hash"] for line in self.events("turn")}

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self._reader.join()
        for pipe in (self.popen.stdout, self.popen.stderr):
            pipe.close()


class Players:
    """Starts processes by the player's name, and ends those that are left."""

    def __init__(self, folder):
        self.folder = folder
        self._started = []

    def start(self, name, *arguments, **options):
        self._started.append(Process(self.folder / name, arguments, **options))
        return self._started[-1]

    def host(self, name, *arguments, **options):
        """The host, on loopback, and its invite line."""
        host = self.start(name, "host", "--name", name, "--listen", "127.0.0.1:0", *arguments, **options)
        return host, host.wait_for("invite")

    def join(self, name, invite, *arguments, **options):
        return self.start(name, "join", invite["code"], "--name", name, *arguments, **options)

    def close(self):
        for process in self._started:
            process.kill()


def same_result(processes):
    """The one result that all of them reached."""
    results = [{**process.result(), "file": None} for process in processes]
    assert all(result == results[0] for result in results)
    return results[0]


def command_line(*words):
    """As `exec:` takes a command on this system."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(map(str, words))


def is_gone(process):
    """Of a `psutil.Process`."""
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True
