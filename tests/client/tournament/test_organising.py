import pytest
from msgspec.structs import replace

from client.tournament import organiser
from p2p.errors import StorageError
from tests.client.tournament.cups import Cup, give_identity
from tests.client.tournament.matches import ReservedTable
from tests.protocol.tournament.events import identity_of


def test_seat_prints_a_line_for_each_table(cup):
    tables = cup.found(14, 3).lines("seat")
    assert [(line["event"], line["round"], line["table"], len(line["keys"])) for line in tables] == [
        ("table", 1, number, size) for number, size in enumerate((4, 4, 3, 3), start=1)
    ]
    assert "no result yet for round 1, table 1 and 3 more" in cup.run("seat", status=1).stderr


@pytest.mark.parametrize("players", [2, 5])
def test_two_or_five_players_hold_an_event_at_one_table(cup, players):
    cup.found(players, 2)
    for _ in range(2):
        cup.run("verify", status=3)
        assert len(cup.lines("seat")) == 1
        cup.finish_tables()
    assert [line["wins"] for line in cup.lines("verify", event="standing")][:2] == [1, 1]
    assert "is over" in cup.run("seat", status=1).stderr


def test_a_file_that_does_not_belong_is_refused_by_name_and_nothing_is_lost(cup):
    other = Cup(cup.scratch, "other").found(8, 1)
    for each in (cup.found(8, 1), other):
        each.run("seat")
    ours, neighbour = cup.table(2).reservation, cup.table(1).reservation
    fixture = ours.terms.fixture
    cup.submit(cup.match(1).resign_all_but(0))

    def played(reservation, **terms):
        return (
            ReservedTable(replace(reservation, terms=replace(reservation.terms, **terms)))
            .resign_all_but(0)
            .file()
        )

    sound = played(ours)
    files = {
        "another tournament": played(other.table(2).reservation),
        "friendly match": played(ours, fixture=None),
        "not those of round 1, table 2": played(neighbour, fixture=fixture),
        "its terms are not": played(ours, rules="voyage"),
        "nobody was seated at round 1, table 2, attempt 2": played(ours, fixture=replace(fixture, attempt=2)),
        "nobody was seated at round 2": played(ours, fixture=replace(fixture, round=2)),
        "fails verification": sound[:500] + b"\xff" + sound[501:],
        "stops before the end": sound[:-20],
    }
    before, path = cup.contents(), cup.scratch / "sent in.salt"
    for fault, data in files.items():
        path.write_bytes(data)
        error = cup.run("submit", path, status=1).stderr
        assert fault in error and "sent in.salt" in error
        assert cup.contents() == before and path.read_bytes() == data

    path.write_bytes(played(neighbour))
    assert "is not needed" in cup.run("submit", path).stdout
    assert [(line["table"], line["repeat"]) for line in cup.lines("submit", path)] == [(1, True)]
    assert cup.contents() == before

    path.write_bytes(sound)
    lines = cup.lines("submit", cup.scratch / "absent.salt", path, status=2)
    assert [line["event"] for line in lines] == ["refused", "table"]
    cup.run("verify")


def test_a_halted_matchs_cheat_ranks_last_and_the_ruling_stays_visible(cup):
    cup.found(4, 1).run("seat")
    cheat = cup.table().names[0]
    assert f"halted, {cheat} cheated" in cup.submit(cup.match().sign_twice(0)).stdout
    cup.run("verify", status=3)
    cup.run("rule", "1.1", "accept", "--reason", "Both messages are signed.")
    last = cup.lines("verify", event="standing")[-1]
    assert (last["rank"], last["name"], last["points"]) == (4, cheat, 0)
    assert "Both messages are signed." in cup.run("standings").stdout


def test_a_claim_is_upheld_against_a_named_player(cup):
    cup.found(2, 1).run("seat")
    claimant, silent = cup.table().names
    assert f"{claimant} claims that {silent}" in cup.submit(cup.match().claim_against(1)).stdout
    assert "--against" in cup.run("rule", "1.1", "accept", "--reason", "Gone.", status=1).stderr
    cup.run("rule", "1.1", "accept", "--reason", "Gone.", "--against", silent.upper())
    points = {line["name"]: line["points"] for line in cup.lines("verify", event="standing")}
    assert points == {claimant: 24, silent: 0}


