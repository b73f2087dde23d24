"""The tournament that release 1.0.0 held."""

from pathlib import Path

from tests.processes import ROOT

FOLDER = ROOT / "tests" / "golden" / "tournament"
STANDINGS = Path(__file__).with_name("golden_standings.json")


def exact_standings(lines):
    """Ratings are left out: they decide nothing, and belong to another library."""
    fields = ("rank", "name", "points", "opposition", "wins", "margin", "played", "withdrawn")
    return [{field: line[field] for field in fields} for line in lines if line["event"] == "standing"]
