"""Runs one script on release 1.0.0 and on this code, each in a process of its own, by turns."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.golden.first_release import archive_first_release
from tests.processes import ROOT


def by_turns(script):
    """Yields 1.0.0's report and this code's. The script reads a line before it prints each, as JSON."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shutil.unpack_archive(archive_first_release(folder), folder)
        workers = [stack.enter_context(_start(script, source)) for source in (folder, ROOT)]
        while (reports := [_next_report(worker) for worker in workers]) != [None, None]:
            yield reports


def _start(script, source):
    return subprocess.Popen(
        [sys.executable, "-u", "-W", "ignore::DeprecationWarning", "-c", script],
        cwd=source,
        env={**os.environ, "PYTHONPATH": str(source)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )


def _next_report(worker):
    """None once the script has ended."""
    with suppress(BrokenPipeError):
        worker.stdin.write(b"\n")
    if line := worker.stdout.readline():
        return json.loads(line)
    if worker.wait():
        raise subprocess.CalledProcessError(worker.returncode, "the benchmark's script")
    return None
