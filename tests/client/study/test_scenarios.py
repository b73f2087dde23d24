import pytest
import trio
import trio.lowlevel

from client.console.console import Console
from client.study.scenarios import Challenge, scenarios
from tests.client.processes import needs_pty, on_terminal
from tests.processes import json_lines, run

GOLDS = {
    "long-run": "buy; play 3 4; sail pisa; stow 3; discard 1; discard 6; discard 2; play 3 4 5; "
    "sail cagliari; stow 5 3 4; buy; play 1 2 5; sail genoa; stow 1",
    "haggler": "offer timber wine 7d for 3 silk; play silk silk silk silk; sail naples; done",
    "pay-day": "play 2 4; sail naples; stow 4; play 2 3; stow 2",
    "pilot": "play 2 4; sail naples; stow 4; discard 3; discard 4; play 1 2 6; sail tunis; "
    "jump athens; stow 1; play 1 3; sail pera; stow 3",
    "broadside": "play salt silk; sail tunis skerki; fire port; move zanetta starboard; fire starboard; "
    "move orsola bow; fire bow; done",
    "full-hold": "play salt wine; sail tyrrhene; move nico 2; move nico below; move tomas 2; "
    "move tomas below; move orsola 2; stow salt; play timber spice; move orsola 2; "
    "move orsola below; move nico 2; sail balearic; done",
    "scholar": "play salt timber; sail elba; move petros lookout; move nico dinghy; done; play wine spice; "
    "sail naples; study; study; study; done",
    "ferryman": "buy; play 3 5; move nico dinghy; move tomas sails; sail valencia south; ferry copyist; "
    "move nico helm; stow 3; buy; play 2 4; sail messina; stow 2; buy pirates; play 2; sail tunis; stow 2",
    "bazaar": "play 1 3; sail derna east; refit longboat 3; ferry bankers-clerk; move nico sails; stow 1; "
    "play 1 2; sail candia; sell all; stow 2",
    "shore-leave": "play salt wine; sail messina; move nico 1; move tomas 2; move petros 1-2; stow wine; "
    "play timber; move nico 1; move tomas 2; move petros 1-2",
}


class Typist:
    """A front end that enters these lines, each when it is asked, and then leaves."""

    def __init__(self, lines):
        self.console, self._lines, self._shown = Console(), list(lines), []

    def show(self, scene, news):
        self._shown.append((scene, news))

    async def run(self, send):
        console = self.console
        while not console.situation.has_ended:
            await trio.lowlevel.checkpoint()
            commands = console.update(*self._shown.pop(0)).commands if self._shown else []
            if not self._shown and console.is_settled and console.is_asking:
                line = self._lines.pop(0) if self._lines else ""
                reply = console.enter(line)
                assert reply.commands, (line, console.headline(), [told.text for told in reply.messages])
                commands = reply.commands
            for command in commands:
                send(command)


@pytest.mark.parametrize("name", scenarios())
async def test_every_gold_can_be_won(name):
    typist = Typist(GOLDS[name].split("; "))
    await Challenge(scenarios()[name], "Ada").run(typist)
    assert typist.console.situation.match.ending.fields["medal"] == "gold"


def test_there_are_ten_each_with_three_rising_medals():
    assert len(scenarios()) == 10
    assert all(bronze < silver < gold for bronze, silver, gold in (s.medals for s in scenarios().values()))


def medals():
    return {line["name"]: line["medal"] for line in json_lines(run("scenarios", "--json")) if line["medal"]}


@pytest.mark.long
def test_the_best_medal_is_kept_but_not_a_bots():
    play = ("play", "--scenario", "Pay-Day", "--json")
    assert (json_lines(run(*play, "--autoplay", "steady"))[-1]["medal"], medals()) == ("silver", {})
    for lines in (GOLDS["pay-day"], "play 2 4; sail valencia; stow 4; play 2 3; stow 2"):
        result = json_lines(run(*play, text=lines.replace("; ", "\n") + "\n"))[-1]
        assert (result["event"], medals()) == ("result", {"pay-day": "gold"})
    assert result["medal"] != "gold"


def test_an_unknown_scenario_and_options_that_do_not_fit_are_explained():
    assert "long-run" in run("play", "--scenario", "mutiny").stderr
    assert "Leave out --seed" in run("play", "--scenario", "pilot", "--seed", 1).stderr


@needs_pty
def test_a_scenario_shows_its_goal_and_can_be_tried_again():
    with on_terminal("play", "--scenario", "haggler", "--no-motion", columns=80, rows=24) as player:
        player.wait_for("Make all four silk")
        player.type("hint\r")
        player.wait_for("of no use")
        for line, answer in zip(
            GOLDS["haggler"].split("; "), ("; trade", "Sail from", "Which card", "gold!"), strict=True
        ):
            player.wait_for("Make all four silk")
            player.type(f"{line}\r")
            player.wait_for(answer)
        player.click("Try again")
        player.wait_for("Make all four silk")
