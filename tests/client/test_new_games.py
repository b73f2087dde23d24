"""Other seas, captains and the tempest, at the screen and between processes."""

import pytest
from msgspec.structs import replace

from client.console.previews import Marks
from client.panels.chart.sea_map import sea_map
from client.pointing.inspection import inspect
from client.storage.saved_match import SavedMatch
from client.text import storm
from client.text.markup import bare, width
from client.text.things import Thing
from engine.actions import Offer
from engine.bots.reasons import reason_for
from engine.state import CorsairShip
from engine.voyage.random_seas import random_sea
from tests.client.pointers import click_at
from tests.client.tabletop import Tabletop
from tests.client.terminal import ENTER, full_screen
from tests.engine.test_tempest import Tempest, under_fire
from tests.engine.test_variants import assert_playable
from tests.processes import json_lines, run, same_result

BOT = ("--autoplay", "steady")


@pytest.mark.parametrize("seas", [10, pytest.param(1000, marks=pytest.mark.long)])
def test_random_seas_are_playable_and_can_be_read_on_the_smallest_screen(seas):
    table = Tabletop().play_until(lambda situation: situation.question == "trade")
    usual = table.state.chart
    for number in range(1, seas + 1):
        table.state = table.state.copy()
        table.state.chart = random_sea(usual, number)
        assert table.state.chart is not usual
        assert_playable(table.state.chart)
        table.state.harbor_markers = tuple(
            None if p.at_sea else "deal" for p in table.state.chart.places.values()
        )
        table.show()
        lines = sea_map(table.situation, 79, Marks(), 14)
        assert len(lines) <= 14 and max(map(width, lines)) <= 79
        assert [name for name in usual.places if name not in bare("\n".join(lines))] == [], number


def test_a_tempests_aim_is_in_sight_while_captains_are_picked():
    with full_screen(Tabletop("tempest+captains"), 79, 24) as terminal:
        assert "sink the flagship" in " ".join(" ".join(terminal.lines).split())


def test_a_captain_is_picked_by_pointing():
    table = Tabletop("voyage+strait+captains")
    with full_screen(table, 79, 24) as terminal:
        y, line = next((y, line) for y, line in enumerate(terminal.lines) if "each time that you" in line)
        terminal.press(click_at(2, y) + ENTER)
    assert table.state.players[0].captain == line.split()[0]


def test_the_screen_keeps_the_race_in_sight_and_tells_its_end():
    table = Tabletop("tempest", level="steady")
    with full_screen(table, 79, 24) as terminal:
        harbor, good = table.state.storm.floods[0]
        assert f"{harbor} ({good}, " in terminal.text and f"/{table.state.storm.limit} +" in terminal.text
        table.play_until(lambda situation: situation.has_ended)
        terminal.settle()
        assert "The table's final score" in terminal.text


def test_pointing_explains_a_flood_and_the_words_that_a_tempest_changes():
    storm, voyage = (
        Tabletop(rules).play_until(lambda situation: situation.question).situation
        for rules in ("tempest", "voyage")
    )
    harbor, good = storm.state.storm.floods[0]
    assert f"It is flooded. Play {good} and" in bare(inspect(storm, Thing("place", harbor)))
    assert ["highest wins" in inspect(each, Thing("term", "Score")) for each in (storm, voyage)] == [
        False,
        True,
    ]


def test_the_storms_advance_is_shown_as_a_sum_and_in_words_when_it_would_end_the_game():
    floods = (("Naples", "silk"), ("Oran", "wine"))
    state = Tempest({"limit": 4}, floods=floods, corsairs=(CorsairShip("Moray", "Nile"),)).state
    assert bare(storm.standing(state)[0]) == "Storm 0/4 +4 would end it!"
    assert list(map(bare, storm.threats(state, 0))) == [
        "+1 pace",
        "+1 corsair",
        "+2 flooded: Naples (silk, 1 away)",
        "Oran (wine, 4 away)",
    ]
    state.storm = replace(state.storm, limit=5)
    assert bare(storm.standing(state)[0]) == "Storm 0/5 +4 this round"


@pytest.mark.parametrize(
    ("gunners", "words"), [((0,), "Only a second ship can sink it"), ((1,), "% to sink it")]
)
def test_a_shots_preview_promises_no_sinking_that_the_flagship_forbids(gunners, words):
    table, fight = Tabletop("tempest", names=("Ada", "Bo")), under_fire()
    fight.state.storm = replace(fight.storm, gunners=gunners)
    table.state, table.dealer = fight.state, fight.dealer
    table.show()
    assert words in bare(" ".join(table.console.preview("fire port").lines))


@pytest.mark.parametrize(("good", "use"), [("wine", "relieve Oran"), ("silk", "play a full load")])
def test_a_hint_says_what_a_good_is_asked_for(good, use):
    table = Tempest(floods=(("Oran", "wine"),))
    assert use in reason_for(table.dealer.view(table.state, 0), Offer(None, (), (good,), 0))


@pytest.mark.parametrize(
    ("progress", "winners", "told"),
    [("finished", (), "lost by all"), ("finished", (0, 1), "won by Ada and Bo"), ("left", (), "left")],
)
def test_the_list_of_matches_tells_a_lost_tempest_from_a_won_one(progress, winners, told):
    saved = SavedMatch(match_secret=bytes(32), names=("Ada", "Bo"), progress=progress, winners=winners)
    assert saved.outcome == told


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("play --rules merchant --map strait", "map of its own"),
        ("play --difficulty dire", "no levels of difficulty"),
        ("simulate --map atlantis", "archipelago"),
        ("play --scenario pilot --map coast", "Leave out --map"),
        ("tournament new cup --rules tempest --rounds 1 --roster README.md", "no tournament"),
    ],
)
def test_options_that_do_not_fit_are_explained(words, why):
    done = run(*words.split())
    assert (done.returncode, why in done.stderr) == (2, True), done.stderr


@pytest.mark.long
def test_a_sealed_tempest_on_a_random_sea_goes_on_after_a_resignation(players):
    options = ("--rules", "tempest", "--difficulty", "calm", "--map", "random", "--captains")
    host, invite = players.host("Ada", "--players", 2, *options, *BOT)
    guest = players.join("Bo", invite)
    guest.type("resign", "yes")
    result = host.result()
    left = host.lines.index(host.wait_for("left"))
    assert result["left"] == [1] and any(line["event"] == "played" for line in host.lines[left:])
    (verdict,) = json_lines(run("verify", "--json", result["file"]))
    assert (verdict["status"], verdict["rules"], verdict["options"]) == (
        "finished",
        "tempest",
        ["calm", "random", "captains"],
    )
    assert verdict["content_release"] and verdict["winners"] in ([], [0])


@pytest.mark.long
def test_friends_and_a_bot_sail_a_sealed_tempest_which_has_a_ledger_and_a_record(players):
    host, invite = players.host("Ada", "--players", 3, "--fill", 1, "--rules", "tempest", *BOT)
    result = same_result([host, players.join("Bo", invite, *BOT)])
    assert len(set(result["scores"])) == 1 and result["winners"] in ([], [0, 1, 2])
    books = [
        line for line in json_lines(run("review", "--json", home=host.home)) if line["event"] == "ledger"
    ]
    assert [sum(book["sources"].values()) for book in books] == result["scores"]
    (record,) = json_lines(run("logbook", "--json", home=host.home))
    assert (record["rules"], record["best"]) == ("tempest", result["scores"][0])
