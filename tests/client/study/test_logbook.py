import json
from pathlib import Path

import pytest

from client.storage.data_folder import DataFolder
from client.study.logbook import Logbook, Record
from client.tables.daily import seed_of
from tests.processes import json_lines, run, same_result

QUICK = ("--rules", "merchant", "--players", 2, "--json")


def unaided():
    """As if the person had made the bots' moves."""
    home = DataFolder()
    for match_id, saved in home.seats()[0].items():
        saved.help = ""
        home.keep_secrets(match_id, saved)


@pytest.mark.long
def test_results_bests_and_streaks_are_counted_and_a_damaged_file_is_named():
    levels = ("steady", "steady", "random", "steady")
    results = [
        json_lines(
            run(
                "play",
                *QUICK,
                "--seed",
                seed,
                "--bots",
                "novice" if seed == 2 else "random",
                "--autoplay",
                level,
            )
        )[-1]
        for seed, level in enumerate(levels)
    ]
    assert {(line["event"], line["why"]) for line in json_lines(run("logbook", "--json"))} == {
        ("apart", "bot")
    }
    unaided()
    totals = [result["scores"][0] for result in results]
    assert Logbook(DataFolder()).records() == {
        None: [
            Record("merchant", "novice", 1, 0, totals[2], 0, 0),
            Record("merchant", "random", 3, 3, max(totals[:2] + totals[3:]), 3, 3),
        ]
    }
    assert [line["scores"] for line in json_lines(run("matches", "--json"))] == [
        r["scores"] for r in results[::-1]
    ]

    for result, damage in zip(
        results, (lambda data: data[:-5], lambda data: data[:900] + b"!" + data[901:]), strict=False
    ):
        file = Path(result["file"])
        file.write_bytes(damage(file.read_bytes()))
    done = run("logbook", "--json")
    assert [(line["against"], line["played"]) for line in json_lines(done)] == [("novice", 1), ("random", 1)]
    assert done.returncode == 0 and all(Path(result["file"]).name in done.stderr for result in results[:2])


@pytest.mark.long
def test_a_hint_sets_a_game_apart_and_resigning_is_a_loss():
    run("play", *QUICK, text="hint\nresign\nyes\n")
    run("play", *QUICK, text="resign\nyes\n")
    lines = json_lines(run("logbook", "--json"))
    assert sorted((line.get("why", ""), line["played"], line["won"]) for line in lines) == [
        ("", 1, 0),
        ("hints", 1, 0),
    ]


@pytest.mark.long
def test_the_record_against_a_friend_goes_by_key(players, monkeypatch):
    host, invite = players.host("Ada", *QUICK[:-1], "--seed", 1, "--autoplay", "steady")
    same_result([host, players.join("Bo", invite, "--autoplay", "random")])
    monkeypatch.setenv("SALTLEDGER_HOME", str(host.home))
    unaided()
    record, friend = json_lines(run("logbook", "--json"))
    assert (record["against"], friend["name"], friend["ahead"], friend["behind"]) == ("friends", "Bo", 1, 0)
    assert "Against each friend" in run("logbook").stdout


def test_a_match_that_an_earlier_release_finished_is_summed_up(private_home):
    result = json_lines(run("play", *QUICK, "--autoplay", "steady"))[-1]
    (path,) = private_home.glob("secrets/*.json")
    saved = json.loads(path.read_text())
    path.write_text(json.dumps({k: v for k, v in saved.items() if k not in ("standings", "help", "daily")}))
    (record,) = json_lines(run("logbook", "--json"))
    assert (record["event"], record["best"]) == ("record", result["scores"][0])


@pytest.mark.long
def test_the_days_voyage_is_one_deal_with_the_experts_score_as_par(tmp_path):
    day = ("daily", "--date", "2027-01-05", *QUICK)
    run(*day, text="quit\n")
    resumed = json_lines(run("resume", "--json", "--autoplay", "steady"))[-1]
    expert = json_lines(
        run(*day, "--autoplay", "expert", home=tmp_path / "far away", env={"TZ": "Pacific/Kiritimati"})
    )[-1]
    assert resumed["par"] == expert["par"] == expert["scores"][0]
    assert (
        f"2027-01-05: {expert['par']} Ducati, +0 on par" in expert["share"] and "with help" in expert["share"]
    )
    assert seed_of("2027-01-05") == 52024385559964316 != seed_of("2027-01-06")
    assert run("daily", "--date", "5 Jan").returncode == 2


@pytest.mark.long
def test_mixed_bots_have_names_and_a_few_lines_of_table_talk():
    lines = json_lines(
        run("play", "--players", 4, "--bots", "mixed", "--seed", 1, "--autoplay", "hunter", "--json")
    )
    names, talk = (
        lines[0]["names"],
        [(line["name"], line["text"]) for line in lines if line["event"] == "chat"],
    )
    assert names[1:] == ["Puffin", "Skua", "Fulmar"]
    assert 2 < len(set(talk)) == len(talk) < 14 and {name for name, _ in talk} <= set(names[1:])
