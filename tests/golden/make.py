"""Writes this release's golden files: `python -m tests.golden.make`. No other's are touched."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from protocol.versions import RELEASE
from tests.golden import data_folder
from tests.golden.matches import matches
from tests.processes import json_lines, run

GOLDEN = Path(__file__).parent


def verdicts(folder, names, **env):
    """What `verify` says of each match, but for its wording."""
    lines = json_lines(run("verify", "--json", *names, home=folder / "unused", cwd=folder, env=env))
    return [{field: value for field, value in line.items() if field != "reason"} for line in lines]


def _what_it_holds(home, export):
    """Read from a copy, since commands leave locks and finish matches."""
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(home, Path(scratch, "home"))
        (me,) = json_lines(run("whoami", "--export", export, "--json", home=home))
        shown, result = data_folder.shown_of(home), data_folder.resumed(home)
    return {
        "identity": {"name": me["name"], "key": me["key"]},
        "shown": shown,
        "resumed": {field: result[field] for field in ("hash", "scores", "winners")},
    }


def main():
    folder = GOLDEN / f"release-{RELEASE}"
    if folder.exists():
        sys.exit(f"{folder} exists. Golden files are made once for a release.")
    folder.mkdir()
    for name, data in matches().items():
        (folder / f"{name}.salt").write_bytes(data)
    data_folder.fill(folder / "home")
    expected = _what_it_holds(folder / "home", folder / "export.saltledger")
    expected["verdicts"] = verdicts(folder, sorted(path.name for path in folder.glob("*.salt")))
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
