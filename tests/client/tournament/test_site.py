import json
import shutil
from html.parser import HTMLParser

import pytest

from client.tournament.site.chart import LABEL_HEIGHT, chart_of
from client.tournament.site.pages import site_pages
from client.tournament.site.publishing import MANIFEST
from client.tournament.site.story import Story, tell
from engine.outcome import scores
from protocol.files.match_file import read_match_file
from protocol.history.genesis import Clock
from protocol.tournament.records import Entrant, Entry, Final, NewKey
from tests.client.tournament.cups import Cup
from tests.client.tournament.golden import FOLDER
from tests.protocol.tables import Table
from tests.protocol.tournament.events import Event, identity_of

NAMES = ["<script>x()</script>", 'x"><img src=x>', "../../{{7*7}}", "שרה"]


class Page(HTMLParser):
    def __init__(self, data):
        super().__init__()
        self.tags, self.links, self.texts, self.isolated = [], set(), [], set()
        self.feed(data.decode())
        self.text = " ".join("".join(self.texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links |= {value for name, value in attrs if name in ("href", "src")}

    def handle_data(self, data):
        self.texts.append(data)
        if self.get_starttag_text() == "<bdi>":
            self.isolated.add(data)


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    cup = Cup(tmp_path_factory.mktemp("published")).found(NAMES, 1, "--title", "</title><b>Cup")
    cup.run("seat")
    cup.finish_tables()
    cup.run("rule", "1.1", "accept", "--reason", "<iframe>")
    cup.run("publish", cup.scratch / "site")
    return cup


@pytest.fixture
def out(published, tmp_path):
    return shutil.copytree(published.scratch / "site", tmp_path / "site")


def test_names_stay_text_and_every_link_stays_in_the_site(out):
    files = files_in(out)
    pages = {name: Page(data) for name, data in files.items() if name.endswith(".html")}
    players = {f"player-{number}.html" for number in (1, 2, 3, 4)}
    assert set(pages) == {"index.html", "round-1.html", "match-1-1.html", *players}
    assert set().union(*(page.links for page in pages.values())) == files.keys() - {MANIFEST}
    for page in pages.values():
        assert not {"script", "img", "b", "iframe", "link"} & set(page.tags)
        assert page.isolated >= {*NAMES, "</title><b>Cup"}


def test_the_zip_verifies_and_gives_the_same_site(published, out, tmp_path):
    stranger = Cup(tmp_path, "site/tournament.zip")
    assert stranger.lines("verify") == published.lines("verify")
    [line] = stranger.lines("publish", tmp_path / "again")
    assert line["zip"] == str(tmp_path / "again" / "tournament.zip")
    assert files_in(tmp_path / "again") == files_in(out)


def test_publishing_again_replaces_only_what_it_wrote(published, out):
    fresh, manifest = files_in(out), json.loads((out / MANIFEST).read_text())
    for name in ("index.html", "match-9-9.html", "CNAME", "../outside.html"):
        (out / name).write_text("other")
    manifest["files"] += ["match-9-9.html", "CNAME", "../outside.html"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    published.run("publish", out)
    assert files_in(out) == fresh | {"CNAME": b"other"} and (out.parent / "outside.html").exists()


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (None, "already holds"),
        ({"tournament": "another"}, "another tournament"),
        ({"files": []}, "is not ours"),
        ({"files": 7}, "damaged"),
    ],
)
def test_a_folder_that_holds_other_things_is_left_alone(published, out, manifest, cause):
    ours = json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).unlink()
    if manifest:
        (out / MANIFEST).write_text(json.dumps(ours | manifest))
    (out / "index.html").write_text("mine")
    before = files_in(out)
    assert cause in published.run("publish", out, status=2).stderr
    assert files_in(out) == before


def test_a_site_cannot_lie_among_the_records(published):
    before = published.contents()
    for out in (published.path, published.path / "records" / "site"):
        published.run("publish", out, status=2)
    assert published.contents() == before


