"""The source of release 1.0.0, from the history."""

import subprocess

from tests.processes import ROOT

COMMIT = "c356e6e"


def archive_first_release(folder):
    subprocess.run(["git", "archive", "-o", folder / "source.zip", COMMIT], cwd=ROOT, check=True)
    return folder / "source.zip"
