import json

from tests.client.tournament.golden import FOLDER, STANDINGS, exact_standings
from tests.processes import json_lines, run


def test_the_golden_tournament_verifies_with_the_same_standings():
    done = run("tournament", "verify", FOLDER, "--json")
    assert done.returncode == 0, done.stderr
    assert exact_standings(json_lines(done)) == json.loads(STANDINGS.read_text())
