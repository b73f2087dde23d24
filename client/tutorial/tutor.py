"""A console that leads the player through the chapters. A move that would leave the script is not made."""

from typing import ClassVar

from client.console.buttons import Button
from client.console.console import Console
from client.console.grammar import MOVES, Grammar
from client.console.news.chronicle import Chronicle
from client.console.reply import Reply
from client.console.understanding import understand
from client.console.verbs.table import HELP, LOOKING_VERBS
from client.console.verbs.verb import Direction, Meaning, Moves, Panel, Seek, Verb
from client.frontend import Act
from client.situation import Situation
from client.text.markup import bold, typed
from client.text.words import Misread, Unfinished, Words
from client.tutorial.chapters import CHAPTERS, Chapter, Step
from client.tutorial.stage import Stage
from engine.actions import Action, Offer, Play, Sail

_NAMES = {chapter.name: index for index, chapter in enumerate(CHAPTERS)} | {"voyage": len(CHAPTERS)}


def _read_chapter(situation: Situation, words: Words) -> Seek:
    return Seek("chapter", words.take(_NAMES, "chapter"), absolute=True)


_VERBS = (
    Verb("next", "", "Read on.", lambda _, __: Seek("move", 1), is_harmless=True),
    Verb(
        "chapter",
        "NAME",
        "Begin a chapter, or a whole voyage.",
        _read_chapter,
        options=lambda _, said: {} if said else dict.fromkeys(_NAMES, ""),
        is_harmless=True,
    ),
    Verb(
        "quit",
        "",
        "Leave the lessons. If you came from the home screen, it returns.",
        lambda _, __: "quit",
        ("exit",),
    ),
)


class Tutor(Console):
    grammar: ClassVar[Grammar] = {
        "Lessons": (*_VERBS, HELP, *LOOKING_VERBS),
        **MOVES,
    }

    def __init__(self, name: str, chapter: str = CHAPTERS[0].name) -> None:
        super().__init__()
        self.wants_voyage = False
        """Whether the player left for a whole voyage."""
        self.finished: set[str] = set()
        """The chapters that have been played to their end."""
        self._name = name
        self._go_to(_NAMES[chapter], 0)

    @property
    def chapter(self) -> Chapter:
        return CHAPTERS[self._chapter]

    @property
    def step(self) -> Step:
        return self.chapter.steps[self._step]

    @property
    def is_at_end(self) -> bool:
        return self._step == len(self.chapter.steps) - 1

    @property
    def is_asking(self) -> bool:
        return True

    @property
    def example(self) -> str:
        return self.step.line

    @property
    def default_line(self) -> str:
        return "" if self.step.line else "next"

    @property
    def way_out(self) -> str:
        return "quit"

    @property
    def panels(self) -> list[Panel]:
        shown = {
            *self.chapter.panels,
            *(p for step in self.chapter.steps[: self._step + 1] for p in step.reveals),
        }
        return [panel for panel in super().panels if panel in shown]

    def can_take(self, line: str) -> bool:
        return True

    def lesson(self) -> str:
        place = bold(f"{self.chapter.title}, {self._step + 1} of {len(self.chapter.steps)}.")
        return f"{place} {self.step.text}"

    def headline(self) -> str:
        if self.step.line:
            return super().headline()
        return (
            f"Chapter {self._chapter + 1} of {len(CHAPTERS)} is done."
            if self.is_at_end
            else "Read on when you like."
        )

    def choices(self) -> list[str]:
        others = [f"{typed('chapter')} {', '.join(_NAMES)}"] if self.is_at_end else []
        return [typed(self.step.line or "next"), *others]

    def guidance(self) -> list[str]:
        return []

    def buttons(self) -> list[Button]:
        if self.step.line:
            verb = self.step.line.split()[0].replace("stow", "done")
            return [button for button in super().buttons() if button.line.split()[0] == verb][:1]
        if not self.is_at_end:
            return [Button("Next", "next")]
        following = [*(each.title for each in CHAPTERS), "A whole voyage"][self._chapter + 1]
        others = [Button(each.name.capitalize(), f"chapter {each.name}") for each in CHAPTERS]
        return [Button(f"Next: {following}", "next"), *others]

    def _understand(self, line: str) -> tuple[Verb, Meaning]:
        verb = self.verb_of(line)
        if verb and verb.questions and not self.step.line:
            raise Misread(f"There is no move to make just now. Go on with {typed('next')}.")
        astray = Misread(f"Not in this lesson. Here the move is {typed(self.step.line)}.")
        try:
            verb, meaning = super()._understand(line)
        except Misread as error:
            is_wrong_move = verb and verb.questions and not isinstance(error, Unfinished)
            raise astray if is_wrong_move else error from None
        is_skipping = meaning == Seek("move", 1) and self.step.line
        if is_skipping or (isinstance(meaning, Moves) and not self._is_in_script(meaning)):
            raise astray
        return verb, meaning

    def _is_in_script(self, moves: Moves) -> bool:
        _, scripted = understand(self.situation, self.step.line, self.grammar)
        assert isinstance(scripted, Moves)
        (wanted,), made = scripted.actions, moves.actions[0]
        is_alike = type(made) is type(wanted) if self.step.is_free else _gist(made) == _gist(wanted)
        return is_alike and len(moves.actions) == 1

    def _unasked_move(self) -> Action | None:
        """Only lying still, which the chapters on cards do not speak of."""
        return Sail(()) if self.situation.menu == [Sail(())] else None

    def _answer(self, line: str) -> Reply:
        reply = super()._answer(line)
        has_moved = bool(reply.commands)
        while reply.commands:
            command = reply.commands.pop()
            assert isinstance(command, Act)
            news = self._stage.play(command.action)
            reply.extend(self.update(self._stage.scene(may_move=True), news))
        if has_moved:
            self._go_to(self._chapter, self._step + 1)
        return reply

    def _obey(self, meaning: Direction) -> Reply:
        if not isinstance(meaning, Seek):
            return super()._obey(meaning)
        if not meaning.absolute and not self.is_at_end:
            self._go_to(self._chapter, self._step + 1)
        elif (chapter := meaning.amount if meaning.absolute else self._chapter + 1) < len(CHAPTERS):
            self._go_to(chapter, 0)
        else:
            self.wants_voyage = True
        return Reply(quit=self.wants_voyage)

    def _go_to(self, chapter: int, step: int) -> None:
        self._chapter, self._step = chapter, step
        if self.is_at_end:
            self.finished.add(self.chapter.name)
        if self.step.position:
            self._stage = Stage(self._name, self.step.position)
            self.memory.chronicle, self.memory.labels = Chronicle(), {}
        self.update(self._stage.scene(may_move=bool(self.step.line)), ())
        if self.step.position:
            self.chronicle.log.clear()


def _gist(action: Action) -> object:
    """What must be the same, for a move to do in place of the scripted one."""
    match action:
        case Play(handles):
            return set(handles)
        case Sail(path):
            return path[-1:]
        case Offer(_, gives, wants, ducati):
            return gives, wants, ducati
    return action
