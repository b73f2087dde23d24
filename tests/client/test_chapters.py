import pytest

from client.commands.playing.learn import TOPICS
from client.console.grammar import wording
from client.console.understanding import understand
from client.tutorial.chapters import CHAPTERS
from client.tutorial.tutor import Tutor
from tests.client.pointers import Arrows, Mouse
from tests.client.processes import run
from tests.client.tabletop import Tabletop
from tests.client.terminal import ENTER, full_screen


class Classroom:
    def __init__(self, chapter="cards"):
        self.console = Tutor("You", chapter)

    def obey(self, command):
        raise AssertionError(f"a lesson sent {command}")


def steps(tutor):
    while not tutor.wants_voyage:
        step = tutor.step
        yield step
        assert tutor.step is not step or tutor.wants_voyage, step


@pytest.mark.parametrize(("hand", "size"), [(Mouse, (79, 24)), (Arrows, (119, 30))])
def test_every_chapter_is_played_by_pointing_with_its_words_in_sight(hand, size):
    room = Classroom()
    tutor, taken = room.console, []
    with full_screen(room, *size) as terminal:
        player = hand(terminal)
        for step in steps(tutor):
            assert "".join(step.text.split()) in "".join(
                "".join(line[2:79] for line in terminal.lines).split()
            )
            if step.line:
                action = understand(tutor.situation, step.line, tutor.grammar)[1].actions[0]
                player.make(tutor.situation, action)
            else:
                player.pick("line", "next")
            taken.append(step)
    assert taken == [step for chapter in CHAPTERS for step in chapter.steps]


def test_escape_closes_a_page_then_clears_the_line_and_then_leaves_the_lesson():
    with full_screen(Classroom()) as terminal:
        terminal.press("help" + ENTER + "sco")
        assert (terminal.is_left_by_escape(), terminal.screen.buffer.text) == (False, "sco")
        assert (terminal.is_left_by_escape(), terminal.screen.buffer.text) == (False, "")
        assert terminal.is_left_by_escape()


def test_escape_never_leaves_a_game():
    with full_screen(Tabletop()) as terminal:
        assert not terminal.is_left_by_escape()


def test_no_move_leaves_the_script_or_skips_a_step():
    tutor = Tutor("You")
    for step in steps(tutor):
        situation = tutor.situation
        lines = [wording(situation, action) for action in situation.menu] + [
            "resign",
            "away",
            "undo",
            "buy 3",
        ]
        allowed = [line for line in lines if not tutor.preview(line).is_complaint]
        assert {line.split()[0] for line in allowed} <= {"move", *step.line.split()[:1]}, step
        assert tutor.preview("next").is_complaint == bool(step.line)
        # Whichever of them is made, the rest of the chapter can be played.
        assert not tutor.enter(allowed[-1] if allowed else step.line or "next").is_refusal


def test_the_chapters_tell_what_in_fact_happened():
    tutor, told = Tutor("You"), []
    for step in steps(tutor):
        told += [entry.text for entry in tutor.enter(step.line or "next").messages]
    for deed in (
        "gain 3 Ducati",
        "trade",
        "1 Prestige",
        "Big Deal",
        "success",
        "sell Gilt Astrolabe for 8",
        "sink Sandfly",
    ):
        assert deed in " ".join(told)


def test_panels_appear_as_they_are_taught():
    tutor, seen = Tutor("You"), []
    for step in steps(tutor):
        seen += [panel for panel in tutor.panels if panel not in seen]
        tutor.enter(step.line or "next")
    assert seen == ["cards", "rivals", "map", "ship", "port"]


def test_a_chapter_can_be_picked_and_read_on_a_pipe():
    assert list(TOPICS) == [*(chapter.name for chapter in CHAPTERS), "voyage"]
    result = run("learn", "guns", lines=["stay", "balearic", "move beppe bow", "fire", "chapter sea"])
    assert result.returncode == 0
    for text in (
        "Not in this lesson",
        "sink Sandfly",
        "Chapter 5 of 6 is done",
        "The sea and your crew, 1 of",
    ):
        assert text in result.stdout