def test_several_no_shows_are_recorded_together_or_not_at_all(cup):
    cup.found(8, 1).run("seat")
    cup.submit(cup.match(2).resign_all_but(0))
    waiting, done, before = cup.table(1).names, cup.table(2).names, cup.contents()
    assert f"no table is waiting for {done[0]}" in cup.run("no-show", waiting[0], done[0], status=1).stderr
    assert "Did you mean Ada?" in cup.run("no-show", "Adaa", status=2).stderr
    assert cup.contents() == before
    cup.run("no-show", *waiting[:3])
    assert [(line["event"], line["name"]) for line in cup.lines("seat")] == [("bye", waiting[3])]


def test_the_organiser_is_told_how_to_spare_a_table_of_two(cup):
    cup.found(7, 1).run("seat")
    assert "rule `replay`" in cup.run("no-show", cup.table(2).names[0]).stdout
    cup.run("rule", "1.1", "replay", "--reason", "To make up the numbers.")
    assert [len(line["keys"]) for line in cup.lines("seat")] == [3, 3]


def test_only_the_organiser_can_add_and_only_one_command_at_a_time(cup, monkeypatch):
    before = cup.found(4, 1).contents()
    monkeypatch.setenv("SALTLEDGER_HOME", str(cup.home))
    with organiser.organising(cup.path):
        assert "Another command" in cup.run("seat", status=1).stderr
    again = cup.run("new", "--roster", cup.scratch / "roster.csv", "--rounds", 2, status=2)
    assert "already holds charter.json" in again.stderr
    assert "kept for" in cup.run("standings", "--html", cup.path / "index.json", status=2).stderr
    cup.home = give_identity(cup.scratch / "stranger", "a stranger")
    assert "Only its organiser" in cup.run("seat", status=1).stderr
    assert cup.contents() == before


@pytest.mark.parametrize("failing", ["matches", "records", "index.json"])
def test_a_full_disk_leaves_the_folder_as_it_was(cup, monkeypatch, failing):
    cup.found(3, 1).run("seat")
    before, match, write = cup.contents(), cup.match().resign_all_but(0), organiser.write_durably

    def write_until_full(path, data):
        if failing in path.parts:
            raise StorageError("No space is left.")
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(organiser, "write_durably", write_until_full)
        cup.submit(match)
    assert cup.contents() == before
    cup.submit(match)


def test_late_entry_a_new_key_a_return_a_clock_and_a_final_work_by_hand(cup):
    cup.found(4, 2, "--final", 2, "--clock", "10+5").run("seat")
    cup.run("withdraw", "Ada")
    cup.run("return", "ada")
    assert "called Bo already" in cup.run("add", "B0", identity_of("Ed").key.hex(), status=2).stderr
    assert "is not a key" in cup.run("add", "Ed", "1234", status=2).stderr
    cup.run("add", "Ed", identity_of("a lost one").key.hex().upper())
    cup.run("new-key", "Ed", identity_of("Ed").key.hex(), "--reason", "A new laptop.")
    for _ in range(2):
        cup.finish_tables()
        seated = cup.run("seat").stdout
    assert "The final" in seated and cup.table().reservation.terms.clock.turn_ms == 5000
    cup.finish_tables()
    lines = cup.lines("verify")
    assert [line["kind"] for line in lines if "kind" in line] == ["withdrawal", "return", "entry", "new-key"]
    assert [line["final"] for line in lines if line["event"] == "standing"] == [1, 2, 0, 0, 0]


def test_what_a_killed_command_wrote_and_never_listed_is_cleared_by_the_next(cup, monkeypatch):
    cup.found(2, 1).run("seat")
    index = (cup.path / "index.json").read_bytes()
    with monkeypatch.context() as killed:
        killed.setattr("client.tournament.organiser.remove_unlisted", lambda *paths: None)
        cup.finish_tables()
    (cup.path / "index.json").write_bytes(index)
    cup.run("status", status=1)
    cup.run("no-show", "Ada")
    assert not list(cup.path.glob("matches/*")) and cup.lines("status", event="table")[0]["files"] == []
