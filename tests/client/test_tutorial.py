import pytest

from client.console.grammar import wording
from client.text.markup import bare
from client.tutorial.coach import RIVAL, RULES, SEED, Coach
from client.tutorial.lessons import FIRST_SHIP_ROUND, lessons
from engine.content.loading import bundled_content
from tests.client.tabletop import NAMES, Tabletop
from tests.client.terminal import ENTER, full_screen


def obedient_line(table):
    """The coach's example, or else a bot's choice."""
    return table.console.example or wording(table.situation, table.bots[0].choose(table.view))


def test_following_the_coach_on_the_screen_teaches_everything_trading_first():
    coach = Coach()
    table = Tabletop(RULES, NAMES[:2], SEED, RIVAL, coach)
    learnt = []
    with full_screen(table, 80, 24) as terminal:
        assert "Tip." in terminal.text
        while not table.state.over:
            position, ahead = table.position, coach.still_to_learn
            terminal.press(obedient_line(table) + ENTER)
            assert table.position > position, terminal.text
            learnt += [name for name in ahead if name not in coach.still_to_learn]
        assert "That was a whole game" in terminal.text
    assert not coach.still_to_learn
    assert set(learnt[:5]) == {"play", "sail", "stow", "offer", "buy"}


@pytest.mark.parametrize("seed", range(4))
def test_every_example_is_legal_for_a_player_who_ignores_them(seed):
    coach = Coach()
    table = Tabletop(RULES, NAMES[:2], seed, console=coach)
    examples = set()
    while not table.state.over:
        assert not coach.preview(coach.example).is_complaint, bare(coach.lesson())
        examples.add(coach.example.partition(" ")[0])
        table.type(wording(table.situation, table.bots[0].choose(table.view)))
    assert len(examples) > 4


def test_the_first_sailing_is_to_the_marker_that_its_lesson_speaks_of():
    coach = Coach()
    table = Tabletop(RULES, NAMES[:2], SEED, RIVAL, coach)
    while table.situation.question != "stow":
        table.type(coach.example)
    assert table.situation.me.active_marker


def test_every_lesson_that_can_wait_says_how_to_bring_it_about():
    assert all(each.way_there for each in lessons(bundled_content()) if each.first_round == FIRST_SHIP_ROUND)
