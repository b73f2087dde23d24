import pytest

from client.study.review.pages import SOURCES
from engine.outcome import scores
from engine.review.ledger import ledgers
from protocol.files.match_file import read_match_file
from protocol.files.replay import history, replay
from tests.client.processes import needs_pty, on_terminal
from tests.processes import ROOT, json_lines, run
from tests.protocol.tables import Table

QUICK = ("--rules", "merchant", "--players", 2, "--seed", 3)
GOLDEN = ROOT / "tests/golden/release-1.0.0"


def played_badly():
    return json_lines(run("play", *QUICK, "--autoplay", "random", "--json"))[-1]


@pytest.mark.long
def test_the_review_of_the_latest_match_adds_up_and_ranks_its_mistakes():
    result, lines = played_badly(), json_lines(run("review", "--json"))
    books = [line for line in lines if line["event"] == "ledger"]
    assert [sum(book["sources"].values()) for book in books] == result["scores"]
    found = [line for line in lines if line["event"] == "decision"]
    losses = [line["loss"] for line in found]
    assert len(found) == 5 and losses == sorted(losses, reverse=True)
    assert all(line["seat"] == 0 and line["played"] != line["better"] and line["reason"] for line in found)
    assert run("review", "--seat", 2).returncode == 2


@pytest.mark.long
def test_on_a_pipe_the_review_is_a_report():
    result, text = played_badly(), run("review").stdout
    assert f"{result['scores'][1] - result['scores'][0]} behind" in text and text.count("Better was") == 5


@pytest.mark.parametrize(
    "name", ["seeded-voyage", "seeded-drop", "forfeit", pytest.param("sealed-voyage", marks=pytest.mark.long)]
)
def test_the_first_releases_matches_have_ledgers(name):
    played = replay(read_match_file((GOLDEN / f"{name}.salt").read_bytes()))
    books = ledgers(history(played))
    assert [sum(book.values()) for book in books] == scores(played.last_state)
    assert {source for book in books for source in book} <= SOURCES.keys()


def test_a_move_that_was_undone_is_neither_counted_nor_judged():
    table, undone = Table(2, rules="voyage", level="steady"), 0
    table.settle()
    while not table.match.state.over:
        if table.match.lockstep.undo_obstacle() is None and table.match.page.position % 5 == 0:
            (seat,) = table.match.page.silent()
            table.peers[seat].replica.undo(seat)
            undone += 1
        table.decide()
    twice, once = (
        history(replay(read_match_file(bytes(each.peers[0].disk))))
        for each in (table, Table(2, rules="voyage", level="steady").play())
    )
    assert undone and ledgers(twice) == ledgers(once)
    assert [moment.action for moment in twice.moments] == [moment.action for moment in once.moments]


def test_a_match_that_is_under_way_with_others_gives_no_review_hint_or_practice(tmp_path):
    file = tmp_path / "going.salt"
    file.write_bytes(Table(2).play(until=lambda match: match.state.turn > 3).peers[0].disk)
    done = run("review", file, "--json")
    assert (done.returncode, done.stdout, "still under way" in done.stderr) == (1, "", True)
    told = run("replay", file, text="hint\nplay from here\n").stdout
    assert told.count("still under way") == 2 and "Hint for" not in told and "Practice" not in told


@pytest.mark.long
def test_a_replay_gives_hints_and_practice_that_is_kept_apart():
    played_badly()
    told = run("replay", text="turn 5\nhint\nplay from here\naway\n").stdout
    assert "Hint for" in told and "That was practice" in told
    assert {line["why"] for line in json_lines(run("logbook", "--json"))} == {"bot", "practice"}


@needs_pty
@pytest.mark.long
def test_one_key_leads_from_the_end_to_a_mistake_a_try_its_answer_practice_and_back():
    with on_terminal("play", *QUICK, "--autoplay", "random", "--pace", 0, "--no-motion") as player:
        player.wait_for("Review (Enter)")
        player.type("\r")
        player.wait_for("clear mistakes")
        assert "Better was" not in player.text
        player.click("See the costliest")
        player.wait_for("Can you find a better move?")
        player.type(player.text.split('"')[1] + "\r")
        player.wait_for("is no better")
        player.click("Show the answer")
        player.wait_for("Better was")
        player.type(player.text.partition("Better was")[2].split('"')[1] + "\r")
        player.wait_for("is right")
        player.click("Play from here")
        player.wait_for("Practice from turn")
        player.type("quit\r")
        player.click("Leave the review")
        player.wait_for("Play again")
        player.type("quit\r")
        assert player.exit_status() == 0
