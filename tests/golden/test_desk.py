"""What a release's desk and its entrants stored."""

import json
import shutil
from pathlib import Path

import pytest

from client.desk.organising.whereabouts import where_it_was
from client.storage.entries import own_entries
from client.tournament.folder import read_folder
from protocol.desk.record_copy import RecordCopy
from protocol.exchange.invite import read_invite
from tests.client.tournament.golden import exact_standings
from tests.processes import json_lines, run

pytestmark = pytest.mark.parametrize(
    "golden", sorted(Path(__file__).parent.glob("desk-*")), ids=lambda path: path.name
)


def test_the_entrants_copy_and_the_desks_address_open_whole(golden, private_home):
    shutil.copytree(golden / "home", private_home)
    tournament = read_folder(golden / "cup").tournament
    [(entry, stored)] = own_entries()
    invite = read_invite(stored.invite)
    copy = RecordCopy(invite.pin)
    assert all(copy.hear(*record) for record in entry.records())
    assert (copy.tournament.head, stored.title, stored.is_over) == (tournament.head, "The Desk Cup", True)
    assert (where_it_was(tournament.id).listen,) == invite.addresses


@pytest.mark.long
def test_the_folder_verifies_with_the_same_standings(golden):
    done = run("tournament", "verify", golden / "cup", "--json")
    assert done.returncode == 0, done.stderr
    assert exact_standings(json_lines(done)) == json.loads((golden / "standings.json").read_text())
