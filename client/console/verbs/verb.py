"""One row of the grammar, and what a line can mean."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from msgspec import Struct

from client.frontend import Command
from client.situation import Situation
from client.text.words import Words
from engine.actions import Action
from engine.steps import Question

Panel = Literal["map", "cards", "ship", "port", "rivals", "log", "score"]


class Moves(Struct, frozen=True):
    """Actions to take one after another."""

    actions: tuple[Action, ...]
    declines_rest: bool = False
    """Also decline every other offer of this turn."""
    note: str = ""
    """A choice that the line left open, and how it was made."""


class Show(Struct, frozen=True):
    panel: Panel
    seat: int | None = None


class Help(Struct, frozen=True):
    topic: str


class Seek(Struct, frozen=True):
    """In a replay or a lesson: go on or back by so many units or, if `absolute`, to that one."""

    unit: Literal["move", "turn", "chapter"]
    amount: int
    absolute: bool = False


class Share(Struct, frozen=True):
    """Text to show, and to put on the clipboard."""

    title: str
    text: str


class Cue(Struct, frozen=True):
    """A word that only one kind of console knows, such as a review's `answer`."""

    word: str
    number: int | None = None


Direction = Show | Share | Seek | Cue | Command | Literal["quit"]
"""What a line can mean, other than a move or a question."""
Meaning = Moves | Help | Direction
Options = dict[str, str]
"""Words that could come next, each with a note."""


def move(action: Action) -> Moves:
    return Moves((action,))


class Verb(Struct, frozen=True, eq=False):
    name: str
    usage: str
    summary: str
    read: Callable[[Situation, Words], Meaning]
    aliases: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    """The questions that it answers. Only a move has any."""
    kind: type[Action] | None = None
    """The action that it puts into words."""
    say: Callable[[Situation, Any], Iterable[str]] | None = None
    """Ways to word that action, without the verb. The briefest comes first, and the last is exact."""
    is_open: Callable[[Situation], object] | None = None
    """Whether it is of use now. By default a move is while one of its kind is legal, and the rest always."""
    options: Callable[[Situation, list[str]], Options] | None = None
    """The next words, after these. By default they come from the wordings of the legal moves."""
    invitation: Callable[[Situation], str] | None = None
    """Its line among the choices at the prompt."""
    panel: Panel | None = None
    """What a small screen should show while it is typed."""
    needs_ship: bool = False
    is_harmless: bool = False
    """Whether one click may enter it, since it costs nothing or its terms are what was clicked."""

    @property
    def form(self) -> str:
        return f"{self.name} {self.usage}".strip()
