"""A tournament in a real folder, run by its commands inside the test's own process."""

import json

from click.testing import CliRunner
from msgspec import json as msgjson

from client.commands.tournament import command
from client.tournament.folder import read_folder
from protocol.encoding import digest
from protocol.versions import IDENTITY_FORMAT, RELEASE
from tests.client.tournament.matches import ReservedTable
from tests.protocol.tournament.events import NAMES, identity_of


def give_identity(home, name):
    """Make this data folder that of `identity_of(name)`."""
    home.mkdir(parents=True, exist_ok=True)
    stored = {"format": IDENTITY_FORMAT, "release": RELEASE, "secret": digest("test key", name)}
    (home / "identity.json").write_bytes(msgjson.encode(stored))
    return home


class Cup:
    def __init__(self, scratch, name="cup"):
        self.scratch = scratch
        self.path = scratch / name
        self.home = give_identity(scratch / "organiser", "the organiser")

    def run(self, verb, *arguments, status=0):
        arguments = [verb, str(self.path), *map(str, arguments)]
        done = CliRunner().invoke(
            command, arguments, env={"SALTLEDGER_HOME": str(self.home)}, catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        return done

    def lines(self, verb, *arguments, event=None, status=0):
        lines = map(json.loads, self.run(verb, *arguments, "--json", status=status).stdout.splitlines())
        return [line for line in lines if event in (None, line["event"])]

    def found(self, players, rounds, *options):
        """`players` is a number or a list of names."""
        names = NAMES[:players] if isinstance(players, int) else players
        roster = self.scratch / "roster.csv"
        rows = (f"{name}\t{identity_of(name).key.hex()}\n" for name in names)
        roster.write_text("".join(rows), "utf-8")
        self.run("new", "--roster", roster, "--rounds", rounds, "--rules", "merchant", *options)
        return self

    @property
    def tournament(self):
        return read_folder(self.path).tournament

    def table(self, number=1):
        tournament = self.tournament
        return tournament.table(tournament.round, number)

    def match(self, number=1, salt=0):
        return ReservedTable(self.table(number).reservation, salt)

    def save(self, match, name="match.salt"):
        (self.scratch / name).write_bytes(match.file())
        return self.scratch / name

    def submit(self, match, status=0):
        return self.run("submit", self.save(match), status=status)

    def finish_tables(self):
        """The first seat wins each."""
        for table in self.tournament.open_tables:
            self.submit(ReservedTable(table.reservation).resign_all_but(0))

    def contents(self):
        files = (file for file in sorted(self.path.rglob("*")) if file.is_file())
        return {file.relative_to(self.path).as_posix(): file.read_bytes() for file in files}