def test_a_late_entry_a_new_key_a_no_show_and_a_final_have_their_pages():
    event = Event(7, 2)
    event.record(Final(4))
    event.play_round()
    ada, new = next(iter(event.tournament.players)), identity_of("a new key").key.hex()
    event.record(NewKey(ada, new, ""))
    event.record(Entry((Entrant("שרה", late := identity_of("late").key.hex()),)))
    event.seat()
    event.no_show(late)
    event.play_round()
    event.play_round()
    pages = {name: Page(data) for name, data in site_pages(event.tournament, {})}
    winner = event.tournament.standings()[0].player.name
    assert f"{winner} Won the final" in pages["index.html"].text
    assert "match-3-1.html" in pages["round-3.html"].links and "Table 1" in pages["round-3.html"].text
    assert new in pages["player-1.html"].text and "Round 1, table" in pages["player-1.html"].text
    assert "Round 2 שרה did not come." in pages["player-8.html"].text


def test_no_figure_on_a_chart_covers_another_or_leaves_it():
    fortunes = [[10, 0, -3], [10, 30, -3], [10, 5, -3], [10, 9], []]
    chart = chart_of(Story(fortunes, [], [], {}, 1))
    *stayed, left = chart.lines
    heights = sorted(line.label_y for line in stayed)
    assert heights[2] - heights[1] >= LABEL_HEIGHT <= heights[1] - heights[0] and heights[2] <= 100
    assert left.label_y is None and left.points[-1][0] == chart.venice_x == 50
    assert all(0 <= y <= 100 for line in chart.lines for _, y in line.points)


def test_a_story_follows_the_scores_and_leaves_out_what_was_undone():
    table = Table(3, rules="voyage", level="steady", clock=Clock(60_000, 0))
    after_turn, undone = {}, set()
    while (turn := table.match.state.turn) < 5:
        table.decide()
        after_turn[turn] = scores(table.match.state)
        replica = table.peers[seat := table.match.state.active].replica
        if (
            turn not in undone
            and replica.deciding_seat() == seat
            and not table.match.lockstep.undo_obstacle()
        ):
            replica.undo(seat)
            table.settle()
            undone.add(turn)
    late = table.match.state.active
    replica = table.peers[late].replica
    replica.act(late, table.bots[late].choose(replica.view(late)), is_late=True)
    table.settle()
    table.peers[2].replica.resign(2)
    table.play(lambda match: match.state.turn > 6)
    story = tell(read_match_file(bytes(table.peers[0].disk)))
    assert undone and (5, f"{table.match.genesis.names[late]} ran out of time.") in story.moments
    assert [[fortune[turn] for fortune in story.fortunes] for turn in range(1, 5)] == [
        after_turn[turn] for turn in range(1, 5)
    ]
    assert list(map(sum, zip(*story.ledger.values(), strict=True))) == scores(table.match.state)
    assert len(story.fortunes[2]) < len(story.fortunes[0])
    assert any(text == f"{table.match.genesis.names[2]} resigned." for _, text in story.moments)


@pytest.mark.long
def test_the_golden_tournament_is_told_as_it_was_played(tmp_path):
    cup = Cup(tmp_path)
    shutil.copytree(FOLDER, cup.path)
    cup.run("publish", tmp_path / "site")
    counted = [table for table in cup.tournament.tables.values() if table.result]
    assert len(counted) == 4
    for table in counted:
        page = Page((tmp_path / "site" / f"match-{table.round}-{table.number}.html").read_bytes())
        winner = table.result.places.index(1)
        assert f"{table.names[winner]} won with {table.result.scores[winner]} Ducati" in page.text
        in_order = sorted(table.result.scores, reverse=True)
        assert f"Score{''.join(map(str, in_order))}" in page.text
        assert "The Venice card came up" in page.text and page.tags.count("polyline") >= 2
